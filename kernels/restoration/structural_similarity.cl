// The structural similarity around each pixel (Wang, Bovik, Sheikh and Simoncelli, 2004). Follows
// padded_runs.cl. Sums are of differences from a pixel that lies in all the windows of a cell, so
// the variances keep their digits whatever the brightness.

typedef struct {
  run first, second;  // the two images
  run squares;        // of both
  run errors;         // the squares of their difference
} moments;

#define NO_MOMENTS(to) (to).first = (to).second = (to).squares = (to).errors = NONE

INLINE void add_moments(moments* to, WORK weight, const moments* part) {
  to->first += weight * part->first;
  to->second += weight * part->second;
  to->squares += weight * part->squares;
  to->errors += weight * part->errors;
}

// `other` is padded as `src` is. The weights along each axis reach as far as the margin, and start
// at `start`. Pixels are scaled by `unit`, a power of two; the two floors are in that scale.
KERNEL structural_similarity(PADDED_PARAMETERS, global const WORK* restrict other,
                             global const WORK* restrict weights, int4 start, WORK unit,
                             WORK mean_floor, WORK variance_floor) {
  const int4 window = 2 * layout.hi + 1;
  FOR_PADDED_CELLS(at) {
    const long shared = PADDED_OFFSET(at) + STEP((PLANES - 1) / 2, (ROWS - 1) / 2, 0);
    const run level = LOAD_RUN(src + shared) * unit;
    const run other_level = LOAD_RUN(other + shared) * unit;
    moments boxes[PLANES][ROWS];
    FOR_PLANES(j) FOR_ROWS(k) NO_MOMENTS(boxes[j][k]);
    for (int z = 0; z < PLANES + window.z - 1; ++z) {
      moments planes[ROWS];
      FOR_ROWS(k) NO_MOMENTS(planes[k]);
      for (int y = 0; y < ROWS + window.y - 1; ++y) {
        const long row = offset_of(in, at) + STEP(z, y, 0);
        moments line;
        NO_MOMENTS(line);
        for (int x = 0; x < window.x; ++x) {
          const run a = LOAD_RUN(src + row + x) * unit - level;
          const run b = LOAD_RUN(other + row + x) * unit - other_level;
          const moments pixel = {a, b, a * a + b * b, (a - b) * (a - b)};
          add_moments(&line, weights[start.x + x], &pixel);
        }
        FOR_ROWS(k) {
          if ((uint)(y - k) < window.y) add_moments(&planes[k], weights[start.y + y - k], &line);
        }
      }
      FOR_PLANES(j) {
        if ((uint)(z - j) >= window.z) continue;
        FOR_ROWS(k) add_moments(&boxes[j][k], weights[start.z + z - j], &planes[k]);
      }
    }
    UNROLL_ON_GPU for (int j = 0; j < PLANES; ++j) {
      UNROLL_ON_GPU for (int k = 0; k < ROWS; ++k) {
        const run a = boxes[j][k].first, b = boxes[j][k].second;
        const run gap = (level - other_level) + (a - b);
        const run power = (level + a) * (level + a) + (other_level + b) * (other_level + b);
        const run variances = fmax(boxes[j][k].squares - (a * a + b * b), NONE);
        const run error = fmax(boxes[j][k].errors - (a - b) * (a - b), NONE);
        const run similarity =
            (1 - gap * gap / (power + mean_floor)) * (1 - error / (variances + variance_floor));
        store_run(dst, shape, at + (int4)(0, k, j, 0), similarity);
      }
    }
  }
}
