// Integer arithmetic for expressions whose values no type of OpenCL holds.

// A sign and a size, which saturates at 2^64 - 1: beyond every pixel type, on either side.
typedef struct {
  ulong size;
  int negative;
} exact_integer;

INLINE exact_integer exact_of(ulong size, int negative) {
  const exact_integer value = {size, negative};
  return value;
}
#define EXACT(x) exact_of((x) < 0 ? 0 - (ulong)(x) : (ulong)(x), (x) < 0)

INLINE exact_integer exact_sum(exact_integer a, exact_integer b) {
  if (a.negative == b.negative) return exact_of(a.size + min(b.size, ~a.size), a.negative);
  return a.size > b.size ? exact_of(a.size - b.size, a.negative)
                         : exact_of(b.size - a.size, b.negative);
}

INLINE exact_integer exact_difference(exact_integer a, exact_integer b) {
  return exact_sum(a, exact_of(b.size, !b.negative));
}

INLINE exact_integer exact_product(exact_integer a, exact_integer b) {
  return exact_of(mul_hi(a.size, b.size) != 0 ? ULONG_MAX : a.size * b.size,
                  a.negative != b.negative);
}

INLINE exact_integer exact_square(exact_integer a) { return exact_product(a, a); }

INLINE exact_integer exact_size(exact_integer a) { return exact_of(a.size, 0); }

INLINE exact_integer exact_remainder(exact_integer a, exact_integer b) {
  return exact_of(b.size == 0 ? 0 : a.size % b.size, a.negative);
}

INLINE ulong exact_to_ulong(exact_integer a) { return a.negative ? 0 : a.size; }

INLINE long exact_to_long(exact_integer a) {
  return a.negative ? (long)(0 - min(a.size, (ulong)LONG_MAX + 1))
                    : (long)min(a.size, (ulong)LONG_MAX);
}

// Adds a scalar of any size. That, rounded to nearest with halves down, is high * 2^64 + low;
// `halfway` is 1 if it was such a half, and the sum then rounds to even.
INLINE exact_integer exact_offset(ulong value, int negative, ulong low, int high, uint halfway) {
  const ulong sum = low + value;
  const ulong even = sum + (sum & halfway);
  high += (sum < low) + (even < sum) - negative;
  if (high >= 0) return exact_of(high > 0 ? ULONG_MAX : even, 0);
  return exact_of(high < -1 || even == 0 ? ULONG_MAX : 0 - even, 1);
}
