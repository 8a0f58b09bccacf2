// Measures of symmetric matrices over 1 to 3 `axes`, held one element to an array: the upper
// triangle, row by row, in the order of the shape. Follows eigenvalues.cl.

#define TENSOR_PARAMETERS                                                                   \
  global const WORK *e0, global const WORK *e1, global const WORK *e2, global const WORK *e3, \
      global const WORK *e4, global const WORK *e5, ulong count, int axes

#define FOR_PIXELS(i)                                                          \
  for (ulong i = (ulong)BLOCK * BLOCK_PIXELS + ITEM,                           \
             end = min(count, ((ulong)BLOCK + 1) * BLOCK_PIXELS);              \
       i < end; i += GROUP)

typedef struct {
  WORK xx, yy, zz, xy, xz, yz;
} tensor;

INLINE tensor tensor_at(TENSOR_PARAMETERS, ulong i) {
  tensor t = {0, 0, 0, 0, 0, 0};
  if (axes == 1) t.xx = e0[i];
  if (axes == 2) t.yy = e0[i], t.xy = e1[i], t.xx = e2[i];
  if (axes == 3) t.zz = e0[i], t.yz = e1[i], t.xz = e2[i], t.yy = e3[i], t.xy = e4[i], t.xx = e5[i];
  return t;
}
#define TENSOR_AT(i) tensor_at(e0, e1, e2, e3, e4, e5, count, axes, i)

INLINE WORK trace_of(tensor t) { return t.xx + t.yy + t.zz; }
INLINE bool is_finite(tensor t) { return isfinite(trace_of(t) + t.xy + t.xz + t.yz); }

INLINE eigenvalues eigenvalues_of(tensor t, int axes) {
  if (axes == 3) return eigenvalues_3d(t.xx, t.yy, t.zz, t.xy, t.xz, t.yz);
  if (axes == 2) return eigenvalues_2d(t.xx, t.yy, t.xy);
  const eigenvalues only = {t.xx, t.xx, t.xx};
  return only;
}

INLINE WORK squared(WORK value) { return value * value; }

// Frangi's measure of Hessians times `factor`, for dark ridges. `sharpness` is 1 / (2 alpha^2) and
// likewise for beta. gamma is half the root of `*four_gamma_squared`.
KERNEL frangi_measure(TENSOR_PARAMETERS, global WORK* strongest, int is_first, WORK factor,
                      WORK plate_sharpness, WORK blob_sharpness,
                      global const WORK* four_gamma_squared) {
  const WORK contrast_sharpness = 2 * factor * factor / *four_gamma_squared;
  FOR_PIXELS(i) {
    const tensor t = TENSOR_AT(i);
    WORK measure = is_finite(t) ? 0 : NAN;
    // On a ridge all but the eigenvalue of least magnitude are positive, and so is their sum.
    if (measure == 0 && factor * trace_of(t) > 0) {
      const eigenvalues found = eigenvalues_of(t, axes);
      const WORK across = factor > 0 ? found.greatest : -found.least;
      const WORK middle = axes < 3 ? across : factor > 0 ? found.middle : -found.middle;
      const WORK along = axes == 1 ? 0 : factor > 0 ? found.least : -found.greatest;
      if (middle > 0 && middle >= -along) {
        const WORK norm = squared(across) + squared(along) + (axes == 3 ? squared(middle) : 0);
        measure = exp(-(along / across) * (along / middle) * blob_sharpness) *
                  (1 - exp(-norm * contrast_sharpness));
        if (axes == 3) measure *= 1 - exp(-squared(middle / across) * plate_sharpness);
      }
    }
    if (is_first || measure > strongest[i] || isnan(measure)) strongest[i] = measure;
  }
}

// Meijering's measure of Hessians times `sign`, for dark ridges, before it is normalised.
KERNEL meijering_measure(TENSOR_PARAMETERS, global WORK* measures, WORK sign, WORK alpha) {
  FOR_PIXELS(i) {
    const tensor t = TENSOR_AT(i);
    const eigenvalues found = eigenvalues_of(t, axes);
    const WORK a = sign * (found.greatest + alpha * (trace_of(t) - found.greatest));
    const WORK b = sign * (found.least + alpha * (trace_of(t) - found.least));
    measures[i] = !is_finite(t) ? NAN : a + b >= 0 ? fmax(a, b) : 0;
  }
}

#define WORK4 JOIN(WORK, 4)

INLINE WORK4 longest(WORK4 a, WORK4 b, WORK4 c) {
  const WORK4 longer = dot(a, a) >= dot(b, b) ? a : b;
  return dot(longer, longer) >= dot(c, c) ? longer : c;
}

// A unit eigenvector of the least eigenvalue of a structure tensor, with its largest component
// positive; or 0 if no direction stands out.
INLINE WORK4 direction_of(tensor t, int axes, WORK least) {
  const WORK trace = trace_of(t);
  if (axes == 1 || trace == 0) return (WORK4)(0);
  // It is at right angles to the rows of the tensor less that eigenvalue.
  const WORK4 x = (WORK4)(t.xx - least, t.xy, t.xz, 0) / trace;
  const WORK4 y = (WORK4)(t.xy, t.yy - least, t.yz, 0) / trace;
  const WORK4 z = (WORK4)(t.xz, t.yz, axes == 3 ? t.zz - least : 0, 0) / trace;
  WORK4 row = longest(x, y, z);
  if (dot(row, row) < 1e-12f) return (WORK4)(0);
  row *= rsqrt(dot(row, row));
  WORK4 found = (WORK4)(-row.y, row.x, 0, 0);
  if (axes == 3) {
    found = longest(cross(row, x), cross(row, y), cross(row, z));
    if (dot(found, found) < 1e-12f) {  // within a sheet, where any will do
      found = longest((WORK4)(-row.y, row.x, 0, 0), (WORK4)(-row.z, 0, row.x, 0), (WORK4)(0));
    }
    found -= row * dot(found, row);
  }
  const WORK larger = fabs(found.z) >= fabs(found.y) ? found.z : found.y;
  return found * copysign(rsqrt(dot(found, found)), fabs(larger) >= fabs(found.x) ? larger : found.x);
}

#define EIGENVALUES 0
#define DIRECTION 1
#define COHERENCE 2
#define ORIENTATION 3

// Of structure tensors. The first two kinds of result fill an array for each axis.
KERNEL describe_structure(TENSOR_PARAMETERS, int kind, global WORK* first, global WORK* second,
                          global WORK* third) {
  FOR_PIXELS(i) {
    const tensor t = TENSOR_AT(i);
    WORK4 results = NAN;
    if (is_finite(t) && kind == ORIENTATION) {
      // Subtracting from 0 leaves no -0, which would turn pi / 2 into -pi / 2.
      results.x = axes == 1 ? 0 : atan2(0 - 2 * t.xy, t.xx - t.yy) / 2;
    } else if (is_finite(t)) {
      const eigenvalues found = eigenvalues_of(t, axes);
      results = fmax((WORK4)(found.greatest, found.middle, found.least, 0), (WORK4)(0));
      if (kind == COHERENCE && results.x > 0) {
        results.x = (results.x - results.z) / (results.x + results.z);
      } else if (kind == DIRECTION) {
        results = direction_of(t, axes, found.least);
        results = axes == 3 ? results.zyxw : results.yxzw;
      }
    }
    first[i] = results.x;
    if (kind <= DIRECTION && axes > 1) second[i] = results.y;
    if (kind <= DIRECTION && axes > 2) third[i] = results.z;
  }
}
