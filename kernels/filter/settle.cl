// Rounding makes the mean of equal values miss them by a few units in the last place, whatever the
// weights. So a filter's last pass gives the original pixel for a sum that is within `slack` units
// of it. Flat stays flat to the bit, and a plateau gets no rim. Other passes have a slack of 0.

#if REAL_BYTES == 8
#define WORD ulong
#else
#define WORD uint
#endif
#define IS_NEAR(W, a, b, slack) \
  (JOIN(as_, W)(a) - JOIN(as_, W)(b) + (WORD)(slack) <= (WORD)(2 * (slack)))

INLINE REAL settled(REAL sum, REAL original, int slack) {
  return IS_NEAR(WORD, sum, original, slack) ? original : sum;
}
