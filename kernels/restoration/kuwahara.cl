// Blends the means of the quadrants or octants around a pixel by their inverse variances. Follows
// padded_runs.cl. The weights along each axis reach as far as the margin, and sum to 1 from
// `middle` to either end.

KERNEL kuwahara(PADDED_PARAMETERS, global const WORK* restrict weights, int4 middle) {
  FOR_PADDED_CELLS(at) {
    global const WORK* const own = src + PADDED_OFFSET(at);
    const run centre = LOAD_RUN(own);
    run sum = NONE, total = NONE;
    for (int z_side = margin.z > 0 ? -1 : 1; z_side <= 1; z_side += 2) {
      for (int y_side = margin.y > 0 ? -1 : 1; y_side <= 1; y_side += 2) {
        run means[2] = {NONE, NONE}, squares[2] = {NONE, NONE};
        for (int dz = 0; dz <= margin.z; ++dz) {
          for (int dy = 0; dy <= margin.y; ++dy) {
            global const WORK* const row = own + STEP(z_side * dz, y_side * dy, 0);
            const WORK row_weight = weights[middle.z + dz] * weights[middle.y + dy];
            for (int dx = 0; dx <= margin.x; ++dx) {
              const WORK weight = row_weight * weights[middle.x + dx];
              UNROLL for (int side = 0; side < 2; ++side) {
                const run step = LOAD_RUN(row + (side ? dx : -dx)) - centre;
                means[side] += weight * step;
                squares[side] += weight * step * step;
              }
            }
          }
        }
        // A flat region has infinite trust, and the pixel then stays: it is that region's mean.
        UNROLL for (int side = 0; side < 2; ++side) {
          const run trust = 1 / fmax(squares[side] - means[side] * means[side], NONE);
          sum += squares[side] < (run)INFINITY ? trust * means[side] : NONE;
          total += squares[side] < (run)INFINITY ? trust : NONE;
        }
      }
    }
    store_run(dst, shape, at, mean_around(centre, sum, total));
  }
}
