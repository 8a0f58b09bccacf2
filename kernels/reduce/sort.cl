// One pass of a stable radix sort, by the digit at `shift`. Follows scan.cl. A work-group takes a
// block of keys, and each item a run of SORT_SHARE within it.

#define DIGITS (1 << DIGIT_BITS)
#define SORT_BLOCK (GROUP * SORT_SHARE)
#define DIGIT_OF(key) ((int)((key) >> shift) & (DIGITS - 1))

// `counts` has all blocks for one digit, and then for the next.
KERNEL count_sort_digits(global const KEY* restrict keys, uint count, int shift, uint blocks,
                         global uint* restrict counts) {
  local uint found[DIGITS];
  FOR_ITEMS(digit, DIGITS) found[digit] = 0;
  SYNC_GROUP();
  FOR_ITEMS(i, (int)min(count - BLOCK * SORT_BLOCK, (uint)SORT_BLOCK)) {
    local uint* const own = found + DIGIT_OF(keys[BLOCK * SORT_BLOCK + i]);
    GROUP == 1 ? ++*own : atomic_inc(own);
  }
  SYNC_GROUP();
  FOR_ITEMS(digit, DIGITS) counts[digit * blocks + BLOCK] = found[digit];
}

KERNEL move_by_digit(global const KEY* restrict keys, global const LOAD* restrict loads, uint count,
                     int shift, uint blocks, global const uint* restrict offsets,
                     global KEY* restrict moved_keys, global LOAD* restrict moved_loads) {
  local ushort places[DIGITS * GROUP];  // in the sorted block, of each digit's keys from each item
  local uint digit_offsets[DIGITS];
  local ushort sources[SORT_BLOCK];
  local uint scratch[GROUP];
  keys += BLOCK * SORT_BLOCK;
  loads += BLOCK * SORT_BLOCK;
  const int length = min(count - BLOCK * SORT_BLOCK, (uint)SORT_BLOCK);
  const int begin = min(ITEM * SORT_SHARE, length);
  const int end = min(begin + SORT_SHARE, length);
  for (int digit = 0; digit < DIGITS; ++digit) places[digit * GROUP + ITEM] = 0;
  for (int i = begin; i < end; ++i) ++places[DIGIT_OF(keys[i]) * GROUP + ITEM];
  SYNC_GROUP();
  uint sum = 0;
  for (int k = 0; k < DIGITS; ++k) sum += places[ITEM * DIGITS + k];
  sum = sum_before(sum, scratch);
  for (int k = 0; k < DIGITS; ++k) {
    const uint own = places[ITEM * DIGITS + k];
    places[ITEM * DIGITS + k] = sum;
    sum += own;
  }
  SYNC_GROUP();
  FOR_ITEMS(digit, DIGITS) digit_offsets[digit] = offsets[digit * blocks + BLOCK] - places[digit * GROUP];
  SYNC_GROUP();
  for (int i = begin; i < end; ++i) sources[places[DIGIT_OF(keys[i]) * GROUP + ITEM]++] = i;
  SYNC_GROUP();
  // In their new order, neighbouring items write neighbouring keys.
  FOR_ITEMS(i, length) {
    const KEY key = keys[sources[i]];
    moved_keys[digit_offsets[DIGIT_OF(key)] + i] = key;
    if (HAS_LOADS) moved_loads[digit_offsets[DIGIT_OF(key)] + i] = loads[sources[i]];
  }
}

// For sorted keys, each of which from 1 to the last occurs: where each starts, and then the count.
KERNEL find_key_starts(global const KEY* restrict keys, uint count, global uint* restrict starts) {
  FOR_ITEMS(k, (int)min(count - BLOCK * SORT_BLOCK, (uint)SORT_BLOCK)) {
    const uint i = BLOCK * SORT_BLOCK + k;
    if (i == 0 || keys[i] != keys[i - 1]) starts[keys[i] - 1] = i;
    if (i + 1 == count) starts[keys[i]] = count;
  }
}
