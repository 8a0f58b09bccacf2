// Samples src at an affine function of each pixel of dst, after taps.cl. The host defines SKEWED,
// and a work-group's box: COLUMNS, ROWS, PLANES.
//
// Positions are 64-bit fixed point with `bits` bits of fraction, and count from the first pixel's
// centre. They are as fine at the far end of a long axis as at its start, on every device.

INLINE REAL fraction_of(long position, int bits) {
  const ulong fraction = (ulong)position << (64 - bits);
#if REAL_BYTES == 8
  return (REAL)fraction * 0x1p-64;
#else
  return (REAL)(uint)(fraction >> 32) * 0x1p-32f;
#endif
}

INLINE taps taps_at(long position, int bits, int extent, bool exact) {
  return taps_around(position >> bits, fraction_of(position, bits), extent, exact);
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
  return sample_taps(src, size, taps_at(at.x, bits, size.x, exact.x),
                     taps_at(at.y, bits, size.y, exact.y), taps_at(at.z, bits, size.z, exact.z),
                     fill);
}
#endif

#if TAPS == 2 && !SKEWED && BORDER != BORDER_CONSTANT && !CUTS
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
