// The steps between Fourier transforms. The host defines the types REAL and SRC, and CHUNK: the
// values of one work-group. Real arrays have rows of size.w values, so that spectra fit in place.

typedef JOIN(REAL, 2) pair;

#define FOR_VALUES(i, count)                                                           \
  for (long i = (long)BLOCK * CHUNK + ITEM, end = min((BLOCK + 1L) * CHUNK, (count)); \
       i < end; i += GROUP)

INLINE int4 position_of(long i, int4 size) {
  if (i <= INT_MAX) {  // which divides several times as fast
    const uint row = (uint)i / size.w;
    return (int4)((uint)i - row * size.w, row % size.y, row / size.y, 0);
  }
  const long row = i / size.w;
  return (int4)((int)(i - row * size.w), (int)(row % size.y), (int)(row / size.y), 0);
}

// Puts src into the grid at `start`, with its border, and turns the grid back by `turn`. 
KERNEL place_in_grid(global const SRC* src, global REAL* grid, long count, int4 size, int4 from,
                     int4 start, int4 turn, REAL fill) {
  FOR_VALUES(i, count) {
    const int4 position = position_of(i, size);
    const int4 turned = position - size + turn;
    const int4 at = select(turned, turned + size, turned < 0) - start;
    const int4 outside = (at < 0) | (at >= from) | (position >= size);
    const long row = (long)border_index(at.z, from.z) * from.y + border_index(at.y, from.y);
    const REAL pixel = (REAL)src[row * from.x + border_index(at.x, from.x)];
    grid[i] = BORDER == BORDER_CONSTANT && any(outside.xyz) ? fill : pixel;
  }
}

// A `sign` of -1 conjugates the factors.
KERNEL multiply_spectra(global pair* values, global const pair* factors, long count, int sign) {
  FOR_VALUES(i, count) {
    const pair a = values[i];
    const pair b = (pair)(factors[i].x, sign * factors[i].y);
    values[i] = (pair)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
  }
}

KERNEL divide_observed(global REAL* blurred, global const REAL* observed, long count) {
  FOR_VALUES(i, count) {
    blurred[i] = blurred[i] > 0 && observed[i] > 0 ? observed[i] / blurred[i] : 0;
  }
}

typedef struct {
  global const REAL* pixels;
  int4 size;  // w is the pitch
  REAL z_spacing;
} volume;

INLINE REAL pixel_at(volume f, int4 at) {
  at = clamp(at, (int4)(0), f.size - 1);
  return f.pixels[((long)at.z * f.size.y + at.y) * f.size.w + at.x];
}

INLINE REAL forward_slope(volume f, int4 at, int4 step) {
  return (pixel_at(f, at + step) - pixel_at(f, at)) / (step.z != 0 ? f.z_spacing : 1);
}

// The gentler of the slopes on either side, or 0 at an extreme.
INLINE REAL gentler_slope(volume f, int4 at, int4 step) {
  const REAL after = forward_slope(f, at, step);
  const REAL before = forward_slope(f, at - step, step);
  return after * before > 0 ? fmin(fabs(after), fabs(before)) : 0;
}

// The part along `step` of the unit gradient, half a step after `at`.
INLINE REAL direction(volume f, int4 at, int4 step) {
  const REAL along = forward_slope(f, at, step);
  const REAL across = gentler_slope(f, at, step.yzxw);
  const REAL other = gentler_slope(f, at, step.zxyw);
  const REAL norm = sqrt(along * along + across * across + other * other);
  return norm > 0 ? along / norm : 0;
}

// div(grad f / |grad f|)
INLINE REAL curvature(volume f, int4 at) {
  REAL sum = 0;
  int4 step = (int4)(1, 0, 0, 0);
  for (int axis = 0; axis < 3; ++axis, step = step.zxyw) {
    sum += (direction(f, at, step) - direction(f, at - step, step)) / (axis == 2 ? f.z_spacing : 1);
  }
  return sum;
}

// Turns `correction` into the next estimate of Richardson and Lucy's iteration. A pixel of which
// next to nothing was observed stays as it is.
KERNEL correct_estimate(global REAL* correction, global const REAL* estimate,
                        global const REAL* coverage, global const REAL* normalization,
                        int normalizes, long count, int4 size, float regularization,
                        float z_spacing) {
  const volume f = {estimate, size, z_spacing};
  FOR_VALUES(i, count) {
    REAL next = estimate[i];
    if (coverage[i] > 1e-3f) next *= fmax(correction[i], (REAL)0) / coverage[i];
    if (regularization > 0) next /= 1 - regularization * curvature(f, position_of(i, size));
    if (normalizes && normalization[i] >= 1e-5f) next /= normalization[i];
    correction[i] = next;
  }
}

