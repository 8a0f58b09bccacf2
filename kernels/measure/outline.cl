// Counts what each object's outline is made of, in integers. Pixels are ranks. The counters are:
//
//   13 directions   pixels whose next one that way is not their own: half the crossings of the outline
//   2 for Euler     the even and the odd cells of the closed cubes, each taken by its first pixel
//   3 in a plane    the path through the centres of the edge pixels, in twelfths of a step along x,
//                   along y and along a diagonal (Benkrid, Crookes and Benkrid, 2000)

#define DIRECTIONS 13
#define EVEN_CELLS 13
#define ODD_CELLS 14
#define PATH 15
#define COUNTERS 18
#define LOCAL_SLOTS 64
#define CENTRE 13
#define FACES_IN_PLANE (1U << 10 | 1U << 12 | 1U << 14 | 1U << 16)

DEFINE_WIDE_ADD(add_globally, global, 2)

INLINE int3 step_of(int bit) { return (int3)(bit % 3, bit / 3 % 3, bit / 9) - 1; }

// A bit for each of the 27 pixels around `at` that belongs to the object.
INLINE uint own_around(global const uint* restrict ranks, int3 size, int3 at, uint rank, bool is_deep) {
  ranks += ((long)at.z * size.y + at.y) * size.x + at.x;
  uint bits = 0;
  UNROLL for (int bit = 0; bit < 27; ++bit) {
    const int3 step = step_of(bit);
    if ((step.z != 0 && !is_deep) || any(at + step < 0 || at + step >= size)) continue;
    bits |= (uint)(ranks[((long)step.z * size.y + step.y) * size.x + step.x] == rank) << bit;
  }
  return bits;
}

// The earlier pixels that share the corner, edge or face of the centre's cube in one direction.
INLINE uint earlier_sharers(int direction) {
  uint bits = 0;
  UNROLL for (int bit = 0; bit < CENTRE; ++bit) {
    bits |= (uint)all(step_of(bit) == 0 || step_of(bit) == step_of(direction)) << bit;
  }
  return bits;
}

INLINE void count_path(global const uint* restrict ranks, int3 size, int3 at, uint rank, uint own,
                       uint* counts) {
  if ((own & FACES_IN_PLANE) == FACES_IN_PLANE) return;
  int3 edges = 0;  // among the neighbours: along x, along y and on a diagonal
  ROLLED for (int bit = 9; bit < 18; ++bit) {
    const int3 step = step_of(bit);
    if (bit == CENTRE || (own >> bit & 1) == 0 ||
        (own_around(ranks, size, at + step, rank, false) & FACES_IN_PLANE) == FACES_IN_PLANE) {
      continue;
    }
    edges += (int3)(step.y == 0, step.x == 0, step.x != 0 && step.y != 0);
  }
  const int straight = edges.x + edges.y;
  const bool is_straight = (straight == 2 || straight == 3) && edges.z <= 2;
  const bool is_diagonal = (straight == 0 && edges.z == 2) || (straight == 1 && edges.z == 3);
  const bool is_bent = straight == 1 && (edges.z == 1 || edges.z == 2);
  const int along_axes = is_straight ? 12 / straight : is_bent ? 6 : 0;
  counts[PATH] = along_axes * edges.x;
  counts[PATH + 1] = along_axes * edges.y;
  counts[PATH + 2] = is_diagonal ? 12 : is_bent ? 6 : 0;
}

// Only the pixels from `first` to before `end` count.
KERNEL count_outlines(global const uint* restrict ranks, int4 extents, int4 first, int4 end, int with_path,
                      global uint* counters) {
  local uint owners[LOCAL_SLOTS];
  local uint gathered[LOCAL_SLOTS * COUNTERS];
  FOR_ITEMS(i, LOCAL_SLOTS) owners[i] = 0;
  FOR_ITEMS(i, LOCAL_SLOTS * COUNTERS) gathered[i] = 0;
  SYNC_GROUP();

  const int3 size = extents.xyz;
  const uint tiles_x = (size.x - 1) / TILE_SIDE + 1;
  ROLLED FOR_ITEMS(task, TILE_SIDE * TILE_SIDE * TILE_STRIPS) {
    const uint strip = BLOCK / tiles_x * TILE_STRIPS + task / (TILE_SIDE * TILE_SIDE);
    const int3 at = (int3)(BLOCK % tiles_x * TILE_SIDE + task % TILE_SIDE,
                           (IS_DEEP ? strip / size.z : strip) * TILE_SIDE + task / TILE_SIDE % TILE_SIDE,
                           IS_DEEP ? strip % size.z : 0);
    if (any(at < first.xyz || at >= end.xyz)) continue;
    const uint rank = ranks[((long)at.z * size.y + at.y) * size.x + at.x];
    if (rank == 0) continue;
    const uint own = own_around(ranks, size, at, rank, IS_DEEP);
    if (own == (IS_DEEP ? LOW_BITS(27) : LOW_BITS(9) << 9)) continue;

    uint counts[COUNTERS] = {0};
    UNROLL for (int k = 0; k < (IS_DEEP ? DIRECTIONS : 4); ++k) counts[k] = ~own >> (CENTRE + 1 + k) & 1;
    int euler = 0;
    UNROLL for (int bit = 0; bit < 27; ++bit) {
      const int3 step = step_of(bit);
      if ((own & earlier_sharers(bit)) == 0) euler += (step.x + step.y + step.z) % 2 != 0 ? 1 : -1;
    }
    counts[EVEN_CELLS] = max(euler, 0);
    counts[ODD_CELLS] = max(-euler, 0);
    if (!IS_DEEP && with_path) count_path(ranks, size, at, rank, own, counts);

    const uint slot = (rank * 2654435761U >> 16) % LOCAL_SLOTS;
    const uint owner = GROUP == 1 && owners[slot] == rank ? rank : atomic_cmpxchg(owners + slot, 0, rank);
    UNROLL for (int k = 0; k < COUNTERS; ++k) {
      if (counts[k] == 0) continue;
      if (owner != 0 && owner != rank) {
        add_globally(counters + 2 * ((size_t)(rank - 1) * COUNTERS + k), counts[k]);
      } else if (GROUP == 1) {
        gathered[slot * COUNTERS + k] += counts[k];
      } else {
        atomic_add(gathered + slot * COUNTERS + k, counts[k]);
      }
    }
  }
  SYNC_GROUP();
  FOR_ITEMS(i, LOCAL_SLOTS * COUNTERS) {
    const uint rank = owners[i / COUNTERS];
    if (rank != 0) add_globally(counters + 2 * ((size_t)(rank - 1) * COUNTERS + i % COUNTERS), gathered[i]);
  }
}
