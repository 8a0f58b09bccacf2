// Stencils whose weights or footprint are an array of type WEIGHT. Follows stencil.cl.
// The element at window / 2 lies on the pixel; window.w is 1, or -1 to mirror the array.

#define WINDOW_PARAMETERS global const WEIGHT *restrict weights, int4 window

// Runs the statement that follows for each row of the window, with its `row` in the image.
#define FOR_WINDOW_ROWS(in, at, row, row_weights)               \
  global const WEIGHT* row_weights = weights;                   \
  place row;                                                    \
  for (int z = 0; z < window.z; ++z)                            \
    for (int y = 0; y < window.y; ++y, row_weights += window.x) \
      if (row = row_at(in, COVERED(at, z), COVERED(at, y)), true)
#define COVERED(at, axis) (at.axis + window.w * (axis - window.axis / 2))

// Sums go row by row, which keeps the rounding error of a large window small.
KERNEL weigh_window(STENCIL_PARAMETERS, WINDOW_PARAMETERS) {
  FOR_CELLS(in, at) {
    WORK total = 0;
    FOR_WINDOW_ROWS(in, at, row, row_weights) {
      WORK sum = 0;
      for (int x = 0; x < window.x; ++x) {
        sum = TIMES_PLUS(TO_WORK(row_weights[x]), work_at(in, along(in, row, COVERED(at, x))), sum);
      }
      total = PLUS(total, sum);
    }
    dst[offset_of(in, at)] = total;
  }
}

#if WORK_IS_REAL
KERNEL correlate_window(STENCIL_PARAMETERS, WINDOW_PARAMETERS) {
  FOR_CELLS(in, at) {
    JOIN(WORK, 4) total = 0;
    FOR_WINDOW_ROWS(in, at, row, row_weights) {
      JOIN(WORK, 4) sum = 0;
      for (int x = 0; x < window.x; ++x) {
        const WORK a = work_at(in, along(in, row, COVERED(at, x)));
        const WORK b = row_weights[x];
        sum += (JOIN(WORK, 4))(a * b, a * a, b * b, 0);
      }
      total += sum;
    }
    dst[offset_of(in, at)] = total.s0 / (sqrt(total.s1) * sqrt(total.s2));
  }
}
#endif

KERNEL window_extreme(STENCIL_PARAMETERS, WINDOW_PARAMETERS, int greatest) {
  FOR_CELLS(in, at) {
    SRC found = src[offset_of(in, at)];
    FOR_WINDOW_ROWS(in, at, row, row_weights) {
      for (int x = 0; x < window.x; ++x) {
        if (row_weights[x] == 0) continue;
        found = extreme(found, pixel_at(in, along(in, row, COVERED(at, x))), greatest);
      }
    }
    dst[offset_of(in, at)] = found;
  }
}
