// Two sums over an image that stay on the device between the steps of an iteration. Follows
// stencil.cl. Each work-group leaves its part, and a single group then adds those up.

typedef JOIN(WORK, 2) totals;

#define FOR_AXES(axis) UNROLL for (int axis = 0; axis < RANK; ++axis)

// Nothing flows to or from a pixel that is NaN or infinite.
INLINE WORK finite_or_0(WORK value) { return fabs(value) < INFINITY ? value : 0; }

// Valid in the first item. `shares` has an entry for each item.
INLINE totals group_totals(totals own, local totals* shares) {
  shares[ITEM] = own;
  for (int count = GROUP / 2; count > 0; count /= 2) {
    SYNC_GROUP();
    if (ITEM < count) shares[ITEM] += shares[ITEM + count];
  }
  return shares[ITEM];
}

// With Kahan's compensation, since one item may add them all.
INLINE totals totals_of_parts(global const totals* parts, uint count, local totals* shares) {
  totals sum = 0, lost = 0;
  for (uint part = ITEM; part < count; part += GROUP) {
    const totals added = parts[part] - lost;
    const totals next = sum + added;
    lost = (next - sum) - added;
    sum = next;
  }
  return group_totals(sum, shares);
}
