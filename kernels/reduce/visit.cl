// Runs VISIT(pixel) on the work-group's share of `count` pixels of type SRC, in no set order.

#define VISIT_LANES (16 / SRC_BYTES)
#define VISIT_AT_ONCE 4  // loads in flight for each item

#if GROUP == 1
#define COUNT_LOCALLY(counter) ++*(counter)
#else
#define COUNT_LOCALLY(counter) atomic_inc(counter)
#endif

// The total of one entry's interleaved copies. Starting each at another copy avoids bank conflicts.
INLINE uint total_of(int entry, local const uint* tables, int copies) {
  uint total = 0;
  for (int copy = 0; copy < copies; ++copy) {
    total += tables[entry * copies + ((copy + entry) & (copies - 1))];
  }
  return total;
}

#define VISIT_SHARE(src, count, VISIT)                                                    \
  {                                                                                       \
    const ulong round_pixels = GROUP * VISIT_AT_ONCE * VISIT_LANES;                       \
    const ulong rounds = (count) / round_pixels / get_num_groups(0) + 1;                  \
    ulong next = min((count), BLOCK * rounds * round_pixels);                             \
    const ulong end = min((count), next + rounds * round_pixels);                         \
    for (; !FOR_CPU && next + round_pixels <= end; next += round_pixels) {                \
      PACK_OF(SRC, 16) packs[VISIT_AT_ONCE];                                              \
      UNROLL for (int k = 0; k < VISIT_AT_ONCE; ++k) {                                    \
        packs[k].bits = LOAD_PACK(16, (src) + next, k * GROUP + ITEM);                    \
      }                                                                                   \
      UNROLL for (int k = 0; k < VISIT_AT_ONCE; ++k) {                                    \
        UNROLL for (int lane = 0; lane < VISIT_LANES; ++lane) VISIT(packs[k].at[lane]);   \
      }                                                                                   \
    }                                                                                     \
    for (next += ITEM; next < end; next += GROUP) VISIT((src)[next]);                     \
  }
