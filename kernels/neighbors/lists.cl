// Lists of 64-bit keys, one for each row, that lie one after another: the list of `row` is
// keys[offsets[row]] up to keys[offsets[row + 1]]. They are made in two passes: the first counts
// each row's keys, and the second counts down again to find their places.

// The number of indices, of which each work-group takes SPAN.
#define RANGE uint range_end
#define FOR_RANGE(i) \
  for (uint i = BLOCK * SPAN + ITEM, span_end = min(range_end, (BLOCK + 1) * SPAN); i < span_end; \
       i += GROUP)

#define NO_KEY ULONG_MAX

// The row whose list holds `entry`.
INLINE uint row_of(uint entry, global const uint* offsets, uint rows) {
  uint row = 0;
  while (rows > 1) {
    const uint lower = rows / 2;
    if (offsets[row + lower] <= entry) row += lower;
    rows -= lower;
  }
  return row;
}

// The first of the sorted keys from `begin` to `end` that is not below `key`, or `end`.
INLINE uint first_not_below(ulong key, global const ulong* keys, uint begin, uint end) {
  while (begin < end) {
    const uint middle = begin + (end - begin) / 2;
    if (keys[middle] < key) {
      begin = middle + 1;
    } else {
      end = middle;
    }
  }
  return begin;
}

// The first of `count` places in the list of `row`.
INLINE uint take_places(uint row, uint count, global const uint* offsets, global uint* counts) {
  return offsets[row] + atomic_sub(counts + row, count) - count;
}

// A heap of the `size` least keys so far, which starts out full of NO_KEY. Puts `key` in place of
// the greatest, and returns the new greatest.
INLINE ulong replace_greatest(global ulong* heap, uint size, ulong key) {
  uint hole = 0;
  while (hole < size / 2) {
    uint child = 2 * hole + 1;
    if (child + 1 < size && heap[child + 1] > heap[child]) ++child;
    if (heap[child] <= key) break;
    heap[hole] = heap[child];
    hole = child;
  }
  heap[hole] = key;
  return heap[0];
}
