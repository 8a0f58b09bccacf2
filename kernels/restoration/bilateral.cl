// The bilateral filter (Tomasi and Manduchi, 1998). Follows padded_runs.cl.

// The weights along each axis reach as far as the margin, and have their middle at `middle`.
// A difference times `unit`, squared, is how often its weight is halved.
KERNEL bilateral(PADDED_PARAMETERS, global const WORK* restrict weights, int4 middle, WORK unit,
                 WORK cutoff) {
  FOR_PADDED_CELLS(at) {
    global const WORK* const own = src + PADDED_OFFSET(at);
    const run centre = LOAD_RUN(own);
    run sum = NONE, total = NONE;
    for (int dz = -margin.z; dz <= margin.z; ++dz) {
      for (int dy = -margin.y; dy <= margin.y; ++dy) {
        global const WORK* const row = own + STEP(dz, dy, 0);
        run row_sum = NONE, row_total = NONE;
        for (int dx = -margin.x; dx <= margin.x; ++dx) {
          const run step = LOAD_RUN(row + dx) - centre;
          const run counted = fabs(step) < (run)cutoff ? step : NONE;
          const run scaled = counted * unit;
          const run nearness = fabs(step) < (run)cutoff ? (run)weights[middle.x + dx] : NONE;
          const run weight = nearness * halved(scaled * scaled);
          row_sum += weight * counted;
          row_total += weight;
        }
        const WORK row_weight = weights[middle.z + dz] * weights[middle.y + dy];
        sum += row_weight * row_sum;
        total += row_weight * row_total;
      }
    }
    store_run(dst, shape, at, mean_around(centre, sum, total));
  }
}
