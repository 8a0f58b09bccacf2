// Flags the labels on the two faces across one axis, which has `extent` pixels `stride` apart.
KERNEL flag_faces(global const uint* restrict labels, ulong face_pixels, ulong stride, ulong extent,
                  global uint* flags) {
  FOR_ITEMS(i, FACE_BLOCK) {
    const ulong pixel = (ulong)BLOCK * FACE_BLOCK + i;
    if (pixel >= face_pixels) break;
    const ulong near = pixel + pixel / stride * stride * (extent - 1);
    POKE(flags + labels[near], 1);
    POKE(flags + labels[near + stride * (extent - 1)], 1);
  }
}
