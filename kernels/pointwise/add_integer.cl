// Adds a scalar to integers exactly. The scalar, rounded to nearest with halves down, is
// high * 2^64 + low; `halfway` is 1 if it was such a half, and the sum then rounds to even.

#define PARAMETERS , ulong low, int high, uint halfway
#define APPLY(value) add_exactly(value, low, high, halfway)

INLINE DST add_exactly(SRC value, ulong low, int high, uint halfway) {
  const ulong sum = low + (ulong)value;
  const ulong even = sum + (sum & halfway);
  high += (sum < low) + (even < sum) - (SRC_IS_SIGNED && value < 0);
  if (high >= 0) return TRUNCATE_TO(DST, high > 0 ? ULONG_MAX : even);
  return TRUNCATE_TO(DST, high < -1 || (long)even >= 0 ? LONG_MIN : (long)even);
}
