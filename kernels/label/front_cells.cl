// Packs an image of pixel states into the cells of front.cl. The states are an expression: 1 for
// open, and 2 for reached. Follows row_bits.cl.

// A cell for each item, in the pixels' order. size.w is the number of cells in a row.
KERNEL pack_cells(int4 size, uint cells, global uint2* restrict planes EXPR_PARAMETERS) {
  const ulong pixels = (ulong)size.x * size.y * size.z;
  FOR_ITEMS(i, PACK_BLOCK) {
    const uint word = BLOCK * PACK_BLOCK + i;
    if (word >= cells) break;
    const uint row = word / size.w;
    const uint column = word - row * size.w;
    const uint z = row / size.y;
    const int length = min(32, size.x - 32 * (int)column);
    const uint cell = (z * size.w + column) * size.y + (row - z * size.y);
    planes[cell] = planes[(ulong)cells + cell] =
        row_bits((ulong)row * size.x + 32 * column, length, pixels EXPR_ARGUMENTS);
  }
}
