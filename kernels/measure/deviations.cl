// The median absolute deviation is the half width of the narrowest window about the median that
// holds half of an object's sorted values. Follows keys.cl.

#if SRC_IS_REAL
#define GAP(high, low) (value_of(high) - value_of(low))
#else
#define GAP(high, low) ((key_type)(high) - (low))
#endif

// For the lower and the upper middle rank: the first window that reaches at least as far up as down.
KERNEL find_deviations(global const KEY* restrict keys, global const uint* restrict starts,
                       ulong objects, global uint* restrict windows) {
  FOR_ITEMS(item, LIST_BLOCK) {
    const ulong task = (ulong)BLOCK * LIST_BLOCK + item;
    if (task >= 2 * objects) break;
    global const KEY* const own = keys + starts[task / 2];
    const uint count = starts[task / 2 + 1] - starts[task / 2];
    const uint rank = (count - 1 + task % 2) / 2;
    const KEY below = own[(count - 1) / 2];
    const KEY above = own[count / 2];
    uint low = 0;
    uint high = count - rank - 1;
    while (low < high) {
      const uint middle = low + (high - low) / 2;
      const KEY first = own[middle];
      const KEY last = own[middle + rank];
      if (last >= above && (first >= below || GAP(last, above) >= GAP(below, first))) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    windows[task] = low;
  }
}
