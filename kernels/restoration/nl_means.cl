// Non-local means (Buades, Coll and Morel, 2005). Follows padded_runs.cl. The host defines the
// extents of a patch, PATCH_X, PATCH_Y and PATCH_Z. The pixels of a cell share the sums over the
// lines and planes of their patches. No sum slides, so NaN and hot pixels stay local.

// Adds up the squared differences between the patches from `first` on and those `shift` further.
INLINE void compare_patches(run distances[PLANES][ROWS], global const WORK* first, long shift,
                            long pitch, long plane_pitch, WORK unit) {
  ROLLED for (int z = 0; z < PLANES + PATCH_Z - 1; ++z) {
    run lines[ROWS + PATCH_Y - 1];
    global const WORK* line = first + z * plane_pitch;
    UNROLL for (int y = 0; y < ROWS + PATCH_Y - 1; ++y, line += pitch) {
      lines[y] = NONE;
      for (int x = 0; x < PATCH_X; ++x) {
        const run step = (LOAD_RUN(line + x) - LOAD_RUN(line + shift + x)) * unit;
        lines[y] += step * step;
      }
    }
    FOR_ROWS(k) {
      run plane = lines[k];
      UNROLL for (int y = 1; y < PATCH_Y; ++y) plane += lines[k + y];
      FOR_PLANES(j) if ((uint)(z - j) < PATCH_Z) distances[j][k] += plane;
    }
  }
}

// A patch starts `lead` ahead of its pixel. Its distance, less `noise`, is how often its weight is
// halved, and past `cutoff` it has none.
KERNEL nl_means(PADDED_PARAMETERS, int4 lead, int4 search, WORK unit, WORK noise, WORK cutoff) {
  FOR_PADDED_CELLS(at) {
    global const WORK* const own = src + PADDED_OFFSET(at);
    run sums[PLANES][ROWS], totals[PLANES][ROWS];
    FOR_PLANES(j) FOR_ROWS(k) sums[j][k] = NONE, totals[j][k] = (run)1;
    for (int dz = -search.z; dz <= search.z; ++dz) {
      for (int dy = -search.y; dy <= search.y; ++dy) {
        ROLLED for (int dx = -search.x; dx <= search.x; ++dx) {
          const long shift = STEP(dz, dy, dx);
          if (shift == 0) continue;
          run distances[PLANES][ROWS];
          FOR_PLANES(j) FOR_ROWS(k) distances[j][k] = (run)(-noise);
          compare_patches(distances, own - STEP(lead.z, lead.y, lead.x), shift, pitch, plane_pitch,
                          unit);
          UNROLL_ON_GPU for (int j = 0; j < PLANES; ++j) {
            UNROLL_ON_GPU for (int k = 0; k < ROWS; ++k) {
              global const WORK* const pixel = own + STEP(j, k, 0);
              const run distance = distances[j][k];
              const run weight = halved(clamp(distance, NONE, (run)cutoff));
              const run step = LOAD_RUN(pixel + shift) - LOAD_RUN(pixel);
              sums[j][k] += distance <= (run)cutoff ? weight * step : NONE;
              totals[j][k] += distance <= (run)cutoff ? weight : NONE;
            }
          }
        }
      }
    }
    UNROLL_ON_GPU for (int j = 0; j < PLANES; ++j) {
      UNROLL_ON_GPU for (int k = 0; k < ROWS; ++k) {
        store_run(dst, shape, at + (int4)(0, k, j, 0),
                  mean_around(LOAD_RUN(own + STEP(j, k, 0)), sums[j][k], totals[j][k]));
      }
    }
  }
}
