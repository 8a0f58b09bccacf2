// The prefix sums of an expression, around scan_totals.

#define PADDED(i) ((i) + (i) / 32)  // spreads the items' shares over the banks of local memory

INLINE int values_in_block(ulong count) {
  return (int)min(count - (ulong)BLOCK * SCAN_BLOCK, (ulong)SCAN_BLOCK);
}

KERNEL total_blocks(global uint* totals, ulong count EXPR_PARAMETERS) {
  local uint scratch[GROUP];
  const ulong first = (ulong)BLOCK * SCAN_BLOCK;
  const int length = values_in_block(count);
  uint sum = 0;
  UNROLL_ON_GPU for (int k = 0; k < SCAN_SHARE; ++k) {
    const int i = k * GROUP + ITEM;
    if (i < length) sum = add_sat(sum, (uint)EXPR_AT(first + i));
  }
  const uint before = sum_before(sum, scratch);
  if (ITEM == GROUP - 1) totals[BLOCK] = add_sat(before, sum);
}

// Writes the sum before each value and then the total; or if `numbering`, the sum up to each value
// that is not 0, and 0 for the others; or if that is 2, the 64-bit place of each such value.
KERNEL scan_blocks(global const uint* totals, global uint* dst, ulong count,
                   int numbering EXPR_PARAMETERS) {
  local uint values[PADDED(SCAN_BLOCK)];
  local uint scratch[GROUP];
  const ulong first = (ulong)BLOCK * SCAN_BLOCK;
  const int length = values_in_block(count);
  UNROLL_ON_GPU for (int k = 0; k < SCAN_SHARE; ++k) {
    const int i = k * GROUP + ITEM;
    values[PADDED(i)] = i < length ? EXPR_AT(first + i) : 0;
  }
  SYNC_GROUP();

  uint sum = 0;
  for (int k = 0; k < SCAN_SHARE; ++k) sum = add_sat(sum, values[PADDED(ITEM * SCAN_SHARE + k)]);
  sum = add_sat(totals[BLOCK], sum_before(sum, scratch));
  for (int k = 0; k < SCAN_SHARE; ++k) {
    local uint* const value = values + PADDED(ITEM * SCAN_SHARE + k);
    const uint next = add_sat(sum, *value);
    *value = !numbering ? sum : *value != 0 ? next : 0;
    sum = next;
  }
  SYNC_GROUP();

  FOR_ITEMS(i, length) {
    const uint value = values[PADDED(i)];
    if (numbering < 2) dst[first + i] = value;
    if (numbering == 2 && value != 0) ((global ulong*)dst)[value - 1] = first + i;
  }
  if (!numbering && ITEM == GROUP - 1 && first + length == count) dst[count] = sum;
}
