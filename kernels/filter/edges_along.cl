// The difference across each pixel along AXIS, weighted 1 `middle` 1 along the other axes that
// count. Follows stencil.cl. The host defines AXIS, from x, and SMOOTHS_X, _Y and _Z as 0 or 1.

#define FOR_SIDES(d, smooths) UNROLL for (int d = -(smooths); d <= (smooths); ++d)
#define WEIGHT(d, smooths) ((smooths) && (d) == 0 ? middle : (WORK)1)

// Only differences are summed, so an offset costs no precision.
INLINE WORK edges_in_row(const source* in, int4 at, WORK middle) {
  WORK sum = 0;
  FOR_SIDES(dz, SMOOTHS_Z) FOR_SIDES(dx, SMOOTHS_X) {
    const WORK step = difference(in, beside(in, at, dz + (AXIS == 2), AXIS == 1, dx + (AXIS == 0)),
                                 beside(in, at, dz - (AXIS == 2), -(AXIS == 1), dx - (AXIS == 0)));
    sum = TIMES_PLUS(WEIGHT(dz, SMOOTHS_Z) * WEIGHT(dx, SMOOTHS_X), step, sum);
  }
  return sum;
}

KERNEL edges_along(STENCIL_PARAMETERS, WORK middle) {
  FOR_CELLS(in, at) {
    at.y *= CELL_ROWS;
    WORK rows[CELL_ROWS + 2 * SMOOTHS_Y];
    UNROLL for (int y = 0; y < CELL_ROWS + 2 * SMOOTHS_Y; ++y) {
      rows[y] = edges_in_row(in, at + (int4)(0, y - SMOOTHS_Y, 0, 0), middle);
    }
#if SMOOTHS_Y
    STORE_CELL(in, at, k, TIMES_PLUS(middle, rows[k + 1], PLUS(rows[k], rows[k + 2])));
#else
    STORE_CELL(in, at, k, rows[k]);
#endif
  }
}
