// Counts the pixels whose keys are from `first` to `first + span` into 64-bit bins, with no table.
// Bins are runs of 2^shift keys, or if IS_EVEN they end at the reals fma(j, width, least).

DEFINE_WIDE_ADD(add_to_bin, global, 2)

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

#define COUNT_IN(copy, bin) \
  if ((bin) >= 0) COUNT_LOCALLY(tables + (bin) * copies + ((copy) & (copies - 1)));
#define COUNT(pixel)               \
  {                                \
    const int bin = BIN_OF(pixel); \
    COUNT_IN(ITEM, bin)            \
  }

KERNEL count_in_grid(global const SRC* restrict src, ulong count, ulong first, ulong span,
                     int shift, SRC least, SRC width, SRC scale, int bins, int copies,
                     global uint* counters, ulong first_counter) {
  local uint tables[LOCAL_BINS];
  FOR_ITEMS(i, bins * copies) tables[i] = 0;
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
  }
#else
  VISIT_SHARE(src, count, COUNT)
#endif
  SYNC_GROUP();

  counters += 2 * first_counter;
  FOR_ITEMS(bin, bins) add_to_bin(counters + 2 * bin, total_of(bin, tables, copies));
}
