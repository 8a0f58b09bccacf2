// What reduce.cl computes of each line of EXPR values. Every STATISTIC defines:
//
//   state                             what is known of some of the line's values, in 32 bytes
//   started(first)                    the state of none yet, given the line's first value
//   taken(state, value, place)        with one more value; places only ever increase
//   merged(state, state)              of two sets of values
//   finish(state, length, ddof, dst)  writes RESULTS values of type DST

#define IS_MINIMUM (STATISTIC == 0)
#define IS_MAXIMUM (STATISTIC == 1)
#define IS_MINIMUM_POSITION (STATISTIC == 2)
#define IS_MAXIMUM_POSITION (STATISTIC == 3)
#define IS_RANGE (STATISTIC == 4)
#define IS_SUM (STATISTIC == 5)
#define IS_MEAN (STATISTIC == 6)
#define IS_DEVIATION (STATISTIC == 8)
#define IS_PRODUCT (STATISTIC == 9)
#define IS_SKIPPED(value) (SKIPS_NAN && (value) != (value))
#define RESULTS (IS_RANGE ? 2 : 1)
#ifndef RESULT_SPACE
#define RESULT_SPACE global
#endif
#define FINISH INLINE void finish(state s, ulong length, ulong ddof, RESULT_SPACE DST* dst)

#if KEEPS_WIDE  // for the host to decode
#define FROM_WIDE(value) as_ulong(value)
#else
#define FROM_WIDE(value) ROUND_TO(DST, WIDE_VALUE(value))
#endif

// Whether `a` is the better extreme. Any number is better than NaN.
#if IS_MINIMUM || IS_MINIMUM_POSITION
#define BEATS(a, b) ((a) == (a) && !((a) >= (b)))
#else
#define BEATS(a, b) ((a) == (a) && !((a) <= (b)))
#endif

#if IS_MINIMUM || IS_MAXIMUM

typedef EXPR state;
INLINE state started(EXPR first) { return first; }
INLINE state merged(state a, state b) { return BEATS(b, a) ? b : a; }
INLINE state taken(state s, EXPR value, ulong place) { return merged(s, value); }
FINISH { *dst = TRUNCATE_TO(DST, s); }

#elif IS_MINIMUM_POSITION || IS_MAXIMUM_POSITION

typedef struct {
  EXPR value;
  uint place;
} state;
INLINE state started(EXPR first) {
  const state s = {first, 0};
  return s;
}
INLINE state taken(state s, EXPR value, ulong place) {
  const bool better = BEATS(value, s.value);
  s.value = better ? value : s.value;
  s.place = better ? (uint)place : s.place;
  return s;
}
INLINE state merged(state a, state b) {
  if (a.value == b.value) a.place = min(a.place, b.place);
  return taken(a, b.value, b.place);
}
FINISH { *dst = TRUNCATE_TO(DST, s.place); }

#elif IS_RANGE  // least > greatest if there is only NaN

typedef struct {
  EXPR least;
  EXPR greatest;
} state;
INLINE state started(EXPR first) {
#if EXPR_IS_REAL
  const state s = {INFINITY, -INFINITY};
#else
  const state s = {first, first};
#endif
  return s;
}
INLINE state merged(state a, state b) {
  a.least = b.least < a.least ? b.least : a.least;
  a.greatest = b.greatest > a.greatest ? b.greatest : a.greatest;
  return a;
}
INLINE state taken(state s, EXPR value, ulong place) {
  const state one = {value, value};
  return merged(s, one);
}
FINISH {
  dst[0] = s.least;
  dst[1] = s.greatest;
}

#elif IS_SUM && EXPR_IS_REAL

typedef wide state;
INLINE state started(EXPR first) { return WIDE_ZERO; }
INLINE state merged(state a, state b) { return wide_sum(a, b); }
INLINE state taken(state s, EXPR value, ulong place) {
  return wide_sum(s, WIDE_OF(IS_SKIPPED(value) ? 0 : value));
}
FINISH { *dst = FROM_WIDE(s); }

#elif IS_SUM && EXPR_BYTES <= 2

typedef long state;
INLINE state started(EXPR first) { return 0; }
INLINE state merged(state a, state b) { return a + b; }
INLINE state taken(state s, EXPR value, ulong place) { return s + value; }
FINISH { *dst = TRUNCATE_TO(DST, s); }

#elif IS_SUM  // in 128 bits, so that only the result saturates

typedef struct {
  ulong low;
  long high;
} state;
INLINE state started(EXPR first) {
  const state s = {0, 0};
  return s;
}
INLINE state merged(state a, state b) {
  a.low += b.low;
  a.high += b.high + (a.low < b.low);
  return a;
}
INLINE state taken(state s, EXPR value, ulong place) {
  const state one = {(ulong)value, value < 0 ? -1 : 0};
  return merged(s, one);
}
FINISH {
  const long low = (long)s.low;
  if (s.high == 0) {
    *dst = TRUNCATE_TO(DST, s.low);
  } else if (s.high == -1 && low < 0) {
    *dst = TRUNCATE_TO(DST, low);
  } else {
    *dst = TRUNCATE_TO(DST, (float)s.high * 0x1p64f + (float)s.low);
  }
}

