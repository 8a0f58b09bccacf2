// The least and greatest pixel of each work-group's share, among those from `lowest` to `highest`.
// NaN is never among them. A share with none gives least > greatest.

#if SRC_IS_REAL
#define WIDEN(value)                                        \
  {                                                         \
    const SRC pixel = (value);                              \
    const bool counts = fabs(pixel) <= highest;             \
    least = counts && pixel < least ? pixel : least;        \
    greatest = counts && pixel > greatest ? pixel : greatest; \
  }
#else
#define WIDEN(value) (least = min(least, (value)), greatest = max(greatest, (value)))
#endif

KERNEL find_range(global const SRC* restrict src, ulong count, SRC lowest, SRC highest,
                  global SRC* restrict ranges) {
  local SRC all_least[GROUP];
  local SRC all_greatest[GROUP];
  SRC least = highest;
  SRC greatest = lowest;
  VISIT_SHARE(src, count, WIDEN)

  for (int half_way = GROUP / 2; half_way > 0; half_way /= 2) {
    if (ITEM >= half_way && ITEM < 2 * half_way) {
      all_least[ITEM] = least;
      all_greatest[ITEM] = greatest;
    }
    SYNC_GROUP();
    if (ITEM < half_way) {
      const SRC other_least = all_least[ITEM + half_way];
      const SRC other_greatest = all_greatest[ITEM + half_way];
      least = other_least < least ? other_least : least;
      greatest = other_greatest > greatest ? other_greatest : greatest;
    }
  }
  if (ITEM == 0) {
    ranges[2 * BLOCK] = least;
    ranges[2 * BLOCK + 1] = greatest;
  }
}
