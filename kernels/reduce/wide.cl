// Real numbers in which long sums stay accurate: double, or without it the sum of two floats.

#if USES_DOUBLE

typedef double wide;
#define WIDE_OF(value) ((double)(value))
#define WIDE_OF_WHOLE(value) ((double)(value))
#define WIDE_VALUE(a) (a)
#define wide_sum(a, b) ((a) + (b))
#define wide_product(a, b) ((a) * (b))
#define wide_quotient(a, b) ((a) / (b))

#else

typedef float2 wide;
#define WIDE_VALUE(a) ((a).x)

// `error` means nothing once `rounded` is not finite.
INLINE wide wide_pair(float rounded, float error) {
  const float high = rounded + error;
  return isfinite(high) ? (float2)(high, error - (high - rounded)) : (float2)(rounded, 0);
}

INLINE wide wide_sum(wide a, wide b) {
  const float sum = a.x + b.x;
  const float b_part = sum - a.x;
  return wide_pair(sum, ((a.x - (sum - b_part)) + (b.x - b_part)) + (a.y + b.y));
}

INLINE wide wide_product(wide a, wide b) {
  const float product = a.x * b.x;
  return wide_pair(product, fma(a.x, b.x, -product) + (a.x * b.y + a.y * b.x));
}

INLINE wide wide_quotient(wide a, wide b) {
  const float estimate = a.x / b.x;
  return wide_pair(estimate, wide_sum(a, -wide_product(b, (float2)(estimate, 0))).x / b.x);
}

INLINE wide WIDE_OF_WHOLE(ulong value) {
  return wide_sum(wide_pair((float)(value >> 40) * 0x1p40f, (float)(value & 0xffff000000UL)),
                  (float2)((float)(value & 0xffffff), 0));
}

#if EXPR_IS_REAL || EXPR_BYTES <= 2
#define WIDE_OF(value) ((float2)((float)(value), 0))
#else
#define WIDE_OF(value) ((value) < 0 ? -WIDE_OF_WHOLE(abs(value)) : WIDE_OF_WHOLE(value))
#endif

#endif

#define WIDE_ZERO ((wide)(0))
