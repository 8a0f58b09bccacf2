// Multiplies A (rows, depth) by B (depth, columns), with sums of type SUM. A work-group computes a
// square tile of the product from slabs in local memory, and an item a patch of it in registers.

#define SIDE 16  // patches along a tile, which interleave so that loads and stores coalesce
#define TILE (SIDE * PATCH)
#define SLAB 16
#define PATCHES_PER_ITEM (SIDE * SIDE / GROUP)
#define FOR_PATCH(i, j) \
  UNROLL for (int i = 0; i < PATCH; ++i) UNROLL for (int j = 0; j < PATCH; ++j)

#if SUM_IS_REAL
typedef SUM total;
#define STORED(sum) ROUND_TO(DST, sum)
#else  // which wraps, so that only the result must fit
typedef ulong total;
#define STORED(sum) TRUNCATE_TO(DST, (SUM)(sum))
#endif

KERNEL multiply_tiles(global const A* restrict a, global const B* restrict b,
                      global DST* restrict dst, int rows, int depth, int columns) {
  local total a_slab[SLAB][TILE + 1];
  local total b_slab[SLAB][TILE];
  const uint tiles_across = (columns + TILE - 1) / TILE;
  const int top = BLOCK / tiles_across * TILE;
  const int left = BLOCK % tiles_across * TILE;
  total totals[PATCHES_PER_ITEM][PATCH][PATCH];
  for (int p = 0; p < PATCHES_PER_ITEM; ++p) FOR_PATCH(i, j) totals[p][i][j] = 0;

  for (int start = 0; start < depth; start += SLAB) {
    FOR_ITEMS(n, SLAB * TILE) {
      const int row = top + n / SLAB;
      const int a_k = start + n % SLAB;
      a_slab[n % SLAB][n / SLAB] = row < rows && a_k < depth ? a[(size_t)row * depth + a_k] : 0;
      const int column = left + n % TILE;
      const int b_k = start + n / TILE;
      b_slab[n / TILE][n % TILE] =
          column < columns && b_k < depth ? b[(size_t)b_k * columns + column] : 0;
    }
    SYNC_GROUP();
    for (int p = 0; p < PATCHES_PER_ITEM; ++p) {
      const int patch = p * GROUP + ITEM;
      total sums[PATCH][PATCH];  // of one slab, which keeps the rounding error of a long sum down
      FOR_PATCH(i, j) sums[i][j] = 0;
      for (int k = 0; k < SLAB; ++k) {
        FOR_PATCH(i, j) {
          sums[i][j] += a_slab[k][patch / SIDE + i * SIDE] * b_slab[k][patch % SIDE + j * SIDE];
        }
      }
      FOR_PATCH(i, j) totals[p][i][j] += sums[i][j];
    }
    SYNC_GROUP();
  }

  for (int p = 0; p < PATCHES_PER_ITEM; ++p) {
    FOR_PATCH(i, j) {
      const int row = top + (p * GROUP + ITEM) / SIDE + i * SIDE;
      const int column = left + (p * GROUP + ITEM) % SIDE + j * SIDE;
      if (row < rows && column < columns) {
        dst[(size_t)row * columns + column] = STORED(totals[p][i][j]);
      }
    }
  }
}
