// Packs an image of pixel states into the cells of front.cl. The states are an expression: 1 for
// open, and 2 for reached. Follows row_bits.cl.

// A cell for each item. size.w is the number of cells in a row.
KERNEL pack_cells(int4 size, uint cells, global uint2* restrict planes EXPR_PARAMETERS) {
  const ulong pixels = (ulong)size.x * size.y * size.z;
  FOR_ITEMS(i, PACK_BLOCK) {
    const uint word = BLOCK * PACK_BLOCK + i;
    if (word >= cells) break;
    // Neighbouring items take a few rows of a few columns, so that both sides move whole lines.
    const uint z = word / (size.w * (uint)size.y);
    const uint in_plane = word - z * size.w * size.y;
    const uint top = in_plane / size.w / 8 * 8;
    const uint rows = min(8U, size.y - top);
    const uint column = (in_plane - top * size.w) / rows;
    const uint row = z * size.y + top + (in_plane - top * size.w) % rows;
    const int length = min(32, size.x - 32 * (int)column);
    const uint cell = (z * size.w + column) * size.y + (row - z * size.y);
    planes[cell] = planes[(ulong)cells + cell] =
        row_bits((ulong)row * size.x + 32 * column, length, pixels EXPR_ARGUMENTS);
  }
}
