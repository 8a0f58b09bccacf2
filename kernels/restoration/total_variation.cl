// Chambolle's projection (2004) for denoising by total variation. Follows step_totals.cl.
//
// The dual field is an image for each of the RANK axes, x first, in units of the weight. The first
// starts at layout.x, and they are layout.y apart, with zeros between them. Each is also 0 at the
// far end of its axis, so a step back from the near end reads 0 and needs no test.

#define DECLARE_STRIDES const long stride[3] = {1, size.x, (long)size.x * size.y}

// What the field adds to a pixel.
INLINE WORK inflow(global const WORK* own, long2 layout, const long* stride) {
  WORK sum = 0;
  FOR_AXES(axis) sum += own[axis * layout.y - stride[axis]] - own[axis * layout.y];
  return sum;
}

// The next field into `dst`, and the energy of this one. `stopped` is as judge_variation leaves it.
// A cell is STRETCH pixels of a row.
KERNEL step_variation(STENCIL_PARAMETERS, global const WORK* restrict dual, long2 layout,
                      WORK inverse_weight, global const int* restrict stopped,
                      global totals* restrict parts) {
  local totals shares[GROUP];
  DECLARE_STRIDES;
  const WORK rate = (WORK)1 / (2 * RANK);
  const bool is_running = *stopped == 0;
  totals energy = 0;
  FOR_CELLS(in, at) {
    if (!is_running) break;
    at.x *= STRETCH;
    const long first = offset_of(in, at);
    const int count = STRETCH == 1 ? 1 : min(STRETCH, size.x - at.x);
    WORK changes = 0, variation = 0;
#if FOR_CPU && !STRICT_ATOMICS  // lets the compiler reorder the sums
#pragma clang loop vectorize(assume_safety)
#endif
    for (int x = 0; x < count; ++x) {
      const bool has_next[3] = {at.x + x + 1 < size.x, at.y + 1 < size.y, at.z + 1 < size.z};
      const long i = first + x;
      global const WORK* const own = dual + layout.x + i;
      const WORK change = inflow(own, layout, stride);
      WORK slopes[RANK], squares = 0;
      FOR_AXES(axis) {
        const WORK rise = has_next[axis] ? subtract(src[i + stride[axis]], src[i]) : NAN;
        slopes[axis] = finite_or_0(rise * inverse_weight +
                                   (inflow(own + stride[axis], layout, stride) - change));
        squares += slopes[axis] * slopes[axis];
      }
      const WORK steepness = sqrt(squares);
      const WORK shrink = 1 / (1 + rate * steepness);
      FOR_AXES(axis) {
        dst[layout.x + axis * layout.y + i] = (own[axis * layout.y] - rate * slopes[axis]) * shrink;
      }
      changes += change * change;
      variation += finite_or_0(steepness);
    }
    energy += (totals)(changes, variation);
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

KERNEL apply_variation(STENCIL_PARAMETERS, global const WORK* restrict dual, long2 layout,
                       WORK weight) {
  DECLARE_STRIDES;
  FOR_CELLS(in, at) {
    const long i = offset_of(in, at);
    dst[i] = (WORK)src[i] + weight * inflow(dual + layout.x + i, layout, stride);
  }
}
