// The variance between two classes of otsu_plan.cl, to 48 bits and in integers, since a device may
// lack double precision.

// digits * 2^exponent
typedef struct {
  ulong digits;
  int exponent;
} long_real;

// Of a number of 128 bits that is not 0. The first digit is 1.
INLINE long_real long_real_of(ulong high, ulong low, int exponent) {
  const int zeros = clz(high != 0 ? high : low);
  const long_real found = {high != 0 ? high << zeros | low >> 1 >> (63 - zeros) : low << zeros,
                           exponent + (high != 0 ? 64 : 0) - zeros};
  return found;
}

INLINE long_real product_of(long_real a, long_real b) {
  return long_real_of(mul_hi(a.digits, b.digits), a.digits * b.digits, a.exponent + b.exponent);
}

// A division gives 30 bits, and a step of Newton's method as many more.
INLINE long_real inverse_of(long_real a) {
  const ulong rough = ULONG_MAX / ((a.digits >> 32) + 1) << 31;
  const ulong shortfall = (ULONG_MAX >> 1) - mul_hi(a.digits, rough);
  return long_real_of(0, rough + mul_hi(rough, shortfall << 1), -127 - a.exponent);
}

// Adding this to a score multiplies its variance by at most 1 + `part`, and by about half as much
// more at least.
#define SCORE_STEPS(part) ((ulong)((part) * 0x1p48f))

// A number in the order of n0 * n1 * (mean1 - mean0)^2, or 0 if the upper mean is not the greater.
// scikit-image rounds n0 * n1 to float, which decides near ties.
OUTLINE ulong score_of(ulong lower_count, ulong lower_sum, ulong upper_count, ulong upper_sum,
               bool rounds_sizes) {
  const ulong2 plus = (ulong2)(lower_count * upper_sum, mul_hi(lower_count, upper_sum));
  const ulong2 minus = (ulong2)(upper_count * lower_sum, mul_hi(upper_count, lower_sum));
  if (plus.y < minus.y || (plus.y == minus.y && plus.x <= minus.x)) return 0;
  const long_real spread = long_real_of(plus.y - minus.y - (plus.x < minus.x), plus.x - minus.x, 0);
  long_real sizes = long_real_of(mul_hi(lower_count, upper_count), lower_count * upper_count, 0);
  const long_real gap = product_of(spread, inverse_of(sizes));
  if (rounds_sizes) {
    const ulong halved = sizes.digits >> 1;
    sizes = long_real_of(0, (halved + (1UL << 38) - 1 + (halved >> 39 & 1)) >> 39, sizes.exponent + 40);
  }
  const long_real variance = product_of(sizes, product_of(gap, gap));
  return ((ulong)(variance.exponent + 512) << 48) + (((variance.digits >> 14) + 1) >> 1);
}
