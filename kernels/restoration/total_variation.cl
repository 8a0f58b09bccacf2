// Chambolle's projection (2004) for denoising by total variation. Follows step_totals.cl. The dual
// field is an image for each of the RANK axes, x first, in units of the weight.

#define DECLARE_AXES                                    \
  const int extent[3] = {size.x, size.y, size.z};       \
  const long stride[3] = {1, size.x, (long)size.x * size.y}; \
  const long pixels = stride[2] * size.z

// What the field adds to the pixel `i`. That is one further along the axis `ahead`, if any, than
// `place`.
INLINE WORK inflow(global const WORK* dual, long i, const int* place, int ahead, const long* stride,
                   long pixels) {
  WORK sum = 0;
  FOR_AXES(axis) {
    global const WORK* const own = dual + axis * pixels + i;
    sum += (axis == ahead || place[axis] > 0 ? own[-stride[axis]] : 0) - *own;
  }
  return sum;
}

// The next field into `dst`, and the energy of this one. `stopped` is as judge_variation leaves it.
KERNEL step_variation(STENCIL_PARAMETERS, global const WORK* restrict dual, WORK inverse_weight,
                      global const int* restrict stopped, global totals* restrict parts) {
  local totals shares[GROUP];
  DECLARE_AXES;
  const WORK rate = (WORK)1 / (2 * RANK);
  const bool is_running = *stopped == 0;
  totals energy = 0;
  FOR_CELLS(in, at) {
    if (!is_running) break;
    const int place[3] = {at.x, at.y, at.z};
    const long i = offset_of(in, at);
    const WORK change = inflow(dual, i, place, -1, stride, pixels);
    WORK slopes[RANK], squares = 0;
    FOR_AXES(axis) {
      slopes[axis] = 0;
      if (place[axis] + 1 < extent[axis]) {
        const long next = i + stride[axis];
        slopes[axis] = finite_or_0(subtract(src[next], src[i]) * inverse_weight +
                                   (inflow(dual, next, place, axis, stride, pixels) - change));
      }
      squares += slopes[axis] * slopes[axis];
    }
    const WORK steepness = sqrt(squares);
    const WORK shrink = 1 / (1 + rate * steepness);
    FOR_AXES(axis) dst[axis * pixels + i] = (dual[axis * pixels + i] - rate * slopes[axis]) * shrink;
    energy += (totals)(change * change, finite_or_0(steepness));
  }
  energy = group_totals(energy, shares);
  if (ITEM == 0) parts[BLOCK] = energy;
}

// Keeps the first energy and the last, and notes the first step that changes it little.
KERNEL judge_variation(global const totals* restrict parts, uint count, int step, WORK eps,
                       global WORK* restrict energies, global int* restrict stopped) {
  local totals shares[GROUP];
  const totals sums = totals_of_parts(parts, count, shares);
  if (ITEM != 0 || *stopped != 0) return;
  const WORK energy = sums.x + sums.y;
  if (step == 0) {
    energies[0] = energy;
  } else if (fabs(energies[1] - energy) <= eps * energies[0]) {
    *stopped = step;
  }
  energies[1] = energy;
}

KERNEL apply_variation(STENCIL_PARAMETERS, global const WORK* restrict dual, WORK weight) {
  DECLARE_AXES;
  FOR_CELLS(in, at) {
    const int place[3] = {at.x, at.y, at.z};
    const long i = offset_of(in, at);
    dst[i] = (WORK)src[i] + weight * inflow(dual, i, place, -1, stride, pixels);
  }
}