// The factor by which minus the discrete Laplacian scales complex number i of a half spectrum.
INLINE REAL roughness_of(long i, int4 size) {
  const int4 at = position_of(i, (int4)(size.xyz, size.w / 2));
  const REAL x = sinpi((REAL)at.x / size.x);
  const REAL y = sinpi((REAL)min(at.y, size.y - at.y) / size.y);
  const REAL z = size.z > 1 ? sinpi((REAL)min(at.z, size.z - at.z) / size.z) : 0;
  return 4 * (x * x + y * y + z * z);
}

// Turns the spectrum of a point spread function into Wiener's filter, and notes the share of each
// frequency that is missing from the restored image when that is blurred again.
KERNEL make_wiener_filter(global pair* spectrum, global pair* misfit, long count, int4 size,
                          REAL balance) {
  FOR_VALUES(i, count) {
    const pair h = spectrum[i];
    const REAL roughness = roughness_of(i, size);
    const REAL penalty = balance * roughness * roughness;
    const REAL power = h.x * h.x + h.y * h.y + penalty;
    spectrum[i] = power > 0 ? (pair)(h.x, -h.y) / power : (pair)(0);
    misfit[i] = (pair)(power > 0 ? penalty / power : 1, 0);
  }
}

// How far a place in the margin has faded from the image's last pixel to its first.
INLINE REAL fade_at(int index, int extent, int length) {
  return index < extent ? 0 : (1 - cospi((REAL)(index - extent + 1) / (length - extent + 1))) / 2;
}

// Fills the grid beyond an image of `from` pixels at its origin, so that it wraps around smoothly.
KERNEL fade_margins(global REAL* grid, global uchar* is_margin, long count, int4 size, int4 from) {
  FOR_VALUES(i, count) {
    const int4 at = position_of(i, size);
    is_margin[i] = at.x < size.x && any(at.xyz >= from.xyz);
    if (!is_margin[i]) continue;
    const REAL x = fade_at(at.x, from.x, size.x);
    const REAL y = fade_at(at.y, from.y, size.y);
    const REAL z = fade_at(at.z, from.z, size.z);
    REAL sum = 0;
    for (int corner = 0; corner < 8; ++corner) {
      const int4 wraps = (corner & (int4)(1, 2, 4, 0)) != 0;
      const int4 edge = select(min(at, from - 1), (int4)(0), wraps);
      const REAL weight = (wraps.x ? x : 1 - x) * (wraps.y ? y : 1 - y) * (wraps.z ? z : 1 - z);
      if (weight > 0) sum += weight * grid[((long)edge.z * size.y + edge.y) * size.w + edge.x];
    }
    grid[i] = sum;
  }
}

// Puts the Laplacian of src at the origin of the grid. It takes no step across the edge or to a
// NaN, so neither shows in the spectrum.
KERNEL place_laplacian(global const float* src, global REAL* grid, long count, int4 size,
                       int4 from) {
  const long plane = (long)from.x * from.y;
  FOR_VALUES(i, count) {
    const int4 at = position_of(i, size);
    float sum = 0;
    if (at.x < from.x && at.y < from.y && at.z < from.z) {
      global const float* const p = src + at.z * plane + (long)at.y * from.x + at.x;
#define ADD_STEP(exists, offset) if (exists) sum += ZERO_IF_NAN(p[offset] - *p)
      ADD_STEP(at.x > 0, -1);
      ADD_STEP(at.x < from.x - 1, 1);
      ADD_STEP(at.y > 0, -from.x);
      ADD_STEP(at.y < from.y - 1, from.x);
      ADD_STEP(at.z > 0, -plane);
      ADD_STEP(at.z < from.z - 1, plane);
    }
    grid[i] = sum;
  }
}

// The cross spectrum of two images, from those of their Laplacians. Its magnitude is taken to the
// power of 1 / 4: wholly white, the noise of a smooth image would drown the peak.
KERNEL whiten_cross_spectrum(global pair* values, global const pair* others, long count,
                             int4 size) {
  FOR_VALUES(i, count) {
    const pair a = values[i];
    const pair b = others[i];
    const pair product = (pair)(a.x * b.x + a.y * b.y, a.y * b.x - a.x * b.y);
    const REAL root = sqrt(sqrt(a.x * a.x + a.y * a.y) * sqrt(b.x * b.x + b.y * b.y));
    const REAL roughness = roughness_of(i, size);
    const REAL weight = rsqrt(root * (roughness + 1e-3f)) / (1 + roughness / 4);
    values[i] = root > 1e-15f ? product / root * weight : (pair)(0);
  }
}
