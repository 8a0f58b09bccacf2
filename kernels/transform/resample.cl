// Samples src at an affine function of each pixel of dst. The host defines the types SRC, DST and
// REAL; TAPS (1, 2 or 4 along each axis); SKEWED; and a work-group's box: COLUMNS, ROWS, PLANES.
// ROUNDS says that even a single tap is a computed value, and HAS_FILL that a constant border is not 0.
//
// Positions are 64-bit fixed point with `bits` bits of fraction, and count from the first pixel's
// centre. They are as fine at the far end of a long axis as at its start, on every device.

#if REAL_BYTES == 8
#define POLE (-0.26794919243112270647)  // sqrt(3) - 2
#else
#define POLE (-0.26794919243f)
#endif
#define SPLINE_TAIL 14  // pixels beyond the edge at which a cubic spline counts as 0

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

INLINE REAL fraction_of(long position, int bits) {
  const ulong fraction = (ulong)position << (64 - bits);
#if REAL_BYTES == 8
  return (REAL)fraction * 0x1p-64;
#else
  return (REAL)(uint)(fraction >> 32) * 0x1p-32f;
#endif
}

// On an `exact` axis every position is a pixel's centre, and src holds pixels, not coefficients.
INLINE taps taps_at(long position, int bits, int extent, bool exact) {
  #if BORDER == BORDER_CONSTANT || BORDER == BORDER_NEAREST
  const int below = (int)clamp(position >> bits, -64L, (long)extent + 64);
#else
  const int below = (int)(position >> bits);
#endif
  const REAL t = fraction_of(position, bits);
  taps along;
#if TAPS == 1
  along.weight[0] = 1;
#elif TAPS == 2
  along.weight[0] = 1 - t;
  along.weight[1] = t;
#else
  const REAL u = 1 - t;
  along.weight[0] = exact ? 0 : u * u * u / 6;
  along.weight[1] = exact ? 1 : (t * t * (t - 2) * 3 + 4) / 6;
  along.weight[2] = exact ? 0 : (u * u * (u - 2) * 3 + 4) / 6;
  along.weight[3] = exact ? 0 : t * t * t / 6;
#endif
  along.outside = 0;
  along.any = BORDER != BORDER_CONSTANT;
  UNROLL for (int k = 0; k < TAPS; ++k) {
    const int at = below + k - (TAPS == 4);
    along.at[k] = border_index(at, extent);
    if (BORDER != BORDER_CONSTANT) continue;
    const int beyond = (int)abs(at - along.at[k]);
    if (TAPS == 4 && !exact && beyond < SPLINE_TAIL) {
      // Over zeros, each coefficient of the spline is the one before it times the pole.
      for (int i = 0; i < beyond; ++i) along.weight[k] *= POLE;
    } else if (beyond > 0) {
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
  if (!HAS_FILL || TAPS == 1) return value;
  return TAPS == 4 ? value + fill : inside == 1 ? value : value + (1 - inside) * fill;
}

#if SKEWED
INLINE bool between_pixels(long position, int bits, int extent) {
  return position >= 0 && (position >> bits) < extent - 1;
}

// The planes of src lie obliquely, so the nearest point of each is `lean` further along x or y for
// each plane of distance. A position that lacks one of its four neighbours gives the fill.
INLINE sample sample_volume(global const SRC* src, int4 size, long4 at, int bits, int4 exact,
                            float2 lean, sample fill) {
  if (!between_pixels(at.z, bits, size.z)) return FILL;
  const taps z = taps_at(at.z, bits, size.z, false);
  REAL sum = 0;
  UNROLL for (int k = 0; k < 2; ++k) {
    const long x = at.x + (long)(lean.x * (z.weight[1] - k));
    const long y = at.y + (long)(lean.y * (z.weight[1] - k));
    if (lean.x != 0 ? !between_pixels(x, bits, size.x) : !between_pixels(y, bits, size.y)) {
      return FILL;
    }
    if (z.weight[k] == 0) continue;
    sum += z.weight[k] * sample_plane(src + (long)z.at[k] * size.y * size.x, size.x,
                                      taps_at(x, bits, size.x, false),
                                      taps_at(y, bits, size.y, false));
  }
  return sum;
}
#else
INLINE sample sample_volume(global const SRC* src, int4 size, long4 at, int bits, int4 exact,
                            float2 lean, sample fill) {
  const taps x = taps_at(at.x, bits, size.x, exact.x);
  const taps y = taps_at(at.y, bits, size.y, exact.y);
  const taps z = taps_at(at.z, bits, size.z, exact.z);
  if (!x.any || !y.any || !z.any) return FILL;
  const long area = (long)size.y * size.x;
#if TAPS == 1
  return sample_plane(src + z.at[0] * area, size.x, x, y);
#else
  blend all = NO_BLEND;
  UNROLL for (int k = 0; k < TAPS; ++k) {
    if (z.weight[k] == 0) continue;
    add_to(&all, z.weight[k], sample_plane(src + z.at[k] * area, size.x, x, y));
  }
  return with_fill(value_of(all), (1 - x.outside) * (1 - y.outside) * (1 - z.outside), fill);
#endif
}
#endif

#if TAPS == 2 && !SKEWED && BORDER != BORDER_CONSTANT
#define HAS_COLUMNS 1
// As sample_volume(), for results that lie above one another in src. They share their taps along x
// and y, and where z is stretched their samples of the planes.
INLINE void sample_column(global const SRC* src, int4 size, long4 at, long step, int bits, int4 exact,
                          global DST* out, long out_step, int count) {
  const taps x = taps_at(at.x, bits, size.x, exact.x);
  const taps y = taps_at(at.y, bits, size.y, exact.y);
#define SAMPLE(z)                                                                \
  (exact.x && exact.y ? (REAL)src[((long)(z) * size.y + y.at[0]) * size.x + x.at[0]] \
                      : sample_plane(src + (long)(z) * size.y * size.x, size.x, x, y))
  int held[2] = {-1, -1};
  REAL values[2] = {0, 0};
  for (int k = 0; k < count; ++k, at.z += step, out += out_step) {
    const taps z = taps_at(at.z, bits, size.z, exact.z);
    if (z.at[0] != held[0]) values[0] = z.at[0] == held[1] ? values[1] : SAMPLE(z.at[0]);
    if (z.at[1] != held[1]) values[1] = SAMPLE(z.at[1]);
    blend all = NO_BLEND;
    UNROLL for (int i = 0; i < 2; ++i) {
      held[i] = z.at[i];
      if (z.weight[i] != 0) add_to(&all, z.weight[i], values[i]);
    }
    const REAL value = value_of(all);
    *out = STORED(value);
  }
}
#endif

// The position of (x, y, z) is origin + x * per_x + y * per_y + z * per_z. `planar` says that a
// step along z is exactly one plane in src too, so that planes share their taps. A `flat` array has
// too few rows for a box, and a work-group takes all its pixels from one.
KERNEL resample(global const SRC* restrict src, global DST* restrict dst, int4 from, int4 size,
                long4 origin, long4 per_x, long4 per_y, long4 per_z, int bits, int4 exact,
                float2 lean, int planar, int flat, sample fill) {
  const int columns = flat ? COLUMNS * ROWS : COLUMNS;
  const int rows = flat ? 1 : ROWS;
  const uint across = (uint)(size.x - 1) / columns + 1;
  const uint down = (uint)(size.y - 1) / rows + 1;
  const uint block = BLOCK;
  const int left = block % across * columns;
  const int top = block / across % down * rows;
  const int front = block / across / down * PLANES;
  const int planes = min(PLANES, size.z - front);
  const long src_area = (long)from.y * from.x;
  const long dst_area = (long)size.y * size.x;

  FOR_ITEMS(i, COLUMNS * ROWS) {
#if FOR_CPU
    const int x = left + (flat ? i : i % COLUMNS);
    const int y = top + (flat ? 0 : i / COLUMNS);
#else
    // 32 neighbouring items take 8 by 4 pixels, which lie on few rows of src at any angle.
    const int x = left + (flat ? i : (i & 7) + (i >> 2 & 24));
    const int y = top + (flat ? 0 : (i >> 3 & 3) + (i >> 7 << 2));
#endif
    if (x >= size.x || y >= size.y) continue;
    global DST* out = dst + front * dst_area + (long)y * size.x + x;
    long4 at = origin + (long)x * per_x + (long)y * per_y + (long)front * per_z;
    const long first_plane = at.z >> bits;
    if (!SKEWED && planar && planes == PLANES && first_plane >= 0 &&
        first_plane + PLANES <= from.z) {
      const taps along_x = taps_at(at.x, bits, from.x, exact.x);
      const taps along_y = taps_at(at.y, bits, from.y, exact.y);
      sample values[PLANES];
      UNROLL for (int k = 0; k < PLANES; ++k) values[k] = FILL;
      if (along_x.any && along_y.any) {
        UNROLL for (int k = 0; k < PLANES; ++k) {
          values[k] = with_fill(
              sample_plane(src + (first_plane + k) * src_area, from.x, along_x, along_y),
              (1 - along_x.outside) * (1 - along_y.outside), fill);
        }
      }
      UNROLL for (int k = 0; k < PLANES; ++k) out[k * dst_area] = STORED(values[k]);
#ifdef HAS_COLUMNS
    } else if (per_z.x == 0 && per_z.y == 0) {
      sample_column(src, from, at, per_z.z, bits, exact, out, dst_area, planes);
#endif
    } else {
      _Pragma("unroll 1") for (int k = 0; k < planes; ++k, at += per_z) {
        const sample value = sample_volume(src, from, at, bits, exact, lean, fill);
        out[k * dst_area] = STORED(value);
      }
    }
  }
}

#if TAPS == 4
// The coefficients of the cubic spline through the pixels of each line and its border, or zeros: a
// convolution with sqrt(3) * POLE^|k|. The lines have `extent` pixels, `stride` apart, and in dst
// a `margin` more at each end.
KERNEL spline_coefficients(global const REAL* restrict src, global REAL* restrict dst, long count,
                           long stride, int extent, int margin) {
  const uint length = extent + 2 * margin;
  FOR_ITEMS(item, COLUMNS * ROWS) {
    const long i = (long)BLOCK * (COLUMNS * ROWS) + item;
    if (i >= count) break;
    const long step = count <= UINT_MAX ? (uint)i / (uint)stride : i / stride;
    const long line = count <= UINT_MAX ? (uint)step / length : step / length;
    const int at = (int)(step - line * length) - margin;
    global const REAL* pixels = src + i + (line * extent - step) * stride;
#define PIXEL(index)                                          \
  (BORDER == BORDER_CONSTANT && (uint)(index) >= (uint)extent \
       ? 0                                                    \
       : pixels[border_index(index, extent) * stride])
    REAL sum = 0;
    UNROLL for (int k = REAL_BYTES == 8 ? 28 : 14; k > 0; --k) {
      sum = (sum + PIXEL(at - k) + PIXEL(at + k)) * POLE;
    }
    dst[i] = (sum + PIXEL(at)) * (POLE + 2);
  }
}
#endif
