// The mean of each block of `factor` pixels, which the edge may cut short. The host defines SRC,
// DST and REAL. A work-group takes a STRETCH of the results, or one of them if it works TOGETHER.

#if !SRC_IS_REAL && SRC_BYTES <= 4
typedef long total;
#define NO_TOTAL 0

INLINE void add_pixel(total* all, SRC pixel) { *all += pixel; }
INLINE void add_total(total* all, total part) { *all += part; }
INLINE REAL rounded(total all) { return (REAL)all; }
INLINE REAL rest_of(total all) { return (REAL)(all - (long)(REAL)all); }
#else
// Kahan's sum, whose error does not grow with the block.
typedef struct {
  REAL sum;
  REAL rest;
} total;
#define NO_TOTAL {0, 0}

#define KAHAN_ADD(T, so_far, rest, value)                         \
  do {                                                            \
    const T added = (value) + (rest);                             \
    const T next = (so_far) + added;                              \
    (rest) = isfinite(next) ? added - (next - (so_far)) : (T)0;   \
    (so_far) = next;                                              \
  } while (0)
#if GROUP == 1
#define LANES 8  // sums side by side, since each step of one waits for the last
#endif

INLINE void add_real(total* all, REAL value) { KAHAN_ADD(REAL, all->sum, all->rest, value); }
INLINE void add_pixel(total* all, SRC pixel) { add_real(all, (REAL)pixel); }
INLINE void add_total(total* all, total part) {
  // Neither sum is small beside the other, so the rounding error needs both of its parts.
  const REAL sum = all->sum + part.sum;
  const REAL taken = sum - all->sum;
  const REAL error = (all->sum - (sum - taken)) + (part.sum - taken);
  all->rest = isfinite(sum) ? all->rest + part.rest + error : 0;
  all->sum = sum;
}
INLINE REAL rounded(total all) { return all.sum; }
INLINE REAL rest_of(total all) { return all.rest; }
#endif

// What the division leaves over is divided too, so that a flat block gives its own value.
INLINE DST mean_of(total all, int4 block) {
  const REAL count = (REAL)((long)block.x * block.y * block.z);
  const REAL share = 1 / count;
  const REAL rough = rounded(all) * share;
  const REAL left_over = fma(-rough, count, rounded(all)) + rest_of(all);
  const REAL mean = isfinite(rough) ? rough + left_over * share : rough;
  return ROUND_TO(DST, mean);
}

// Of every `step`th pixel of every `step`th row of a block, from `start` on.
INLINE total total_of(global const SRC* src, int4 from, int4 corner, int4 block, int4 start,
                      int4 step) {
  total all = NO_TOTAL;
#ifdef LANES
  typedef JOIN(REAL, LANES) lanes;
  lanes sums = 0;
  lanes rests = 0;
  const uint wide = block.x * (long)block.y * block.z < 16 * LANES ? 0 : block.x / LANES * LANES;
  start.x = wide;
#endif
  for (uint z = start.z; z < block.z; z += step.z) {
    for (uint y = start.y; y < block.y; y += step.y) {
      global const SRC* row =
          src + (((long)corner.z + z) * from.y + corner.y + y) * from.x + corner.x;
#ifdef LANES
      for (uint x = 0; x < wide; x += LANES) {
        KAHAN_ADD(lanes, sums, rests, JOIN(convert_, JOIN(REAL, LANES))(vload8(0, row + x)));
      }
#endif
      for (uint x = start.x; x < block.x; x += step.x) add_pixel(&all, row[x]);
    }
  }
#ifdef LANES
  if (wide == 0) return all;
  REAL parts[2][LANES];
  vstore8(sums, 0, parts[0]);
  vstore8(rests, 0, parts[1]);
  for (int k = 0; k < LANES; ++k) add_total(&all, (total){parts[0][k], parts[1][k]});
#endif
  return all;
}

// Items that work together lie in a block as a box of `team`. Otherwise its x, a power of two, is
// the width of a stretch, which takes several rows where those are short.
KERNEL block_means(global const SRC* restrict src, global DST* restrict dst, int4 from, int4 size,
                   int4 factor, int4 team) {
#if TOGETHER
  local total parts[GROUP];
  const uint result = BLOCK;
  const uint row = result / size.x;
  const int4 corner = (int4)(result % size.x, row % size.y, row / size.y, 0) * factor;
  const int4 block = min(factor, from - corner);
  const int4 start = (int4)(ITEM % team.x, ITEM / team.x % team.y, ITEM / team.x / team.y, 0);
  total all = total_of(src, from, corner, block, start, team);
  for (int others = GROUP / 2; others > 0; others /= 2) {
    if (ITEM >= others && ITEM < 2 * others) parts[ITEM] = all;
    SYNC_GROUP();
    if (ITEM < others) add_total(&all, parts[ITEM + others]);
  }
  if (ITEM == 0) dst[result] = mean_of(all, block);
#else
  const uint columns = team.x;
  const uint rows = STRETCH / columns;
  const uint across = (uint)(size.x - 1) / columns + 1;
  const uint down = (uint)(size.y - 1) / rows + 1;
  const uint left = BLOCK % across * columns;
  const uint top = BLOCK / across % down * rows;
  const int z = BLOCK / across / down;
  const int row_bits = 31 - clz(columns);
  FOR_ITEMS(i, STRETCH) {
    const uint x = left + (i & (columns - 1));
    const uint y = top + (i >> row_bits);
    if (x >= size.x || y >= size.y) continue;
    const int4 corner = (int4)(x, y, z, 0) * factor;
    const int4 block = min(factor, from - corner);
    dst[((long)z * size.y + y) * size.x + x] =
        mean_of(total_of(src, from, corner, block, (int4)0, (int4)1), block);
  }
#endif
}
