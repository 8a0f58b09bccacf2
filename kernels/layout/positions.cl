// The host defines PIXEL_BYTES, the type POINT, and CHUNK: the points of one work-group.

typedef JOIN(BITS_, PIXEL_BYTES) raw;

// `size` is in the order of the shape, as the points are.
KERNEL read_positions(global const raw* src, global const POINT* points, global raw* dst,
                      long count, int rank, int4 size) {
  FOR_ITEMS(i, CHUNK) {
    const long point = (long)BLOCK * CHUNK + i;
    if (point >= count) break;
    long offset = 0;
    for (int axis = 0; axis < rank; ++axis) {
      const int extent = axis == 0 ? size.s0 : axis == 1 ? size.s1 : size.s2;
      const POINT at = points[point * rank + axis];
      offset = offset * extent + clamp(convert_int_sat(ZERO_IF_NAN(at)), 0, extent - 1);
    }
    dst[point] = src[offset];
  }
}
