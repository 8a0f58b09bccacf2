// Counts pixels into 64-bit bins. A pixel's bin is estimated in float; only when that lands too
// near a boundary are the exact edges searched, so every type and device gives the same counts.

DEFINE_WIDE_ADD(add_to_bin, global, 2)

#define BATCH 256

#if SRC_IS_REAL
#define DISTANCE(value, base) ((float)((value) - (base)))
#elif SRC_BYTES == 8
#define DISTANCE(value, base) ((float)((ulong)(value) - (ulong)(base)))
#else
#define DISTANCE(value, base) ((float)((uint)(value) - (uint)(base)))
#endif

// The number of edges, which are keys, that are not above `value`.
int search_edges(SRC value, global const ulong* restrict edges, int count) {
  int first = 0;
  while (count > 0) {
    const int step = count / 2;
    const bool above = key_of(value) >= edges[first + step];
    first += above ? step + 1 : 0;
    count = above ? count - step - 1 : step;
  }
  return first;
}

// A pixel's bin, or -1 if the estimate is not certain.
INLINE int estimate_bin(SRC value, int bins, SRC base, SRC top, float scale, float offset,
                        float sure_within) {
  const SRC bounded = value < base ? base : value > top ? top : value;
  const float place = DISTANCE(bounded, base) * scale + offset;
  const float last = bins - 1;
  const int bin = (int)((place > last ? last : place > 0 ? place : 0) + 0.5f);
  return place - bin < sure_within && bin - place < sure_within ? bin : -1;
}
#define ESTIMATE(value) estimate_bin(value, bins, base, top, scale, offset, sure_within)

// Pixels spread over `copies` interleaved tables, so that the few bins of a background do not make
// them queue. With no room for one table, `copies` is 0 and they count globally.
#define COUNT_IN(copy, pixel, estimate)                                                       \
  {                                                                                           \
    int bin = (estimate);                                                                     \
    bool counts = true;                                                                       \
    if (bin < 0) {                                                                            \
      bin = search_edges(pixel, edges, edge_count);                                           \
      counts = (pixel) == (pixel);                                                            \
    }                                                                                         \
    if (counts && copies > 0) COUNT_LOCALLY(tables + bin * copies + ((copy) & (copies - 1))); \
    if (counts && copies == 0) add_to_bin(counters + 2 * (size_t)bin, 1);                     \
  }
#define COUNT(pixel) COUNT_IN(ITEM, pixel, ESTIMATE(pixel))

KERNEL count_bins(global const SRC* restrict src, ulong count, global const ulong* restrict edges,
                  int edge_count, int bins, SRC base, SRC top, float scale, float offset,
                  float sure_within, int copies, global uint* counters) {
  local uint tables[LOCAL_BINS];
#if SRC_BYTES == 1  // there are so few values that each is counted, and given its bin only once
#define COUNT_VALUE(pixel) \
  COUNT_LOCALLY(tables + (uchar)(pixel) * VALUE_COPIES + (FOR_CPU ? next : ITEM) % VALUE_COPIES)
  FOR_ITEMS(i, 256 * VALUE_COPIES) tables[i] = 0;
  SYNC_GROUP();
  VISIT_SHARE(src, count, COUNT_VALUE)
  SYNC_GROUP();
  FOR_ITEMS(value, 256) {
    const size_t bin = search_edges((SRC)value, edges, edge_count);
    add_to_bin(counters + 2 * bin, total_of(value, tables, VALUE_COPIES));
  }
#else
  FOR_ITEMS(i, bins * copies) tables[i] = 0;
  SYNC_GROUP();

#if FOR_CPU
  // The estimates have a loop to themselves, which the compiler turns into vector instructions.
  const ulong share = (count - 1) / get_num_groups(0) + 1;
  const ulong end = min(count, (BLOCK + 1) * share);
  for (ulong first = BLOCK * share; first < end; first += BATCH) {
    const int length = (int)min(end - first, (ulong)BATCH);
    int estimates[BATCH];
    for (int i = 0; i < length; ++i) estimates[i] = ESTIMATE(src[first + i]);
    for (int i = 0; i < length; ++i) COUNT_IN(i, src[first + i], estimates[i])
  }
#else
  VISIT_SHARE(src, count, COUNT)
#endif
  SYNC_GROUP();

  FOR_ITEMS(bin, copies > 0 ? bins : 0) {
    add_to_bin(counters + 2 * bin, total_of(bin, tables, copies));
  }
#endif
}
