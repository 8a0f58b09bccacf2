// Extends the columns of each plane by their border: `before` rows above, and below as far as
// `padded` rows. Follows border.cl. A block is a stretch of one row of the result.

KERNEL pad_columns(global const SRC* restrict src, global float* restrict dst, int width, int height,
                   int padded, int before, float fill) {
  const uint stretches = (width - 1) / STRETCH + 1;
  const uint row = BLOCK / stretches;
  const int y = (int)(row % padded) - before;
  const int begin = BLOCK % stretches * STRETCH;
  src += ((ulong)(row / padded) * height + border_index(y, height)) * width + begin;
  dst += (ulong)row * width + begin;
  FOR_ITEMS(x, min(width - begin, STRETCH)) dst[x] = IS_FILLED(y, height) ? fill : (float)src[x];
}
