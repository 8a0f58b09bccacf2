// Thinning of masks of 32 pixels to a word, as bit_mask.cl has them. Each step of logic serves all
// the pixels of a word at once.

// The word at `place` (column, y, z), and as .x and .z those of its pixels' left and right
// neighbours. Other items may meanwhile clear bits of it that the caller does not use.
INLINE uint3 row_around(global uint* bits, int4 size, int3 place, bool is_changing) {
  if ((uint)place.y >= (uint)size.y || (uint)place.z >= (uint)size.z) return (uint3)(0);
  global uint* const at = bits + (((uint)place.z * size.y + place.y) * size.w + place.x);
#define WORD_AT(step) (is_changing ? GLANCE(at + (step)) : at[step])
  const uint own = WORD_AT(0);
  const uint left = place.x > 0 ? WORD_AT(-1) : 0;
  const uint right = place.x + 1 < size.w ? WORD_AT(1) : 0;
  return (uint3)(own << 1 | left >> 31, own, own >> 1 | right << 31);
}

INLINE int3 place_of_word(uint word, uint columns, uint rows) {
  const uint line = word / columns;
  const uint z = line / rows;
  return (int3)(word - line * columns, line - z * rows, z);
}

DEFINE_WIDE_ADD(add_to_tally, global, 2)

// All items of a group call this, with the same `is_wanted`.
INLINE void tally_deleted(global uint* tally, uint count, int is_wanted, local uint* sum) {
  if (ITEM == 0) *sum = 0;
  SYNC_GROUP();
  if (is_wanted && count != 0) atomic_add(sum, count);
  SYNC_GROUP();
  if (ITEM == 0) add_to_tally(tally, *sum);
}

enum { NW = 1, N = 2, NE = 4, E = 8, SE = 16, S = 32, SW = 64, W = 128 };

// The pixels that have just these neighbours.
INLINE uint with_only(const uint* ring, int neighbors) {
  uint matches = ~0U;
  UNROLL for (int k = 0; k < 8; ++k) matches &= neighbors >> k & 1 ? ring[k] : ~ring[k];
  return matches;
}
#define ONLY(neighbors) with_only(ring, neighbors)

// The rule of Zhang and Suen (1984): the neighbours are one arc of 2 to 6, on the pass's side.
// Then the amendments that scikit-image's results show: the corners of stairs go, and a tip with
// two or three neighbours goes in one pass at most, so that squares and diagonals do not vanish.
INLINE uint deletable_in_plane(const uint* ring, int is_second) {
  uint one_arc = 0, more_arcs = 0, two_set = 0, two_clear = 0;
  UNROLL for (int k = 0; k < 8; ++k) {
    const uint here = ring[k], next = ring[(k + 1) % 8];
    more_arcs |= one_arc & ~here & next;
    one_arc |= ~here & next;
    two_set |= here & next;
    two_clear |= ~(here | next);
  }
  const uint north = ring[1], east = ring[3], south = ring[5], west = ring[7];
  const uint on_arc = ~more_arcs & two_set & two_clear & ~(ONLY(SE | S) | ONLY(NW | W));
  const uint corners = ONLY(E | S) | ONLY(N | W) | ONLY(S | W);
  if (is_second) {
    const uint tips = ONLY(NW | N) | ONLY(N | NE) | ONLY(NE | E) | ONLY(N | NE | E) | ONLY(W | NW | N);
    const uint stairs = ONLY(N | E | SE) | ONLY(E | S | SW) | ONLY(NE | E | S | SW) | ONLY(SE | S | W);
    return (on_arc & ~(north & west & (east | south)) & ~tips) | corners | stairs;
  }
  const uint tips = ONLY(E | SE) | ONLY(S | SW) | ONLY(SW | W) | ONLY(E | SE | S) | ONLY(S | SW | W);
  const uint stairs = ONLY(N | E) | ONLY(NW | N | E) | ONLY(W | N | NE) | ONLY(S | W | NW) |
                      ONLY(SW | W | N) | ONLY(SW | W | N | NE);
  return (on_arc & ~(south & east & (north | west)) & ~tips) | corners | stairs;
}

KERNEL thin_planes(global const uint* src, global uint* restrict dst, int4 size, uint words,
                   int is_second, global uint* tally, int tallies) {
  local uint sum;
  uint deleted = 0;
  FOR_ITEMS(item, WORD_BLOCK) {
    const uint word = BLOCK * WORD_BLOCK + item;
    if (word >= words) break;
    const uint own = src[word];
    uint gone = 0;
    if (own != 0) {
      const int3 place = place_of_word(word, size.w, size.y);
      const uint3 above = row_around((global uint*)src, size, place - (int3)(0, 1, 0), false);
      const uint3 beside = row_around((global uint*)src, size, place, false);
      const uint3 below = row_around((global uint*)src, size, place + (int3)(0, 1, 0), false);
      const uint ring[8] = {above.x, above.y, above.z, beside.z, below.z, below.y, below.x, beside.x};
      gone = own & ~(above.y & below.y & beside.x & beside.z);
      if (gone != 0) gone &= deletable_in_plane(ring, is_second);
    }
    dst[word] = own & ~gone;
    deleted += popcount(gone);
  }
  tally_deleted(tally, deleted, tallies, &sum);
}

// The 27 pixels around each, x fastest.
INLINE void load_cube(uint* cube, global uint* bits, int4 size, int3 place, bool is_changing) {
  UNROLL for (int row = 0; row < 9; ++row) {
    const int3 step = (int3)(0, row % 3 - 1, row / 3 - 1);
    const uint3 three = row_around(bits, size, place + step, is_changing && row == 4);
    cube[3 * row] = three.x, cube[3 * row + 1] = three.y, cube[3 * row + 2] = three.z;
  }
}

