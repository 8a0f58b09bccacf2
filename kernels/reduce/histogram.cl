// Counts pixels into 64-bit bins. A pixel's bin is estimated in float; only when that lands too
// near a boundary are the exact edges searched, so every type and device gives the same counts.

DEFINE_WIDE_ADD(add_to_bin, global, 2)

#if SRC_IS_REAL
#define DISTANCE(value, base) ((float)((value) - (base)))
#elif SRC_BYTES == 8
#define DISTANCE(value, base) ((float)((ulong)(value) - (ulong)(base)))
#else
#define DISTANCE(value, base) ((float)((uint)(value) - (uint)(base)))
#endif

// The number of edges that are not above `value`.
int search_edges(SRC value, global const SRC* restrict edges, int count) {
  int first = 0;
  while (count > 0) {
    const int step = count / 2;
    const bool above = value >= edges[first + step];
    first += above ? step + 1 : 0;
    count = above ? count - step - 1 : step;
  }
  return first;
}

// Items spread over `copies` interleaved tables, so that the few bins of a background do not make
// them queue. With no room for one table, `copies` is 0 and they count globally.
#define COUNT(pixel)                                                                     \
  {                                                                                      \
    const SRC value = (pixel);                                                           \
    const SRC bounded = value < base ? base : value > top ? top : value;                 \
    const float place = DISTANCE(bounded, base) * scale + offset;                        \
    const float nearest = rint(place);                                                   \
    int bin = clamp(convert_int_sat(nearest), 0, bins - 1);                              \
    bool counts = true;                                                                  \
    if (!(fabs(place - nearest) < sure_within)) {                                        \
      bin = search_edges(value, edges, edge_count);                                      \
      counts = value == value;                                                           \
    }                                                                                    \
    if (counts && copies > 0) COUNT_LOCALLY(own_table + bin * copies);                   \
    if (counts && copies == 0) add_to_bin(counters + 2 * (size_t)bin, 1);                \
  }

KERNEL count_bins(global const SRC* restrict src, ulong count, global const SRC* restrict edges,
                  int edge_count, int bins, SRC base, SRC top, float scale, float offset,
                  float sure_within, int copies, global uint* counters) {
  local uint tables[LOCAL_BINS];
  FOR_ITEMS(i, bins * copies) tables[i] = 0;
  SYNC_GROUP();

  local uint* const own_table = tables + (copies > 0 ? ITEM % copies : 0);
  VISIT_SHARE(src, count, COUNT)
  SYNC_GROUP();

  FOR_ITEMS(bin, copies > 0 ? bins : 0) {
    uint total = 0;
    for (int copy = 0; copy < copies; ++copy) {
      total += tables[bin * copies + ((copy + bin) & (copies - 1))];
    }
    add_to_bin(counters + 2 * bin, total);
  }
}
