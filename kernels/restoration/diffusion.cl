// Diffusion that stops at edges (Perona and Malik, 1990), on reals. Follows step_totals.cl.
// `scales` make slopes of differences, and `rates` changes of fluxes; x comes first.

typedef JOIN(WORK, 4) for_axes;

// The steps to the neighbours along each axis, which are 0 at the border.
#define DECLARE_NEIGHBORS(at)                                                         \
  global const SRC* const own = src + offset_of(in, at);                              \
  const long plane = (long)size.x * size.y;                                           \
  const long back[3] = {at.x > 0 ? -1 : 0, at.y > 0 ? -size.x : 0, at.z > 0 ? -plane : 0}; \
  const long forth[3] = {at.x + 1 < size.x ? 1 : 0, at.y + 1 < size.y ? size.x : 0,   \
                         at.z + 1 < size.z ? plane : 0};                              \
  const WORK scale[3] = {scales.x, scales.y, scales.z}
#define SLOPE(pixel, axis) \
  (finite_or_0((pixel)[forth[axis]] - (pixel)[back[axis]]) * (scale[axis] / 2))

// The sum of the squared gradients at the finite pixels, and the number of those.
KERNEL sum_gradients(STENCIL_PARAMETERS, for_axes scales, global totals* restrict parts) {
  local totals shares[GROUP];
  totals sums = 0;
  FOR_CELLS(in, at) {
    DECLARE_NEIGHBORS(at);
    WORK squares = 0;
    FOR_AXES(axis) squares += SLOPE(own, axis) * SLOPE(own, axis);
    if (isfinite(*own)) sums += (totals)(squares, 1);
  }
  sums = group_totals(sums, shares);
  if (ITEM == 0) parts[BLOCK] = sums;
}

// `falloff` times a squared gradient is the binary logarithm of the conductance.
KERNEL find_falloff(global const totals* restrict parts, uint count, WORK relative_falloff,
                    global WORK* restrict falloff) {
  local totals shares[GROUP];
  const totals sums = totals_of_parts(parts, count, shares);
  if (ITEM == 0) *falloff = fmax(relative_falloff * (sums.y / sums.x), (WORK)-FLT_MAX);
}

KERNEL diffuse(STENCIL_PARAMETERS, for_axes scales, for_axes rates,
               global const WORK* restrict falloff) {
  const WORK rate[3] = {rates.x, rates.y, rates.z};
  const WORK own_falloff = *falloff;
  FOR_CELLS(in, at) {
    DECLARE_NEIGHBORS(at);
    WORK slopes[RANK], change = 0;
    FOR_AXES(axis) slopes[axis] = SLOPE(own, axis);
    FOR_AXES(axis) {
      UNROLL for (int side = 0; side < 2; ++side) {
        global const SRC* const neighbor = own + (side ? forth[axis] : back[axis]);
        const WORK step = finite_or_0(*neighbor - *own);
        WORK squares = (step * scale[axis]) * (step * scale[axis]);
        FOR_AXES(across) {
          if (across == axis) continue;
          const WORK slope = (slopes[across] + SLOPE(neighbor, across)) / 2;
          squares += slope * slope;
        }
        change += rate[axis] * step * exp2(squares * own_falloff);
      }
    }
    dst[own - src] = *own + change;
  }
}
