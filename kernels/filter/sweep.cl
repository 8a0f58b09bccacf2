// A small separable filter along all three axes, with one read and one write of the volume. A
// work-group carries a tile through a stretch of planes. It filters each plane along y into local
// memory and along x into registers, where the partial results of the next planes wait.
//
// The file before this one defines SWEEP_SRC and SWEEP_DST, the type CELL to work in,
// TAP(partial, weight, value), and the NEUTRAL partial result. If SWEEP_SETTLES, results go through
// its settled().

#if SWEEP_WIDTH > 0

#define MOST_TAPS (2 * SWEEP_REACH + 1)
#define QUADS_ACROSS (SWEEP_WIDTH / 4)
#define QUADS 2  // runs of four results for each item
#define SWEEP_HEIGHT (QUADS * GROUP / QUADS_ACROSS)
#define SWEEP_PITCH (SWEEP_WIDTH + 2 * SWEEP_REACH)
#define PARTS_DOWN (GROUP / SWEEP_PITCH)  // items that share a column
#define PART_ROWS ((SWEEP_HEIGHT - 1) / PARTS_DOWN + 1)
#define PLANE_QUADS (PARTS_DOWN * PART_ROWS * SWEEP_PITCH / 4)
#define CELL4 JOIN(CELL, 4)

typedef struct {
  float at[17];
} tap_weights;

// Runs the statement that follows for the taps after the first, with one test for each two.
#define FOR_LATER_TAPS(k, radius)                 \
  UNROLL for (int pair = 0; pair < reach; ++pair) \
    if (pair < (radius))                          \
      UNROLL for (int k = 2 * pair + 1; k <= 2 * pair + 2; ++k)

