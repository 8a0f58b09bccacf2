// Between dense matrices of type SRC and lists. Column k of a matrix is about object k.

// Lists the rows at which each column is positive, leaving out those before `first`, the columns
// before `first`, and the diagonal unless `with_diagonal`. An item reads MATRIX_STRIP rows, at most
// 32, of one column. Without `keys`, this counts.
KERNEL list_marked_rows(RANGE, global const SRC* restrict matrix, uint width, uint height,
                        uint first, int with_diagonal, global uint* counts,
                        global const uint* offsets, global ulong* keys) {
  FOR_RANGE(item) {
    const uint column = item % width;
    const uint top = item / width * MATRIX_STRIP;
    uint marks = 0;
    UNROLL_ON_GPU for (uint i = 0; i < MATRIX_STRIP; ++i) {
      const uint row = top + i;
      const bool is_marked = matrix[(size_t)min(row, height - 1) * width + column] > 0;
      marks |= (uint)(is_marked & (row >= first) & (row < height) &
                      (with_diagonal | (row != column))) << i;
    }
    if (marks == 0 || column < first) continue;
    if (!keys) {
      atomic_add(counts + column, popcount(marks));
      continue;
    }
    for (uint at = take_places(column, popcount(marks), offsets, counts); marks != 0;
         marks &= marks - 1) {
      keys[at++] = top + LOWEST_BIT(marks);
    }
  }
}

// As in matrices.hpp.
#define TOUCH 0
#define FACES 1

INLINE SRC matrix_entry(int kind, ulong faces, global const ulong* totals, uint column_rank) {
  if (kind == TOUCH) return 1;
  if (kind == FACES) return TRUNCATE_TO(SRC, faces);
#if SRC_IS_REAL
  return (SRC)faces / (SRC)totals[column_rank];
#else
  return 2 * faces > totals[column_rank];  // rounded, with a tie to even
#endif
}

// Enters the contacts in a square matrix of zeros. Without one, it sums the faces of each rank.
KERNEL enter_contacts(RANGE, global const contact* table, global const uint* ids, int kind,
                      global ulong* totals, ulong side, global SRC* matrix) {
  FOR_RANGE(i) {
    global const contact* const slot = table + i;
    const uint a = slot->greater;
    const uint b = slot->lesser_plus_1 - 1;
    if (a == 0) continue;
    const ulong faces = faces_across(slot, 0) + faces_across(slot, 1) + faces_across(slot, 2);
    if (matrix) {
      matrix[ids[a] * side + ids[b]] = matrix_entry(kind, faces, totals, b);
      matrix[ids[b] * side + ids[a]] = matrix_entry(kind, faces, totals, a);
    } else {
      add_faces((global uint*)(totals + a), faces);
      add_faces((global uint*)(totals + b), faces);
    }
  }
}

// Items that write one entry all write the same.
KERNEL mark_overlaps(RANGE, global const uint* restrict columns, global const uint* restrict rows,
                     ulong first, ulong width, global SRC* restrict matrix) {
  FOR_RANGE(i) {
    const ulong at = first + i;
    if (at == 0 || columns[at] != columns[at - 1] || rows[at] != rows[at - 1]) {
      matrix[rows[at] * width + columns[at]] = 1;
    }
  }
}
