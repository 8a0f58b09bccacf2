// The magnitudes of the finest diagonal coefficients of the Daubechies wavelet with four taps, and
// NaN for those that are 0 or not finite. Follows stencil.cl. The cells are the coefficients.

// From the three steps between four pixels. Flat images and ramps so give exactly 0.
INLINE WORK high_pass(WORK first, WORK second, WORK third) {
  const WORK root = sqrt((WORK)3);
  return ((1 + root) * (third - second) + (root - 1) * (second - first)) * rsqrt((WORK)32);
}

INLINE WORK high_pass_of(const WORK* values) {
  return high_pass(values[1] - values[0], values[2] - values[1], values[3] - values[2]);
}

KERNEL finest_details(STENCIL_PARAMETERS) {
  FOR_CELLS(in, at) {
    const int4 first = 2 * at - 2;
    WORK planes[4], rows[4];
    UNROLL_ON_GPU for (int z = 0; z < 4; ++z) {
      if (z > 0 && size.z == 1) break;
      UNROLL for (int y = 0; y < 4; ++y) {
        SRC line[4];
        UNROLL for (int x = 0; x < 4; ++x) line[x] = pixel_at(in, beside(in, first, z, y, x));
        rows[y] = high_pass(subtract(line[1], line[0]), subtract(line[2], line[1]),
                            subtract(line[3], line[2]));
      }
      planes[z] = size.y > 1 ? high_pass_of(rows) : rows[0];
    }
    const WORK detail = fabs(size.z > 1 ? high_pass_of(planes) : planes[0]);
    const ulong row = (ulong)(uint)at.z * (uint)cells.y + (uint)at.y;
    dst[row * (uint)cells.x + (uint)at.x] = detail > 0 && detail < INFINITY ? detail : NAN;
  }
}