// `reach` is a constant that bounds the radii, and so the registers in use. The weights along z
// are reversed.
INLINE void sweep(const int reach, int3 radius, int slack, global const SWEEP_SRC* restrict src,
                  global SWEEP_DST* restrict dst, int4 size, const tap_weights* along_x,
                  const tap_weights* along_y, const tap_weights* along_z, local CELL4* between) {
  const uint tiles_x = (size.x - 1) / SWEEP_WIDTH + 1;
  const uint tiles_y = (size.y - 1) / SWEEP_HEIGHT + 1;
  const int x0 = BLOCK % tiles_x * SWEEP_WIDTH;
  const int y0 = BLOCK / tiles_x % tiles_y * SWEEP_HEIGHT;
  const int z0 = BLOCK / tiles_x / tiles_y * size.w;
  const int end = z0 + min(size.w, size.z - z0) + radius.z;
  const uint plane = (uint)size.x * size.y;

  const int columns = SWEEP_WIDTH + 2 * reach;
  const bool has_column = ITEM < PARTS_DOWN * columns;
  const int top = ITEM / columns * PART_ROWS;
  const int column = border_index(x0 + ITEM % columns - radius.x, size.x);
  uint offsets[PART_ROWS + 2 * SWEEP_REACH];
  SWEEP_SRC fetched[PART_ROWS + 2 * SWEEP_REACH];
#define FOR_FETCHED(j) UNROLL for (int j = 0; j < PART_ROWS + 2 * reach; ++j)
#define FETCH(z)                                                   \
  {                                                                \
    global const SWEEP_SRC* const from = src + (ulong)(z) * plane; \
    FOR_FETCHED(j) fetched[j] = from[offsets[j]];                  \
  }
  FOR_FETCHED(j) offsets[j] = (uint)border_index(y0 + top + j - radius.y, size.y) * size.x + column;

  const int x = x0 + ITEM % QUADS_ACROSS * 4;
  const int first_row = ITEM / QUADS_ACROSS * QUADS;
  CELL values[4 * QUADS];
  CELL waiting[MOST_TAPS][4 * QUADS];
#define FOR_VALUES(u) UNROLL for (int u = 0; u < 4 * QUADS; ++u)
  UNROLL for (int k = 0; k <= 2 * reach; ++k) FOR_VALUES(u) waiting[k][u] = NEUTRAL;

  int side = 0;
  int next = z0 - radius.z;  // where the plane changes: a border may repeat one
  if (has_column) FETCH(border_index(next, size.z))
  for (int z = next; z < end; ++z) {
    if (z == next) {
      while (next < end && border_index(next, size.z) == border_index(z, size.z)) ++next;
      side = PLANE_QUADS - side;  // two planes in turn need only one barrier each
      if (has_column) {
        CELL sums[PART_ROWS];
#define FOR_ROWS(u) UNROLL for (int u = 0; u < PART_ROWS; ++u)
        FOR_ROWS(u) sums[u] = TAP(NEUTRAL, along_y->at[0], (CELL)fetched[u]);
        FOR_LATER_TAPS(k, radius.y) {
          FOR_ROWS(u) sums[u] = TAP(sums[u], along_y->at[k], (CELL)fetched[u + k]);
        }
        if (next < end) FETCH(border_index(next, size.z))
        local CELL* const to = (local CELL*)(between + side) + top * SWEEP_PITCH + ITEM % columns;
        FOR_ROWS(u) to[u * SWEEP_PITCH] = sums[u];
      }
      SYNC_GROUP();

      CELL window[QUADS][4 + 2 * SWEEP_REACH];
      local const CELL4* const from = between + side + first_row * (SWEEP_PITCH / 4) + (x - x0) / 4;
      UNROLL for (int j = 0; j <= reach / 2; ++j) {
        UNROLL for (int row = 0; row < QUADS; ++row) {
          const CELL4 quad = from[row * (SWEEP_PITCH / 4) + j];
          window[row][4 * j] = quad.s0;
          window[row][4 * j + 1] = quad.s1;
          window[row][4 * j + 2] = quad.s2;
          window[row][4 * j + 3] = quad.s3;
        }
      }
      FOR_VALUES(u) values[u] = TAP(NEUTRAL, along_x->at[0], window[u / 4][u % 4]);
      FOR_LATER_TAPS(k, radius.x) {
        FOR_VALUES(u) values[u] = TAP(values[u], along_x->at[k], window[u / 4][u % 4 + k]);
      }
    }

#define FOR_QUADS(row) \
  UNROLL for (int row = 0; row < QUADS; ++row) if (is_due && y0 + first_row + row < size.y)
#define QUAD_AT(row) ((ulong)(z - radius.z) * plane + ((uint)(y0 + first_row + (row)) * size.x + x))
    const bool is_due = z - radius.z >= z0 && x < size.x;
#if SWEEP_SETTLES  // these come from the cache while the waiting results move on
    SWEEP_SRC originals[4 * QUADS] = {0};
    FOR_QUADS(row) {
      global const SWEEP_SRC* const from = src + QUAD_AT(row);
      if (size.x % 4 == 0) {
        const JOIN(SWEEP_SRC, 4) quad = *(global const JOIN(SWEEP_SRC, 4)*)from;
        originals[4 * row] = quad.s0;
        originals[4 * row + 1] = quad.s1;
        originals[4 * row + 2] = quad.s2;
        originals[4 * row + 3] = quad.s3;
      } else {
        UNROLL for (int u = 0; u < 4; ++u) originals[4 * row + u] = x + u < size.x ? from[u] : 0;
      }
    }
#define RESULT(u) settled(results[4 * row + (u)], originals[4 * row + (u)], slack)
#else
#define RESULT(u) results[4 * row + (u)]
#endif
    CELL results[4 * QUADS];
    FOR_VALUES(u) results[u] = TAP(waiting[0][u], along_z->at[0], values[u]);
    FOR_LATER_TAPS(k, radius.z) {
      FOR_VALUES(u) waiting[k - 1][u] = TAP(waiting[k][u], along_z->at[k], values[u]);
    }
    FOR_QUADS(row) {
      global SWEEP_DST* const to = dst + QUAD_AT(row);
      if (size.x % 4 == 0) {
        *(global JOIN(SWEEP_DST, 4)*)to =
            (JOIN(SWEEP_DST, 4))(RESULT(0), RESULT(1), RESULT(2), RESULT(3));
      } else {
        UNROLL for (int u = 0; u < 4; ++u) {
          if (x + u < size.x) to[u] = RESULT(u);
        }
      }
    }
  }
}

// size.w is the number of planes that a work-group writes, and radius.w the slack.
#define SWEEP_PARAMETERS                                                                        \
  global const SWEEP_SRC *restrict src, global SWEEP_DST *restrict dst, int4 size, int4 radius, \
      tap_weights along_x, tap_weights along_y, tap_weights along_z
#define SWEEP(reach, radii)             \
  local CELL4 between[2 * PLANE_QUADS]; \
  sweep(reach, radii, radius.w, src, dst, size, &along_x, &along_y, &along_z, between)

KERNEL sweep_within_4(SWEEP_PARAMETERS) { SWEEP(4, radius.xyz); }
#if SWEEP_REACH == 8  // tests between so many taps would cost all that the sweep gains
KERNEL sweep_at_8(SWEEP_PARAMETERS) { SWEEP(8, (int3)8); }
#else
KERNEL sweep_within_2(SWEEP_PARAMETERS) { SWEEP(2, radius.xyz); }
#endif

#endif
