// The Sobel gradient magnitude within each plane of a stack. The border repeats the edge pixel.

KERNEL sobel_in_planes(global const SRC* restrict src, global REAL* restrict dst, int width,
                       int height, uint blocks_per_row, int block_width) {
  const uint row = BLOCK / blocks_per_row;
  const int first = (BLOCK % blocks_per_row) * block_width;
  const int y = row % height;
  global const SRC* const middle = src + (size_t)row * width;
  global const SRC* const above = middle - (y > 0 ? width : 0);
  global const SRC* const below = middle + (y + 1 < height ? width : 0);
  FOR_ITEMS(i, min(block_width, width - first)) {
    const int x = first + i;
    const int left = max(x - 1, 0);
    const int right = min(x + 1, width - 1);
    const REAL falling = (REAL)below[right] - (REAL)above[left];
    const REAL rising = (REAL)above[right] - (REAL)below[left];
    dst[(size_t)row * width + x] =
        hypot(falling + rising + 2 * ((REAL)middle[right] - (REAL)middle[left]),
              falling - rising + 2 * ((REAL)below[x] - (REAL)above[x]));
  }
}
