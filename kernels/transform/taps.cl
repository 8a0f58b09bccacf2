// The value of an image between its pixels. The host defines the types SRC, DST and REAL, and the
// ORDER of the spline, from 0 to 5. ROUNDS says that even a single tap is a computed value, and
// HAS_FILL that a constant border is not 0. A spline's coefficients go on past a constant border
// for TAIL pixels, falling by POLE.
//
// An image that ends at its outermost centres has a mirror for its BORDER, and beyond those it has
// the fill if it CUTS, or else REPEATS.

#define TAPS (ORDER + 1)  // along each axis
#define IS_SPLINE (ORDER > 1)
// Whether all positions far beyond an edge have one value.
#define SETTLES (BORDER == BORDER_CONSTANT || BORDER == BORDER_NEAREST || CUTS)

// One tap keeps all its bits until it is converted, and the fill is then a value of the result.
#if TAPS == 1
typedef DST sample;
#define STORED(value) (value)
#else
typedef REAL sample;
#define STORED(value) ROUND_TO(DST, value)
#endif
#if ROUNDS
#define SELECTED(pixel) ROUND_TO(DST, pixel)
#else
#define SELECTED(pixel) TRUNCATE_TO(DST, pixel)
#endif
#define FILL (HAS_FILL ? fill : (sample)0)
// Linear weights sum to 1 only to rounding. A flat image stays flat if their sum is held in range.
#define HOLDS_RANGE (TAPS == 2 && BORDER != BORDER_CONSTANT)

typedef struct {
  int at[TAPS];  // always inside; what lies outside is in the weight
  REAL weight[TAPS];
  REAL outside;  // the weight of the fill
  bool any;
} taps;


INLINE void weigh(REAL* weight, REAL t) {
#if ORDER == 1
  weight[0] = 1 - t;
  weight[1] = t;
#elif ORDER == 3
  const REAL u = 1 - t;
  weight[0] = u * u * u / 6;
  weight[1] = (t * t * (t - 2) * 3 + 4) / 6;
  weight[2] = (u * u * (u - 2) * 3 + 4) / 6;
  weight[3] = t * t * t / 6;
#else
  // Each B-spline follows from that of the order below. Their divisors make a factorial.
  weight[0] = (REAL)1 / (ORDER == 0 ? 1 : ORDER == 2 ? 2 : ORDER == 4 ? 24 : 120);
  UNROLL for (int order = 1; order <= ORDER; ++order) {
    weight[order] = t * weight[order - 1];
    UNROLL for (int k = ORDER - 1; k > 0; --k) {
      if (k < order) weight[k] = (t + (order - k)) * weight[k - 1] + (k + 1 - t) * weight[k];
    }
    weight[0] *= 1 - t;
  }
#endif
}

// For the position `whole` + `t`, to which an even order has added a half. On an `exact` axis every
// position is a pixel's centre, with nothing added, and src holds pixels, not coefficients.
INLINE taps taps_around(long whole, REAL t, int extent, bool exact) {
  int below = (int)(SETTLES ? clamp(whole, -64L, (long)extent + 64) : whole);
  taps along;
  along.outside = 0;
  along.any = BORDER != BORDER_CONSTANT;
#if CUTS || REPEATS
  const REAL slack = 1e-6f;  // a position on the last centre is inside, despite rounding errors
  const REAL past = ORDER % 2 == 0 && !exact ? t - 0.5f : t;
  if (below + past < -slack || (long)below - (extent - 1) + past > slack) {
    const int period = max(extent - 1, 1);
    const int phase = (below - (past < 0)) % period;
    if (REPEATS) below = phase + (phase < 0 ? period : 0) + (past < 0);
    along.any = REPEATS;
  }
#endif
  weigh(along.weight, t);
  UNROLL for (int k = 0; k < TAPS; ++k) {
    if (IS_SPLINE && exact) along.weight[k] = k == ORDER / 2;
    const int at = below + k - ORDER / 2;
    along.at[k] = border_index(at, extent);
    if (BORDER != BORDER_CONSTANT) continue;
    const int beyond = (int)abs(at - along.at[k]);
#if TAIL > 0
    if (!exact && beyond < TAIL) {
      // Over zeros, each coefficient of the spline is the one before it times the pole.
      for (int i = 0; i < beyond; ++i) along.weight[k] *= POLE;
    } else
#endif
    if (beyond > 0) {
      along.outside += along.weight[k];
      along.weight[k] = 0;
    }
    along.any |= along.weight[k] != 0;
  }
  return along;
}

typedef struct {
  REAL sum;
  REAL least;
  REAL greatest;
} blend;

#define NO_BLEND {0, INFINITY, -INFINITY}

// A value of no weight is ignored, even if it is infinite or NaN.
INLINE void add_to(blend* all, REAL weight, REAL value) {
  all->sum += weight * (weight != 0 ? value : 0);
  all->least = fmin(all->least, value);
  all->greatest = fmax(all->greatest, value);
}

INLINE REAL value_of(blend all) {
  if (!HOLDS_RANGE) return all.sum;
  return all.sum < all.least ? all.least : all.sum > all.greatest ? all.greatest : all.sum;
}

INLINE sample sample_plane(global const SRC* plane, int width, taps x, taps y) {
#if TAPS == 1
  const SRC pixel = plane[(long)y.at[0] * width + x.at[0]];
  return SELECTED(pixel);
#else
  blend all = NO_BLEND;
  UNROLL for (int j = 0; j < TAPS; ++j) {
    UNROLL for (int i = 0; i < TAPS; ++i) {
      add_to(&all, y.weight[j] * x.weight[i], (REAL)plane[(long)y.at[j] * width + x.at[i]]);
    }
  }
  return value_of(all);
#endif
}

// Adds the fill to a sample of which the share `inside` was pixels. A spline lacks it everywhere.
INLINE sample with_fill(sample value, REAL inside, sample fill) {
  if (!HAS_FILL || TAPS == 1 || BORDER != BORDER_CONSTANT) return value;
  return IS_SPLINE ? value + fill : inside == 1 ? value : value + (1 - inside) * fill;
}

INLINE sample sample_taps(global const SRC* src, int4 size, taps x, taps y, taps z, sample fill) {
  if (!x.any || !y.any || !z.any) return FILL;
  const long area = (long)size.y * size.x;
#if TAPS == 1
  return sample_plane(src + z.at[0] * area, size.x, x, y);
#else
  blend all = NO_BLEND;
#if ORDER > 3  // so many taps would take the compiler seconds
  ROLLED
#else
  UNROLL
#endif
  for (int k = 0; k < TAPS; ++k) {
    if (z.weight[k] == 0) continue;
    add_to(&all, z.weight[k], sample_plane(src + z.at[k] * area, size.x, x, y));
  }
  return with_fill(value_of(all), (1 - x.outside) * (1 - y.outside) * (1 - z.outside), fill);
#endif
}
