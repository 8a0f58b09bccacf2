// Counts the pixels whose keys are from `first` to `first + span` into 64-bit bins, with no table.
// Bins are runs of 2^shift keys, or if IS_EVEN they end at the reals fma(j, width, least).
// WITH_OUTSIDE, four more counters follow: the number of pixels below and the sum of their keys
// less `origin`, and the same of those above.

DEFINE_WIDE_ADD(add_to_bin, global, 2)
DEFINE_WIDE_ADD(add_in_group, local, 2)

#define BATCH 256

// A pixel's bin, or -1. Adding 0 leaves only one zero.
INLINE int bin_of(SRC pixel, key_type first, key_type span, int shift, SRC least, SRC width,
                  SRC scale, int bins) {
  const key_type rise = key_of(pixel + 0) - first;
#if IS_EVEN
  // An estimate finds the nearest edge, and an exact comparison the side of it.
  const float place = (float)((pixel - least) * scale) + 0.5f;
  const float last = bins - 1;
  const int edge = (int)(place > last ? last : place > 1 ? place : 1);
  const int bin = pixel > fma((SRC)edge, width, least) ? edge : edge - 1;
#else
  const int bin = (int)(rise >> shift);
#endif
  return rise <= span ? bin : -1;
}
#define BIN_OF(pixel) \
  bin_of(pixel, (key_type)first, (key_type)span, shift, least, width, scale, bins)

#if WITH_OUTSIDE
#define SUM_OUTSIDE(pixel)                                     \
  {                                                            \
    const uint rise = (uint)(key_of(pixel) - origin);          \
    const bool is_below = rise < (uint)(first - origin);       \
    const bool is_above = rise > (uint)(first + span - origin); \
    below += is_below;                                         \
    below_sum += is_below ? rise : 0;                          \
    above += is_above;                                         \
    above_sum += is_above ? rise : 0;                          \
  }
#else
#define SUM_OUTSIDE(pixel) {}
#endif

#define COUNT_IN(copy, bin) \
  if ((bin) >= 0) COUNT_LOCALLY(tables + (bin) * copies + ((copy) & (copies - 1)));
#define COUNT(pixel)               \
  {                                \
    const int bin = BIN_OF(pixel); \
    COUNT_IN(ITEM, bin)            \
    SUM_OUTSIDE(pixel)             \
  }

KERNEL count_in_grid(global const SRC* restrict src, ulong count, ulong first, ulong span,
                     int shift, SRC least, SRC width, SRC scale, int bins, int copies, ulong origin,
                     global uint* counters, ulong first_counter) {
  local uint tables[LOCAL_BINS];
  FOR_ITEMS(i, bins * copies) tables[i] = 0;
#if WITH_OUTSIDE
  local uint outside[8];
  FOR_ITEMS(i, 8) outside[i] = 0;
  uint below = 0;
  uint above = 0;
  ulong below_sum = 0;
  ulong above_sum = 0;
#endif
  SYNC_GROUP();

#if FOR_CPU
  // The arithmetic has loops to itself, which the compiler turns into vector instructions.
  const ulong share = (count - 1) / get_num_groups(0) + 1;
  const ulong end = min(count, (BLOCK + 1) * share);
  for (ulong next = BLOCK * share; next < end; next += BATCH) {
    const int length = (int)min(end - next, (ulong)BATCH);
    int found[BATCH];
    for (int i = 0; i < length; ++i) found[i] = BIN_OF(src[next + i]);
    for (int i = 0; i < length; ++i) COUNT_IN(i, found[i])
    for (int i = 0; i < length; ++i) SUM_OUTSIDE(src[next + i])
  }
#else
  VISIT_SHARE(src, count, COUNT)
#endif
#if WITH_OUTSIDE
  add_in_group(outside, below);
  add_in_group(outside + 2, below_sum);
  add_in_group(outside + 4, above);
  add_in_group(outside + 6, above_sum);
#endif
  SYNC_GROUP();

  counters += 2 * first_counter;
  FOR_ITEMS(bin, bins) add_to_bin(counters + 2 * bin, total_of(bin, tables, copies));
#if WITH_OUTSIDE
  FOR_ITEMS(i, 4) add_to_bin(counters + 2 * (bins + i), upsample(outside[2 * i + 1], outside[2 * i]));
#endif
}
