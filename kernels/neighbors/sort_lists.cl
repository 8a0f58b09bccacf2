// Sorts every list by merging. Each item finds the place of one key, so one long list among short
// ones is shared out like the rest.

KERNEL find_longest_list(RANGE, global const uint* counts, global uint* report, uint at) {
  FOR_RANGE(row) {
    if (counts[row] > PEEK(report + at)) atomic_max(report + at, counts[row]);
  }
}

KERNEL sort_stretches(RANGE, global const uint* offsets, uint rows, global const ulong* keys,
                      global ulong* sorted, uint length) {
  FOR_RANGE(entry) {
    const uint row = row_of(entry, offsets, rows);
    const uint begin = entry - ((entry - offsets[row]) & (length - 1));
    const uint end = min(offsets[row + 1], begin + length);
    const ulong key = keys[entry];
    uint place = begin;
    for (uint i = begin; i < end; ++i) place += keys[i] < key || (keys[i] == key && i < entry);
    sorted[place] = key;
  }
}

// Merges pairs of sorted stretches. `length` is a power of two.
KERNEL merge_stretches(RANGE, global const uint* offsets, uint rows, global const ulong* keys,
                       global ulong* merged, uint length) {
  FOR_RANGE(entry) {
    const uint row = row_of(entry, offsets, rows);
    const uint position = entry - offsets[row];
    const uint begin = entry - (position & (length - 1));
    const ulong key = keys[entry];
    if ((position & length) == 0) {
      const uint next = min(offsets[row + 1], add_sat(begin, length));
      const uint end = min(offsets[row + 1], add_sat(next, length));
      merged[entry + first_not_below(key, keys, next, end) - next] = key;
    } else {  // equal keys of the first stretch stay ahead
      const uint above =
          key == NO_KEY ? begin : first_not_below(key + 1, keys, begin - length, begin);
      merged[above + entry - begin] = key;
    }
  }
}
