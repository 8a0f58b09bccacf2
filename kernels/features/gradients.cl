// What is made of Sobel's gradient. Follows stencil.cl and derivatives.cl.

#define WORK4 JOIN(WORK, 4)

// `reach` is 1 for the axes that count.
INLINE WORK4 gradient_at(const source* in, int4 at, int4 reach) {
  return (WORK4)(smoothed(in, at, ALONG_X, ALONG_Y, reach.y, ALONG_Z, reach.z),
                 reach.y ? smoothed(in, at, ALONG_Y, ALONG_X, 1, ALONG_Z, reach.z) : 0,
                 reach.z ? smoothed(in, at, ALONG_Z, ALONG_X, 1, ALONG_Y, 1) : 0, 0);
}

// The elements of the gradient's outer product, in the order of tensors.cl from `dst` on.
KERNEL gradient_products(STENCIL_PARAMETERS, int4 reach, global DST* e1, global DST* e2,
                         global DST* e3, global DST* e4, global DST* e5) {
  FOR_CELLS(in, at) {
    const ulong i = offset_of(in, at);
    if (reach.z) {
      const WORK4 g = gradient_at(in, at, (int4)(1));
      dst[i] = g.z * g.z, e1[i] = g.z * g.y, e2[i] = g.z * g.x;
      e3[i] = g.y * g.y, e4[i] = g.y * g.x, e5[i] = g.x * g.x;
    } else if (reach.y) {
      const WORK4 g = gradient_at(in, at, (int4)(1, 1, 0, 0));
      dst[i] = g.y * g.y, e1[i] = g.y * g.x, e2[i] = g.x * g.x;
    } else {
      const WORK slope = across(in, at, (int4)(0), ALONG_X);
      dst[i] = slope * slope;
    }
  }
}

// Magnitudes that differ by no more than this part are equal but for rounding.
#define ROUNDING 0x1p-18f

// Interpolated linearly at `step` from a pixel, which is at most 1 along each axis.
INLINE WORK magnitude_beside(global const WORK* own, int4 size, WORK4 step) {
  const long across_x = step.x < 0 ? -1 : 1;
  const long across_y = step.y < 0 ? -size.x : size.x;
  const long across_z = (long)size.x * (step.z < 0 ? -size.y : size.y);
  step = fabs(step);
  WORK sum = 0;
  UNROLL for (int corner = 1; corner < 8; ++corner) {
    const int x = corner & 1, y = corner >> 1 & 1, z = corner >> 2;
    const WORK weight =
        (x ? step.x : 1 - step.x) * (y ? step.y : 1 - step.y) * (z ? step.z : 1 - step.z);
    if (weight > 0) sum += weight * own[x * across_x + y * across_y + z * across_z];
  }
  return sum;
}

INLINE bool is_within(const source* in, int4 at, int4 reach, global const uchar* mask) {
  bool inside = mask[offset_of(in, at)] != 0;
  FOR_NEIGHBORS(reach, dz, dy, dx) inside &= mask[offset_of(in, at + (int4)(dx, dy, dz, 0))] != 0;
  return inside;
}

// 1 where the gradient's magnitude peaks along the gradient and is at least `low`, 2 if it is also
// at least `high`, and else 0. Neither the outermost pixels nor those of a mask are peaks.
KERNEL grade_edges(STENCIL_PARAMETERS, int4 reach, global const WORK* restrict magnitudes, WORK low,
                   WORK high, global const uchar* restrict mask, int has_mask) {
  FOR_CELLS(in, at) {
    const ulong i = offset_of(in, at);
    const WORK own = magnitudes[i];
    bool is_peak = own >= low && own > 0 && own < INFINITY && at.x > 0 && at.x < size.x - 1 &&
                   at.y >= reach.y && at.y < size.y - reach.y && at.z >= reach.z &&
                   at.z < size.z - reach.z;
    if (is_peak) {
      WORK4 step = reach.z ? gradient_at(in, at, (int4)(1)) : gradient_at(in, at, (int4)(1, reach.y, 0, 0));
      // Division need not be exact, but the longest component must become 1.
      const WORK longest = fmax(fmax(fabs(step.x), fabs(step.y)), fabs(step.z));
      step = fabs(step) == (WORK4)(longest) ? sign(step) : step / longest;
      const WORK ahead = magnitude_beside(magnitudes + i, size, step) / own;
      const WORK behind = magnitude_beside(magnitudes + i, size, -step) / own;
      is_peak = longest > 0 && ahead <= 1 + ROUNDING && behind <= 1 + ROUNDING &&
                fmin(ahead, behind) < 1 - ROUNDING;
    }
    if (is_peak && has_mask) is_peak = is_within(in, at, reach, mask);
    dst[i] = !is_peak ? 0 : own >= high ? 2 : 1;
  }
}
