// Samples src at positions that an array gives, after taps.cl. The host defines their type GIVEN,
// the RANK of src, and a work-group's box: COLUMNS by ROWS, EACH times over.

// The taps for the position `base` + `given`, which may be anything.
INLINE taps taps_for(GIVEN given, int base, int extent) {
#if GIVEN_IS_REAL
  const GIVEN held = fmin(fmax(given, (GIVEN)-0x1p62f), (GIVEN)0x1p62f);
  const GIVEN floored = floor(held);
  GIVEN t = held - floored;
  long whole = (long)floored + base;
#else
  REAL t = 0;
  long whole = clamp(convert_long_sat(given), -(1L << 62), 1L << 62) + base;
#endif
  if (ORDER % 2 == 0) {
    whole += t >= 0.5f;
    t += t >= 0.5f ? -0.5f : 0.5f;
  }
#if !SETTLES
  if (abs(whole) > INT_MAX - TAPS) {
    const long shortened = (long)extent - (BORDER == BORDER_MIRROR);
    const long period = max(BORDER == BORDER_WRAP || REPEATS ? shortened : 2 * shortened, 1L);
    whole %= period;
    whole += whole > period / 2 ? -period : whole < -period / 2 ? period : 0;
  }
#endif
  return taps_around(whole, (REAL)t, extent, false);
}

// `positions` has RANK arrays of the shape of dst, the slowest axis first. They count from each
// pixel's own place if they are `relative`; one that is not finite gives `missing`. A `margin` lies
// around the image in src. A `flat` array has too few rows for a box, so a work-group keeps to one.
KERNEL warp(global const SRC* restrict src, global const GIVEN* restrict positions,
            global DST* restrict dst, int4 from, int4 size, int margin, int relative, int flat,
            sample fill, DST missing) {
  const uint columns = flat ? COLUMNS * ROWS * EACH : COLUMNS;
  const uint rows = flat ? 1 : ROWS * EACH;
  const uint across = (uint)(size.x - 1) / columns + 1;
  const uint down = (uint)(size.y - 1) / rows + 1;
  const uint block = BLOCK;
  const uint left = block % across * columns;
  const uint top = block / across % down * rows;
  const int z = block / across / down;
  const long count = (long)size.z * size.y * size.x;

  FOR_ITEMS(i, COLUMNS * ROWS) {
    // An item loads all its positions first, so that it waits for them only once.
    uint x[EACH];
    uint y[EACH];
    long index[EACH];
    GIVEN given[EACH][RANK];
    UNROLL for (int k = 0; k < EACH; ++k) {
      const uint place = i + k * COLUMNS * ROWS;
      x[k] = left + (flat ? place : place % COLUMNS);
      y[k] = top + (flat ? 0 : place / COLUMNS);
      index[k] = x[k] < size.x && y[k] < size.y ? ((long)z * size.y + y[k]) * size.x + x[k] : -1;
      UNROLL for (int axis = 0; axis < RANK; ++axis) {
        given[k][axis] = positions[(RANK - 1 - axis) * count + max(index[k], 0L)];
      }
    }
    UNROLL for (int k = 0; k < EACH; ++k) {
      if (index[k] < 0) continue;
      bool is_finite = true;
#if GIVEN_IS_REAL
      UNROLL for (int axis = 0; axis < RANK; ++axis) is_finite &= isfinite(given[k][axis]) != 0;
#endif
      const taps along_x = taps_for(given[k][0], relative * x[k] + margin, from.x);
#if RANK == 1
      const taps along_y = taps_around(0, 0, 1, true);
#else
      const taps along_y = taps_for(given[k][1], relative * y[k] + margin, from.y);
#endif
#if RANK == 3
      const taps along_z = taps_for(given[k][2], relative * z + margin, from.z);
      const sample value = sample_taps(src, from, along_x, along_y, along_z, fill);
#else
      const sample value = along_x.any && along_y.any
                               ? with_fill(sample_plane(src, from.x, along_x, along_y),
                                           (1 - along_x.outside) * (1 - along_y.outside), fill)
                               : FILL;
#endif
      dst[index[k]] = is_finite ? STORED(value) : missing;
    }
  }
}