// A voxel has 8 corners, with a bit for each axis; 6 faces, two for each axis; and 12 edges, four
// along each axis.
#define STRIDE(axis) ((axis) == 0 ? 1 : (axis) == 1 ? 3 : 9)
#define FACE_STEP(face) (((face) % 2 * 2 - 1) * STRIDE((face) / 2))
#define EDGE_FACE(edge, k) (((edge) / 4 + 1 + (k)) % 3 * 2 + ((edge) >> (k) & 1))
#define FACE_BIT(face) ((face) % 2 << (face) / 2)
#define EDGE_CORNER(edge, k) (FACE_BIT(EDGE_FACE(edge, 0)) | FACE_BIT(EDGE_FACE(edge, 1)) | (k) << (edge) / 4)

// For which of `wanted` the `nodes` that are present are one piece, given the 12 `links`.
#define DEFINE_IS_ONE_PIECE(name, count, END)                                    \
  INLINE uint name(const uint* nodes, const uint* links, uint wanted) {          \
    uint reached[count], any = 0, missed, grown;                                 \
    UNROLL for (int k = 0; k < count; ++k) {                                     \
      reached[k] = nodes[k] & ~any;                                              \
      any |= nodes[k];                                                           \
    }                                                                            \
    do {                                                                         \
      missed = grown = 0;                                                        \
      UNROLL for (int edge = 0; edge < 12; ++edge) {                             \
        const uint passes = links[edge] & (reached[END(edge, 0)] ^ reached[END(edge, 1)]); \
        reached[END(edge, 0)] |= passes;                                         \
        reached[END(edge, 1)] |= passes;                                         \
        grown |= passes;                                                         \
      }                                                                          \
      UNROLL for (int k = 0; k < count; ++k) missed |= nodes[k] & ~reached[k];   \
    } while (grown & missed & wanted);                                           \
    return wanted & any & ~missed;                                               \
  }
DEFINE_IS_ONE_PIECE(corners_are_one_piece, 8, EDGE_CORNER)
DEFINE_IS_ONE_PIECE(faces_are_one_piece, 6, EDGE_FACE)

// A voxel can go without a change of topology if the part of its surface that touches other voxels
// is one piece, and the rest is one too (Kong 1995).
INLINE uint simple_among(const uint* cube, uint wanted) {
  uint free_faces[6], free_edges[12], touched_edges[12], touched_corners[8];
  UNROLL for (int face = 0; face < 6; ++face) free_faces[face] = ~cube[13 + FACE_STEP(face)];
  UNROLL for (int k = 0; k < 8; ++k) touched_corners[k] = cube[(k & 1) * 2 + (k & 2) * 3 + (k >> 2) * 18];
  UNROLL for (int edge = 0; edge < 12; ++edge) {
    const int one = EDGE_FACE(edge, 0), other = EDGE_FACE(edge, 1);
    free_edges[edge] = free_faces[one] & free_faces[other] & ~cube[13 + FACE_STEP(one) + FACE_STEP(other)];
    touched_edges[edge] = ~free_edges[edge];
    touched_corners[EDGE_CORNER(edge, 0)] |= touched_edges[edge];
    touched_corners[EDGE_CORNER(edge, 1)] |= touched_edges[edge];
  }
  return corners_are_one_piece(touched_corners, touched_edges,
                               faces_are_one_piece(free_faces, free_edges, wanted));
}

// Marks the simple voxels that are open towards `side` and are no end of a line.
KERNEL mark_layer(global const uint* bits, global uint* restrict marks, int4 size, uint words, int4 side) {
  FOR_ITEMS(item, WORD_BLOCK) {
    const uint word = BLOCK * WORD_BLOCK + item;
    if (word >= words) break;
    uint marked = bits[word];
    int3 place = (int3)(0);
    if (marked != 0) {
      place = place_of_word(word, size.w, size.y);
      const uint3 cover = row_around((global uint*)bits, size, place + (int3)(0, side.yz), false);
      marked &= ~(side.x < 0 ? cover.x : side.x > 0 ? cover.z : cover.y);
    }
    if (marked != 0) {
      uint cube[27], one = 0, several = 0;
      load_cube(cube, (global uint*)bits, size, place, false);
      UNROLL for (int k = 0; k < 27; ++k) {
        if (k == 13) continue;
        several |= one & cube[k];
        one |= cube[k];
      }
      marked = simple_among(cube, marked & several);
    }
    marks[word] = marked;
  }
}

// Deletes the marked voxels that are still simple, among those whose coordinates have the parities
// in the bits of `field`. No two of these are neighbours, so the order does not matter.
KERNEL delete_subfield(global uint* bits, global const uint* restrict marks, int4 size, int field,
                       uint rows, uint words, global uint* tally, int tallies) {
  local uint sum;
  uint deleted = 0;
  FOR_ITEMS(item, WORD_BLOCK) {
    const uint index = BLOCK * WORD_BLOCK + item;
    if (index >= words) break;
    const int3 place = place_of_word(index, size.w, rows) * (int3)(1, 2, 2) + (int3)(0, field >> 1 & 1, field >> 2);
    const uint word = ((uint)place.z * size.y + place.y) * size.w + place.x;
    const uint marked = marks[word] & 0x55555555U << (field & 1);
    if (marked == 0) continue;
    uint cube[27];
    load_cube(cube, bits, size, place, true);
    const uint gone = simple_among(cube, marked);
    if (gone != 0) POKE(bits + word, cube[13] & ~gone);
    deleted += popcount(gone);
  }
  tally_deleted(tally, deleted, tallies, &sum);
}
