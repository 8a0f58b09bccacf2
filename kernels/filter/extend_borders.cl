// Copies a volume with `margin` more pixels at both ends of each axis, by that axis's own mode.
// Follows border.cl. A block is a stretch of one row of the result.

typedef JOIN(BITS_, PIXEL_BYTES) raw;

INLINE int index_by_mode(int mode, int index, int length) {
  if ((uint)index < (uint)length) return index;
  if (mode == BORDER_WRAP) return border_wrapped(index, length);
  if (mode == BORDER_REFLECT) return border_reflected(index, length);
  return mode == BORDER_MIRROR ? border_mirrored(index, length) : clamp(index, 0, length - 1);
}

KERNEL extend_borders(global const raw* restrict src, global raw* restrict dst, int4 size,
                      int4 margin, int4 mode) {
  const int4 wide = size + margin + margin;
  const uint stretches = (wide.x - 1) / STRETCH + 1;
  const uint row = BLOCK / stretches;
  const int y = index_by_mode(mode.y, (int)(row % wide.y) - margin.y, size.y);
  const int z = index_by_mode(mode.z, (int)(row / wide.y) - margin.z, size.z);
  const int begin = BLOCK % stretches * STRETCH;
  src += ((ulong)z * size.y + y) * size.x;
  dst += (ulong)row * wide.x + begin;
  FOR_ITEMS(x, min(wide.x - begin, STRETCH)) {
    dst[x] = src[index_by_mode(mode.x, begin + x - margin.x, size.x)];
  }
}
