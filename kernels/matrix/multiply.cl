// Multiplies A (rows, depth) by B (depth, columns), with sums of type SUM. A work-group computes a
// square tile of the product from slabs in local memory, and an item a patch of it in registers.

#define SIDE 16  // patches along a tile, which interleave so that loads and stores coalesce
#define TILE (SIDE * PATCH)
#define SLAB 16
#define PATCHES_PER_ITEM (SIDE * SIDE / GROUP)
#define FOR_PATCH(i, j) \
  UNROLL for (int i = 0; i < PATCH; ++i) UNROLL for (int j = 0; j < PATCH; ++j)

#if !MAY_OVERFLOW
typedef SUM a_entry;
typedef SUM b_entry;
typedef SUM total;
#define PRODUCT(a, b) ((a) * (b))
#define PLUS(a, b) ((a) + (b))
#if SUM_IS_REAL
#define STORED(sum) ROUND_TO(DST, sum)
#else
#define STORED(sum) TRUNCATE_TO(DST, sum)
#endif
#else  // in 192 bits, low word first, so that only the result saturates
typedef A a_entry;
typedef B b_entry;
typedef ulong3 total;
INLINE total PRODUCT(A a, B b) {
  const ulong sign = a != 0 && b != 0 && (a < 0) != (b < 0) ? ULONG_MAX : 0;
  const ulong high = A_BYTES < 8 && B_BYTES < 8 ? sign
                                                : mul_hi((ulong)a, (ulong)b) -
                                                      (a < 0 ? (ulong)b : 0) - (b < 0 ? (ulong)a : 0);
  return (total)((ulong)a * (ulong)b, high, sign);
}
INLINE total PLUS(total a, total b) {
  const total sum = a + b;
  const ulong middle = sum.y + (sum.x < a.x);
  return (total)(sum.x, middle, sum.z + (sum.y < a.y) + (middle < sum.y));
}
INLINE DST STORED(total sum) {
  if ((long)sum.z >= 0) return TRUNCATE_TO(DST, (sum.y | sum.z) == 0 ? sum.x : ULONG_MAX);
  const bool fits = (sum.y & sum.z) == ULONG_MAX && (long)sum.x < 0;
  return TRUNCATE_TO(DST, fits ? (long)sum.x : LONG_MIN);
}
#endif

KERNEL multiply_tiles(global const A* restrict a, global const B* restrict b,
                      global DST* restrict dst, int rows, int depth, int columns) {
  local a_entry a_slab[SLAB][TILE + 1];
  local b_entry b_slab[SLAB][TILE];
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
          sums[i][j] = PLUS(sums[i][j], PRODUCT(a_slab[k][patch / SIDE + i * SIDE],
                                                b_slab[k][patch % SIDE + j * SIDE]));
        }
      }
      FOR_PATCH(i, j) totals[p][i][j] = PLUS(totals[p][i][j], sums[i][j]);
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
