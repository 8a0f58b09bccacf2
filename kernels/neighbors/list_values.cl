// Turns lists of neighbours into lists of values of type SRC, as the keys of order_keys.cl, and
// reduces each list to one number.

#pragma OPENCL FP_CONTRACT OFF

// As in relation.hpp.
#define MINIMUM 0
#define MAXIMUM 1
#define MEDIAN 2
#define MODE 3
#define MEAN 4
#define DEVIATION 5

#define IS_NAN(key) (SRC_IS_REAL && (KEY)(key) == LAST_KEY)

// Reverses the order of the numbers if `reverse`; NaN stays last.
INLINE KEY turned(KEY key, int reverse) { return reverse && !IS_NAN(key) ? ~key : key; }

// The members that count_members counted, in that order.
KERNEL list_member_values(RANGE, global const uint* neighbor_offsets,
                          global const ulong* neighbors, uint with_own, global const SRC* values,
                          global const uint* offsets, uint rows, global ulong* keys) {
  FOR_RANGE(entry) {
    const uint row = row_of(entry, offsets, rows);
    const uint at = neighbor_offsets[row] + entry - offsets[row];
    const uint end = neighbor_offsets[row + 1];
    keys[entry] = key_of(values[at < end ? neighbors[at] : at - end < with_own ? row : 0]);
  }
}

// A row's distances are a column of the square `matrix`.
KERNEL list_matrix_distances(RANGE, global const uint* offsets, uint rows,
                             global const ulong* neighbors, global const SRC* matrix,
                             global ulong* keys) {
  FOR_RANGE(entry) {
    keys[entry] = key_of(matrix[neighbors[entry] * rows + row_of(entry, offsets, rows)]);
  }
}

// The first `n` distances in each strip of each column, leaving out row 0, and the diagonal if asked.
KERNEL list_extreme_distances(RANGE, global const SRC* restrict matrix, uint width, uint height,
                              int skips_diagonal, uint strip_rows, uint strips, uint n, int reverse,
                              global ulong* restrict keys) {
  FOR_RANGE(item) {
    const uint column = item % width;
    const uint strip = item / width;
    global ulong* const heap = keys + ((size_t)column * strips + strip) * n;
    for (uint i = 0; i < n; ++i) heap[i] = NO_KEY;
    ulong worst = NO_KEY;
    const uint top = 1 + strip * strip_rows;
    for (uint row = top; row < min(height, add_sat(top, strip_rows)); ++row) {
      const ulong key = turned(key_of(matrix[(size_t)row * width + column]), reverse);
      if (key < worst && (row != column || !skips_diagonal)) worst = replace_greatest(heap, n, key);
    }
  }
}

#if SRC_IS_REAL
// `spacing` has a step for each axis, and then their unit.
INLINE SRC distance_between(global const SRC* a, global const SRC* b, global const SRC* spacing,
                            uint axes) {
  SRC squared = 0;
  for (uint axis = 0; axis < axes; ++axis) {
    const SRC step = (a[axis] - b[axis]) * spacing[axis];
    squared += step * step;
  }
  return sqrt(squared) * spacing[axes];
}

// The first point has rank 1.
KERNEL list_point_distances(RANGE, global const uint* offsets, uint rows,
                            global const ulong* neighbors, global const SRC* points,
                            global const SRC* spacing, uint axes, global ulong* keys) {
  FOR_RANGE(entry) {
    const size_t row = row_of(entry, offsets, rows);
    keys[entry] = key_of(distance_between(points + (row - 1) * axes,
                                          points + (neighbors[entry] - 1) * axes, spacing, axes));
  }
}

// An item fills MATRIX_STRIP rows of one column.
KERNEL fill_distance_matrix(RANGE, global const SRC* restrict across,
                            global const SRC* restrict down, global const SRC* restrict spacing,
                            uint axes, uint width, uint height, global SRC* restrict matrix) {
  FOR_RANGE(item) {
    const size_t column = item % width;
    const size_t top = item / width * MATRIX_STRIP;
    for (size_t row = top; row < height && row < top + MATRIX_STRIP; ++row) {
      matrix[row * width + column] =
          row == 0 || column == 0 ? 0
                                  : distance_between(across + (column - 1) * axes,
                                                     down + (row - 1) * axes, spacing, axes);
    }
  }
}
#endif

// The least of the most frequent keys of a sorted list.
INLINE KEY most_frequent(global const ulong* list, uint count) {
  KEY best = list[0];
  uint best_length = 0;
  for (uint i = 0, start = 0; i < count; ++i) {
    if (list[i] != list[start]) start = i;
    if (i - start + 1 > best_length) {
      best_length = i - start + 1;
      best = list[i];
    }
  }
  return best;
}

// Integers are subtracted exactly.
INLINE REAL excess(KEY key, KEY least) {
  return SRC_IS_REAL ? (REAL)pixel_of(key) - (REAL)pixel_of(least) : (REAL)(key - least);
}

// Kahan's compensated sum, so that a long list loses no digits.
INLINE void accumulate(REAL* sum, REAL* lost, REAL value) {
  const REAL corrected = value - *lost;
  const REAL next = *sum + corrected;
  *lost = isfinite(next) ? (next - *sum) - corrected : 0;
  *sum = next;
}

// Summarises the first `limit` keys of each list, which for a median or mode must be sorted.
// Selections skip NaN. An empty list gives 0.
KERNEL summarise_lists(RANGE, global const uint* offsets, global const ulong* keys, uint limit,
                       int reverse, int summary, global SRC* selections, global REAL* averages) {
  FOR_RANGE(row) {
    global const ulong* const list = keys + offsets[row];
    const uint count = min(limit, offsets[row + 1] - offsets[row]);
    KEY least = LAST_KEY;
    KEY greatest = 0;
    uint numbers = 0;
    for (uint i = 0; i < count; ++i) {
      if (IS_NAN(list[i])) continue;
      least = min(least, turned(list[i], reverse));
      greatest = max(greatest, turned(list[i], reverse));
      ++numbers;
    }
    if (summary < MEAN) {
      const KEY chosen = numbers == 0 || summary == MINIMUM ? least
                         : summary == MAXIMUM               ? greatest
                         : summary == MEDIAN                ? (KEY)list[numbers / 2]
                                                            : most_frequent(list, numbers);
      selections[row] = count == 0 ? 0 : pixel_of(chosen);
      continue;
    }
    REAL mean = 0;
    REAL lost = 0;
    for (uint i = 0; i < count; ++i) {
      const KEY key = turned(list[i], reverse);
      accumulate(&mean, &lost, summary == MEAN ? (REAL)pixel_of(key) : excess(key, least));
    }
    mean /= max(count, 1U);
    REAL squares = 0;
    lost = 0;
    for (uint i = 0; i < count && summary == DEVIATION; ++i) {
      const REAL deviation = excess(list[i], least) - mean;
      accumulate(&squares, &lost, deviation * deviation);
    }
    averages[row] = summary == MEAN ? mean : sqrt(squares / max(count, 1U));
  }
}
