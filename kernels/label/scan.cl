// Prefix sums in two levels: within blocks of SCAN_BLOCK, and then over the blocks' totals. Sums
// saturate, so that the host can tell an overflow.

#define SCAN_SHARE (SCAN_BLOCK / GROUP)  // neighbouring entries for each item

// The sum of `value` over the earlier items of the work-group.
INLINE uint sum_before(uint value, local uint* scratch) {
  scratch[ITEM] = value;
  SYNC_GROUP();
  ROLLED for (int reach = 1; reach < GROUP; reach *= 2) {
    if (ITEM >= reach) value = add_sat(value, scratch[ITEM - reach]);
    SYNC_GROUP();
    scratch[ITEM] = value;
    SYNC_GROUP();
  }
  return ITEM > 0 ? scratch[ITEM - 1] : 0;
}

// Replaces each of `blocks` totals by the sum of those before it, and appends the sum of all.
INLINE void scan_in_place(global uint* totals, uint blocks, local uint* scratch) {
  const uint share = blocks / GROUP + 1;
  const uint begin = min(blocks, ITEM * share);
  const uint end = min(blocks, begin + share);
  uint sum = 0;
  _Pragma("unroll 8") for (uint i = begin; i < end; ++i) sum = add_sat(sum, totals[i]);
  sum = sum_before(sum, scratch);
  _Pragma("unroll 8") for (uint i = begin; i < end; ++i) {
    const uint total = totals[i];
    totals[i] = sum;
    sum = add_sat(sum, total);
  }
  if (ITEM == GROUP - 1) totals[blocks] = sum;
}

#ifndef WITHOUT_SCAN_TOTALS
KERNEL scan_totals(global uint* totals, uint blocks) {
  local uint scratch[GROUP];
  scan_in_place(totals, blocks, scratch);
}
#endif
