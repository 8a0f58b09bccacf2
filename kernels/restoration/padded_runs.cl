// For windows over a padded image of reals, which need no test for the border. Follows stencil.cl.
// A run is LANES pixels of a row, and a cell is ROWS runs in each of PLANES planes.

#define PADDED_PARAMETERS STENCIL_PARAMETERS, int8 layout

#if LANES == 1
typedef WORK run;
#define LOAD_RUN(pixels) (*(pixels))
#define STORE_RUN(value, pixels) (*(pixels) = (value))
#else
typedef JOIN(WORK, LANES) run;
#define LOAD_RUN(pixels) JOIN(vload, LANES)(0, pixels)
#define STORE_RUN(value, pixels) JOIN(vstore, LANES)(value, 0, pixels)
#endif
#define NONE ((run)0)

// Runs the statement that follows for each cell, whose first pixel is `at` in the result.
#define FOR_PADDED_CELLS(at)                 \
  const int4 shape = layout.lo;              \
  const int4 margin = layout.hi;             \
  const long pitch = size.x;                 \
  const long plane_pitch = pitch * size.y;   \
  FOR_CELLS(in, at) if (at *= (int4)(LANES, ROWS, PLANES, 0), true)
#define STEP(dz, dy, dx) ((dz) * plane_pitch + (dy) * pitch + (dx))
#define PADDED_OFFSET(at) offset_of(in, at + margin)

#define FOR_ROWS(k) UNROLL for (int k = 0; k < ROWS; ++k)
#define FOR_PLANES(j) UNROLL for (int j = 0; j < PLANES; ++j)

// Of what lies within the result.
INLINE void store_run(global DST* dst, int4 shape, int4 at, run value) {
  if (at.y >= shape.y || at.z >= shape.z) return;
  dst += ((ulong)(uint)at.z * (uint)shape.y + (uint)at.y) * (uint)shape.x + (uint)at.x;
  WORK lanes[LANES];
  STORE_RUN(value, lanes);
  if (at.x + LANES <= shape.x) {
    STORE_RUN(value, dst);
  } else {
    ROLLED for (int lane = 0; lane < shape.x - at.x; ++lane) dst[lane] = lanes[lane];
  }
}

// A weighted mean, from the sum of differences from the pixel, which keeps the digits of an image
// with a large offset. Where there is no such mean, the pixel stays.
INLINE run mean_around(run centre, run differences, run weights) {
  const run change = differences / weights;
  return fabs(change) < (run)INFINITY ? centre + change : centre;
}

// 2 to the power of -x, for x from 0 to 100.
INLINE run halved(run x) { return exp2(-x); }
