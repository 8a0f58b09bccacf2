// Template matching. The host defines the type REAL; CHUNK, the runs of a work-group; and that an
// item sums ROWS by LANES windows at once, in a group that is ACROSS items wide.
//
// All sums are of differences from a pixel of their own window. So an offset cancels exactly, a flat
// window has no variance, and no pixel outside a window can cost it a digit.

typedef struct {
  REAL mean;
  REAL squares;
} running_moments;

// Welford's update, by a part that has a variance of its own.
INLINE running_moments with_part(running_moments m, int count, REAL mean, REAL variance) {
  const REAL step = mean - m.mean;
  m.mean += step * ((REAL)1 / count);
  m.squares += variance + step * (mean - m.mean);
  return m;
}

#define WITH_PART(m, count, i)                                           \
  with_part(m, count, pixels[i] - pivot + (has_parts ? part_means[i] : 0), \
            has_parts ? part_variances[i] : 0)

// Widens the windows to `side` along one axis, at a cost that does not depend on it. Each of `side`
// neighbouring windows is a stretch that ends at one pivot, and another that starts after it.
// Means are kept less the first pixel of their window.
KERNEL slide_window_moments(global const REAL* restrict pixels,
                            global const REAL* restrict part_means,
                            global const REAL* restrict part_variances, int has_parts,
                            global REAL* restrict means, global REAL* restrict variances, int4 size,
                            int4 runs, int axis, long stride, int side, int places) {
  const REAL share = (REAL)1 / side;
  FOR_ITEMS(k, CHUNK) {
    const long run = (long)BLOCK * CHUNK + k;
    const long row = run / runs.x;
    int4 at = (int4)((int)(run - row * runs.x), (int)(row % runs.y), (int)(row / runs.y), 0);
    if (at.z >= runs.z) break;
    at *= (int4)(axis == 0 ? side : 1, axis == 1 ? side : 1, axis == 2 ? side : 1, 0);
    const int windows = min(side, places - (axis == 0 ? at.x : axis == 1 ? at.y : at.z));
    const long first = ((long)at.z * size.y + at.y) * size.x + at.x;
    const long last = first + (side - 1) * stride;
    const REAL pivot = pixels[last];

    running_moments before = {0, 0};
    for (int j = side - 1; j >= 0; --j) {
      const long i = first + j * stride;
      before = WITH_PART(before, side - j, i);
      if (j < windows) means[i] = before.mean, variances[i] = before.squares;
    }
    running_moments after = {0, 0};
    for (int j = 0; j < windows; ++j) {
      const long i = first + j * stride;
      if (j > 0) after = WITH_PART(after, j, last + j * stride);
      const REAL step = after.mean - means[i];
      const REAL moved = step * (j * share);
      means[i] += moved - (pixels[i] - pivot);
      variances[i] = (variances[i] + after.squares + step * moved * (side - j)) * share;
    }
  }
}

#if LANES == 1
typedef REAL lanes;
#define LOAD_LANES(from) (*(from))
#define STORE_LANES(value, to) (*(to) = (value))
#else
typedef JOIN(REAL, LANES) lanes;
#define LOAD_LANES(from) JOIN(vload, LANES)(0, from)
#define STORE_LANES(value, to) JOIN(vstore, LANES)(value, 0, to)
#endif
#define FOR_ROWS(j) UNROLL for (int j = 0; j < ROWS; ++j)

// The sum of the weights times each window. An item takes no more windows down than share a row,
// which has their pivot. tiles.w is the width of a tile. Lanes past the edge are read, and dropped.
KERNEL weigh_pattern_windows(global const REAL* restrict pixels,
                             global const REAL* restrict weights, global REAL* restrict products,
                             int4 size, int4 window, int4 tiles) {
  const int4 places = size - window + 1;
  const int height = min(ROWS, window.y);
  const uint band = BLOCK / tiles.x;
  const int left = BLOCK % tiles.x * tiles.w;
  const int y = (band % tiles.y * (GROUP / ACROSS) + ITEM / ACROSS) * height;
  const int z = band / tiles.y;
  if (y >= places.y) return;
  const int count = min(height, places.y - y);
  const int end = min(left + tiles.w, places.x);
  for (int x = left + ITEM % ACROSS * LANES; x < end; x += ACROSS * LANES) {
    const lanes pivot = LOAD_LANES(pixels + ((long)z * size.y + y + count - 1) * size.x + x);
    lanes totals[ROWS];
    FOR_ROWS(j) totals[j] = 0;
    for (int dz = 0; dz < window.z; ++dz) {
      for (int dy = 0; dy < window.y; dy += ROWS) {
        global const REAL* const from = pixels + ((long)(z + dz) * size.y + y + dy) * size.x + x;
        global const REAL* const own = weights + ((long)dz * window.y + dy) * window.x;
        const int rows_left = size.y - y - dy;
        lanes sums[ROWS];
        FOR_ROWS(j) sums[j] = 0;
        for (int dx = 0; dx < window.x; ++dx) {
          lanes column[2 * ROWS - 1];
          UNROLL for (int k = 0; k < 2 * ROWS - 1; ++k) {
            column[k] = LOAD_LANES(from + (long)min(k, rows_left - 1) * size.x + dx) - pivot;
          }
          FOR_ROWS(k) {
            if (dy + k >= window.y) continue;
            const REAL weight = own[(long)k * window.x + dx];
            FOR_ROWS(j) sums[j] += weight * column[j + k];
          }
        }
        FOR_ROWS(j) totals[j] += sums[j];
      }
    }
    FOR_ROWS(j) {
      if (j >= count) continue;
      REAL each[LANES];
      STORE_LANES(totals[j], each);
      global REAL* const out = products + ((long)z * places.y + y + j) * places.x + x;
      for (int lane = 0; lane < min(LANES, end - x); ++lane) out[lane] = each[lane];
    }
  }
}
