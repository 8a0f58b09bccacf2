// Haralick's 13 features of each object, averaged over the directions in which it has pairs of
// pixels. A work-group counts an object's pairs into a matrix in local memory, of which the half
// with the lesser level first is used. Those of a large object are counted beforehand, in pieces.

#define CELLS (LEVELS * LEVELS)
#define FEATURES 13
#define NO_LEVEL 255
#define NOT_LARGE UINT_MAX

#define IMAGE_PARAMETERS \
  global const uint *restrict ranks, global const uchar *restrict levels, global const long *restrict places, int4 size, int distance
#define IMAGE_ARGUMENTS ranks, levels, places, size, distance

// Returns after a barrier.
INLINE void count_pairs(IMAGE_PARAMETERS, uint begin, uint end, int direction, local uint* matrix) {
  const int bit = 14 + direction;
  const int3 step = ((int3)(bit % 3, bit / 3 % 3, bit / 9) - 1) * distance;
  FOR_ITEMS(cell, CELLS) matrix[cell] = 0;
  SYNC_GROUP();
  for (uint entry = begin + ITEM; entry < end; entry += GROUP) {
    const PLACE own = places[entry];
    const PLACE row = own / size.x;
    const long3 next = (long3)(own - row * size.x, row % size.y, row / size.y) + convert_long3(step);
    if (any(next < 0 || next >= convert_long3(size.xyz))) continue;
    const long other = (next.z * size.y + next.y) * size.x + next.x;
    const uint high = max(levels[own], levels[other]);
    if (ranks[other] != ranks[own] || high == NO_LEVEL) continue;
    local uint* const cell = matrix + min(levels[own], levels[other]) * LEVELS + high;
    GROUP == 1 ? ++*cell : atomic_inc(cell);
  }
  SYNC_GROUP();
}

// A piece is the number of a large object, and a stretch of the places.
KERNEL count_pairs_of_pieces(IMAGE_PARAMETERS, global const uint* restrict pieces, global uint* matrices) {
  local uint matrix[CELLS];
  const uint3 piece = vload3(BLOCK / DIRECTIONS, pieces);
  count_pairs(IMAGE_ARGUMENTS, piece.y, piece.z, BLOCK % DIRECTIONS, matrix);
  matrices += ((size_t)piece.x * DIRECTIONS + BLOCK % DIRECTIONS) * CELLS;
  FOR_ITEMS(cell, CELLS) {
    if (matrix[cell] != 0) atomic_add(matrices + cell, matrix[cell]);
  }
}

INLINE float4 sum_over_group(float4 value, local float4* scratch) {
  SYNC_GROUP();
  scratch[ITEM] = value;
  ROLLED for (int apart = GROUP / 2; apart > 0; apart /= 2) {
    SYNC_GROUP();
    if (ITEM < apart) scratch[ITEM] = value += scratch[ITEM + apart];
  }
  SYNC_GROUP();
  return scratch[0];
}

INLINE float bits_of(float share) { return share > 0 && share < 1 ? -share * log2(share) : 0; }

// Of the symmetric matrix, in which each pair counts both ways round.
#define BOTH_WAYS(i, j) ((float)matrix[min(i, j) * LEVELS + max(i, j)] * ((i) == (j) ? 2 : 1))

KERNEL find_textures(IMAGE_PARAMETERS, global const uint* restrict starts,
                     global const uint* restrict large_numbers, global const uint* restrict matrices,
                     global float* restrict features) {
  local uint matrix[CELLS];
  local float4 scratch[GROUP];
  const uint large = large_numbers[BLOCK];
  float totals[FEATURES] = {0};
  float directions = 0;
  ROLLED for (int direction = 0; direction < DIRECTIONS; ++direction) {
    count_pairs(IMAGE_ARGUMENTS, starts[BLOCK], starts[BLOCK + (large == NOT_LARGE)], direction, matrix);
    FOR_ITEMS(cell, large == NOT_LARGE ? 0 : CELLS) {
      matrix[cell] = matrices[((size_t)large * DIRECTIONS + direction) * CELLS + cell];
    }
    SYNC_GROUP();

    float4 sums = 0;  // pairs, levels, differences and their squares
    FOR_ITEMS(cell, CELLS) {
      const int gap = cell % LEVELS - cell / LEVELS;
      if (matrix[cell] != 0) sums += (float)matrix[cell] * (float4)(2, cell % LEVELS + cell / LEVELS, 2 * gap, 2 * gap * gap);
    }
    sums = sum_over_group(sums, scratch);
    const float all = max(sums.x, 1.0f);
    const float mean = sums.y / all;
    const float mean_gap = sums.z / all;
    const float contrast = sums.w / all;

    float4 of_cells = 0;  // the energy, the entropy, the variance of sums, and the filled cells
    FOR_ITEMS(cell, CELLS) {
      if (matrix[cell] == 0) continue;
      const float ways = cell % LEVELS == cell / LEVELS ? 1 : 2;
      const float share = BOTH_WAYS(cell / LEVELS, cell % LEVELS) / all;
      const float rise = cell % LEVELS + cell / LEVELS - 2 * mean;
      of_cells += ways * (float4)(share * share, bits_of(share), share * rise * rise, 1);
    }
    of_cells = sum_over_group(of_cells, scratch);

    float4 of_margins = 0;  // the entropies of levels, sums and differences, and the homogeneity
    float gap_variance = 0;
    FOR_ITEMS(k, 2 * LEVELS) {
      float3 counts = 0;
      for (int i = 0; i < LEVELS; ++i) {
        if (k < LEVELS) counts.x += BOTH_WAYS(k, i);
        if (k >= i && k - i < LEVELS) counts.y += BOTH_WAYS(k - i, i);
        if (k + i < LEVELS) counts.z += 2.0f * matrix[i * LEVELS + k + i];
      }
      const float3 shares = counts / all;
      of_margins += (float4)(bits_of(shares.x), bits_of(shares.y), bits_of(shares.z), shares.z / (1 + k * k));
      gap_variance += shares.z * (k - mean_gap) * (k - mean_gap);
    }
    of_margins = sum_over_group(of_margins, scratch);
    gap_variance = sum_over_group(gap_variance, scratch).x;

    const bool is_flat = of_cells.w <= 1;
    const float variance = (of_cells.z + contrast) / 4;
    const float information = is_flat ? 0 : max(2 * of_margins.x - of_cells.y, 0.0f);
    const float own[FEATURES] = {of_cells.x, contrast, is_flat ? 1 : 1 - contrast / (2 * variance),
                                 variance, of_margins.w, 2 * mean, of_cells.z, of_margins.y, of_cells.y,
                                 gap_variance, of_margins.z, is_flat ? 0 : -information / of_margins.x,
                                 sqrt(-expm1(-2 * information))};
    UNROLL for (int k = 0; k < FEATURES; ++k) totals[k] += sums.x > 0 ? own[k] : 0;
    directions += sums.x > 0;
  }
  if (ITEM != 0) return;
  UNROLL for (int k = 0; k < FEATURES; ++k) {
    features[(size_t)BLOCK * FEATURES + k] = directions > 0 ? totals[k] / directions : NAN;
  }
}
