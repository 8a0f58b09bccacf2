// Fills the tables of otsu_plan.cl. In local memory, a bin's count and the sum of its pixels'
// places within it share a word, so that a pixel costs one atomic. Words come in several copies,
// so that the few bins of a background do not make items queue.

DEFINE_WIDE_ADD(add_to_table, global, 2)

#define SUM_BITS 19
#define PIXELS_OF_A_COPY 7168  // with room to spare in the other 13 bits
#define NO_PLACE UINT_MAX
#define BATCH 256

INLINE uint counted_place(SRC pixel, ruler by, int stage, global const uchar* rank_of_bin) {
  if (SRC_BYTES > 2 && stage == AROUND_MEAN) {
    return IS_COUNTED(pixel) ? place_around_mean(pixel, by) : NO_PLACE;
  }
  const uint place = place_of(pixel, by);
  if (!SRC_IS_REAL && SRC_BYTES > 1 && stage == CHOSEN) {
    const uint rank = rank_of_bin[place >> BIN_BITS];
    return rank == NOT_CHOSEN ? NO_PLACE : rank * BIN_PLACES + place % BIN_PLACES;
  }
  return IS_COUNTED(pixel) ? place : NO_PLACE;
}

KERNEL count_for_otsu(global const SRC* restrict src, ulong first, ulong size, ulong share,
                      uint parts, global const plan* restrict plans, global uint* tables) {
  local uint words[LOCAL_WORDS];
  global const plan* const own = plans + BLOCK / parts;
  const int stage = own->stage;
  if (stage == DONE) return;
  const ruler by = ruler_of(own);
  const bool has_bins = SRC_IS_REAL || (SRC_BYTES > 1 && (stage == COARSE || stage == AROUND_MEAN));
  const int slots = stage == BY_VALUE ? own->greatest - own->least + 1
                    : stage == COARSE ? COARSE_BINS
                    : stage == CHOSEN ? TABLE_WORDS
                                      : TABLE_WORDS / 2;
  const int copy_bits = 31 - clz(min(LOCAL_WORDS / slots, FOR_CPU ? 8 : min(GROUP, 32)));
  const int copies = 1 << copy_bits;
  const int shift = has_bins ? BIN_BITS : 0;
  const uint one = has_bins ? 1U << SUM_BITS : 1;
  tables += 2 * (size_t)(BLOCK / parts) * TABLE_WORDS;

  first += BLOCK / parts * size;
  const ulong last = first + min((BLOCK % parts + 1) * share, size);
  const ulong stretch = has_bins ? PIXELS_OF_A_COPY * copies : share;
  for (ulong begin = first + BLOCK % parts * share; begin < last; begin += stretch) {
    const ulong end = min(begin + stretch, last);
    FOR_ITEMS(i, slots * copies) words[i] = 0;
    SYNC_GROUP();

#define WORD_OF(place, copy) (words + ((place) >> shift << copy_bits) + ((copy) & (copies - 1)))
#define AMOUNT_OF(place) (one + ((place) & ((1 << shift) - 1)))
#if FOR_CPU
    // The arithmetic has loops to itself, which the compiler turns into vector instructions.
    for (ulong next = begin; next < end; next += BATCH) {
      const int length = (int)min(end - next, (ulong)BATCH);
      uint found[BATCH];
#define FIND_PLACES(stage) \
  for (int i = 0; i < length; ++i) found[i] = counted_place(src[next + i], by, stage, own->rank_of_bin)
      if (stage <= COARSE) {
        FIND_PLACES(COARSE);
      } else {
        FIND_PLACES(stage);
      }
      for (int i = 0; i < length; ++i) {
        if (found[i] != NO_PLACE) *WORD_OF(found[i], i) += AMOUNT_OF(found[i]);
      }
    }
#else
#define COUNT_IN(pixel, stage)                                                  \
  {                                                                             \
    const uint place = counted_place(pixel, by, stage, own->rank_of_bin);       \
    if (place != NO_PLACE) atomic_add(WORD_OF(place, ITEM), AMOUNT_OF(place));  \
  }
#define COUNT_FIRST(pixel) COUNT_IN(pixel, COARSE)
#define COUNT_AGAIN(pixel) COUNT_IN(pixel, SRC_IS_REAL ? AROUND_MEAN : SRC_BYTES == 2 ? CHOSEN : stage)
    if (SRC_BYTES == 1 || stage <= COARSE) {
      VISIT_STRETCH(src, begin, end, COUNT_FIRST)
    } else {
      VISIT_STRETCH(src, begin, end, COUNT_AGAIN)
    }
#endif
    SYNC_GROUP();

    ROLLED FOR_ITEMS(slot, slots) {
      uint count = 0;
      uint sum = 0;
      for (int copy = 0; copy < copies; ++copy) {  // each item starts in another bank
        const uint word = words[slot * copies + ((copy + (slot >> (5 - copy_bits))) & (copies - 1))];
        count += has_bins ? word >> SUM_BITS : word;
        sum += word & LOW_BITS(SUM_BITS);
      }
      add_to_table(tables + (has_bins ? 4 : 2) * slot, count);
      if (has_bins) add_to_table(tables + 4 * slot + 2, sum);
    }
    SYNC_GROUP();
  }
}