#elif IS_PRODUCT && EXPR_IS_REAL

// The product is scaled * 2^exponent, so that only the result can overflow or vanish.
typedef struct {
  wide scaled;
  long exponent;
} state;
#if USES_DOUBLE
#define SCALE_BITS 400
#define SCALE 0x1p400
#else
#define SCALE_BITS 30
#define SCALE 0x1p30f
#endif
INLINE state started(EXPR first) {
  const state s = {WIDE_OF(1.0f), 0};
  return s;
}
INLINE state merged(state a, state b) {
  a.scaled = wide_product(a.scaled, b.scaled);
  a.exponent += b.exponent;
  if (fabs(WIDE_VALUE(a.scaled)) > SCALE) {
    a.scaled *= 1 / SCALE;
    a.exponent += SCALE_BITS;
  } else if (fabs(WIDE_VALUE(a.scaled)) < 1 / SCALE) {
    a.scaled *= SCALE;
    a.exponent -= SCALE_BITS;
  }
  return a;
}
INLINE state taken(state s, EXPR value, ulong place) {
  int exponent = 0;
  if (IS_SKIPPED(value)) value = 1;
#if EXPR_BYTES == 8 || !USES_DOUBLE  // the value itself may lie beyond SCALE
  if (fabs(value) > SCALE || fabs(value) < 1 / SCALE) value = frexp(value, &exponent);
#endif
  const state one = {WIDE_OF(value), exponent};
  return merged(s, one);
}
FINISH {
  if (s.exponent != 0) {
    s.scaled = WIDE_OF(ldexp(WIDE_VALUE(s.scaled), (int)clamp(s.exponent, -9999L, 9999L)));
  }
  *dst = FROM_WIDE(s.scaled);
}

#elif IS_PRODUCT

// A rough product tells whether the exact one has wrapped around. It is NaN only after a factor 0.
typedef struct {
  ulong wrapped;
  float rough;
} state;
INLINE state started(EXPR first) {
  const state s = {1, 1};
  return s;
}
INLINE state merged(state a, state b) {
  a.wrapped *= b.wrapped;
  a.rough *= b.rough;
  return a;
}
INLINE state taken(state s, EXPR value, ulong place) {
  const state one = {(ulong)value, (float)value};
  return merged(s, one);
}
FINISH {
  const ulong size = s.rough < 0 ? -s.wrapped : s.wrapped;
  if ((float)size < 0.75f * fabs(s.rough) || (s.rough < 0 && (long)s.wrapped >= 0)) {
    *dst = TRUNCATE_TO(DST, s.rough * (DST_IS_REAL ? 1 : 2));
  } else {
    *dst = s.rough < 0 ? TRUNCATE_TO(DST, (long)s.wrapped) : TRUNCATE_TO(DST, size);
  }
}

#else  // mean, variance or deviation

// Sums of differences from the line's first value: no offset cancels, and a flat line is exact.
typedef struct {
  wide sum;
  wide squares;
  EXPR origin;
#if SKIPS_NAN
  ulong skipped;
#endif
} state;
INLINE state started(EXPR first) {
  state s;
  s.sum = s.squares = WIDE_ZERO;
#if SKIPS_NAN
  s.skipped = 0;
#endif
#if EXPR_IS_REAL
  s.origin = isfinite(first) ? first : 0;
#else
  s.origin = first;
#endif
  return s;
}
INLINE state merged(state a, state b) {
  a.sum = wide_sum(a.sum, b.sum);
  if (!IS_MEAN) a.squares = wide_sum(a.squares, b.squares);
#if SKIPS_NAN
  a.skipped += b.skipped;
#endif
  return a;
}
INLINE state taken(state s, EXPR value, ulong place) {
  state one = s;
#if SKIPS_NAN
  one.skipped = IS_SKIPPED(value);
  if (one.skipped) value = s.origin;
#endif
#if EXPR_IS_REAL || EXPR_BYTES < 8
  one.sum = wide_sum(WIDE_OF(value), -WIDE_OF(s.origin));
#else
  one.sum = WIDE_OF_WHOLE((ulong)max(value, s.origin) - (ulong)min(value, s.origin));
  if (value < s.origin) one.sum = -one.sum;
#endif
  one.squares = wide_product(one.sum, one.sum);
  return merged(s, one);
}
FINISH {
#if SKIPS_NAN
  length -= s.skipped;
  if (length <= ddof) {
    *dst = FROM_WIDE(WIDE_OF(NAN));
    return;
  }
#endif
  const wide shift = wide_quotient(s.sum, WIDE_OF_WHOLE(length));
#if IS_MEAN
  const wide result = wide_sum(WIDE_OF(s.origin), shift);
#else
  wide result = wide_sum(s.squares, -wide_product(s.sum, shift));
  result = wide_quotient(result, WIDE_OF_WHOLE(length - ddof));
  if (WIDE_VALUE(result) < 0) result = WIDE_ZERO;
#endif
#if IS_DEVIATION
  *dst = ROUND_TO(DST, sqrt(WIDE_VALUE(result)));
#else
  *dst = FROM_WIDE(result);
#endif
}

#endif
