// Stencils whose weights or footprint are an array of type WEIGHT. Follows stencil.cl.
// The element at window / 2 lies on the pixel; window.w is 1, or -1 to mirror the array.

#define WINDOW_PARAMETERS global const WEIGHT *restrict weights, int4 window

// Runs the statement that follows for each row of the window, with the `rows` of the image that it
// covers for each pixel of the cell.
#define FOR_WINDOW_ROWS(in, at, rows, row_weights)              \
  global const WEIGHT* row_weights = weights;                   \
  place rows[CELL_ROWS];                                        \
  for (int z = 0; z < window.z; ++z)                            \
    for (int y = 0; y < window.y; ++y, row_weights += window.x) \
      if (find_rows(rows, in, COVERED(at, z), COVERED(at, y)), true)
#define COVERED(at, axis) (at.axis + window.w * (axis - window.axis / 2))

INLINE void find_rows(place* rows, const source* in, int z, int y) {
  FOR_CELL_ROWS(k) rows[k] = row_at(in, z, y + k);
}

// Sums go row by row, which keeps the rounding error of a large window small. The window lies
// `origin` away from its pixel.
KERNEL weigh_window(STENCIL_PARAMETERS, WINDOW_PARAMETERS, int4 origin) {
  FOR_CELLS(in, at) {
    at.y *= CELL_ROWS;
    const int4 centre = at + origin;
    WORK totals[CELL_ROWS] = {0};
    FOR_WINDOW_ROWS(in, centre, rows, row_weights) {
      WORK sums[CELL_ROWS] = {0};
      for (int x = 0; x < window.x; ++x) {
        const WORK weight = TO_WORK(row_weights[x]);
        FOR_CELL_ROWS(k) {
          sums[k] = TIMES_PLUS(weight, work_at(in, along(in, rows[k], COVERED(centre, x))), sums[k]);
        }
      }
      FOR_CELL_ROWS(k) totals[k] = PLUS(totals[k], sums[k]);
    }
    STORE_CELL(in, at, k, totals[k]);
  }
}

#if WORK_IS_REAL
KERNEL correlate_window(STENCIL_PARAMETERS, WINDOW_PARAMETERS) {
  FOR_CELLS(in, at) {
    at.y *= CELL_ROWS;
    JOIN(WORK, 2) totals[CELL_ROWS] = {0};
    WORK squared_weights = 0;
    FOR_WINDOW_ROWS(in, at, rows, row_weights) {
      JOIN(WORK, 2) sums[CELL_ROWS] = {0};
      WORK squares = 0;
      for (int x = 0; x < window.x; ++x) {
        const WORK weight = row_weights[x];
        squares += weight * weight;
        FOR_CELL_ROWS(k) {
          const WORK value = work_at(in, along(in, rows[k], COVERED(at, x)));
          sums[k] += value * (JOIN(WORK, 2))(weight, value);
        }
      }
      squared_weights += squares;
      FOR_CELL_ROWS(k) totals[k] += sums[k];
    }
    STORE_CELL(in, at, k, totals[k].s0 / (sqrt(totals[k].s1) * sqrt(squared_weights)));
  }
}
#endif

KERNEL window_extreme(STENCIL_PARAMETERS, WINDOW_PARAMETERS, int greatest) {
  FOR_CELLS(in, at) {
    at.y *= CELL_ROWS;
    SRC found[CELL_ROWS];
    FOR_CELL_ROWS(k) found[k] = src[beside(in, at, 0, k, 0).offset];
    FOR_WINDOW_ROWS(in, at, rows, row_weights) {
      for (int x = 0; x < window.x; ++x) {
        if (row_weights[x] == 0) continue;
        FOR_CELL_ROWS(k) {
          found[k] = extreme(found[k], pixel_at(in, along(in, rows[k], COVERED(at, x))), greatest);
        }
      }
    }
    STORE_CELL(in, at, k, found[k]);
  }
}
