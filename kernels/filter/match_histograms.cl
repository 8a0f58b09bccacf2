// Gives each pixel the value that has its share of the reference's pixels at or below it, and
// interpolates between the reference's values. Both lists of keys are sorted, with NaN last.

#define DEFINE_SEARCH(name, T)                                             \
  INLINE uint name(global const T* keys, uint count, T key, bool or_equal) { \
    uint before = 0;                                                       \
    while (count > 0) {                                                    \
      const uint step = count / 2;                                         \
      const bool is_past = or_equal ? keys[before + step] <= key : keys[before + step] < key; \
      before += is_past ? step + 1 : 0;                                    \
      count = is_past ? count - step - 1 : step;                           \
    }                                                                      \
    return before;                                                         \
  }
DEFINE_SEARCH(own_before, OWN)
DEFINE_SEARCH(others_before, OTHER)

// In sorted order, neighbouring items search alike. `places` has the pixel of each key.
KERNEL match_sorted(global const OWN* restrict own, global const uint* restrict places, uint count, uint own_count,
                    global const OTHER* restrict others, global const REAL* restrict values, uint other_count,
                    global REAL* restrict dst) {
  FOR_ITEMS(item, (int)min(count - BLOCK * LIST_BLOCK, (uint)LIST_BLOCK)) {
    const uint i = BLOCK * LIST_BLOCK + item;
    if (i >= own_count) {
      dst[places[i]] = NAN;
      continue;
    }
    const bool is_last_equal = i + 1 == own_count || own[i + 1] != own[i];
    const ulong wanted = (ulong)(is_last_equal ? i + 1 : own_before(own, own_count, own[i], true)) * other_count;
    const uint at = (wanted - 1) / own_count;
    const uint below = at == 0 || others[at - 1] != others[at] ? at : others_before(others, at, others[at], false);
    const uint up_to = at + 1 == other_count || others[at + 1] != others[at] ? at + 1 : others_before(others, other_count, others[at], true);
    const REAL short_of = (REAL)((ulong)up_to * own_count - wanted) / (REAL)((ulong)(up_to - below) * own_count);
    dst[places[i]] = below == 0 || short_of == 0 ? values[at] : values[at] - short_of * (values[at] - values[below - 1]);
  }
}
