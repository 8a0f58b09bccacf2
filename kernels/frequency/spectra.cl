// The steps between Fourier transforms. The host defines the types REAL and SRC, and CHUNK: the
// values of one work-group. Real arrays have rows of size.w values, so that spectra fit in place.

typedef JOIN(REAL, 2) pair;

#define FOR_VALUES(i, count)                                                           \
  for (long i = (long)BLOCK * CHUNK + ITEM, end = min((BLOCK + 1L) * CHUNK, (count)); \
       i < end; i += GROUP)

INLINE int4 position_of(long i, int4 size) {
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
