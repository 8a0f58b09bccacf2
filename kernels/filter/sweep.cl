// A small separable filter along all three axes, with one read and one write of the volume. A
// work-group carries a tile through a stretch of planes. It filters each plane along y into local
// memory and along x into registers, where the partial results of the next planes wait.
//
// It follows settle.cl for weighted sums, and extreme.cl otherwise. The host defines RADIUS_X, _Y
// and _Z, the tile's WIDTH, and the QUADS, runs of four results, for each item.

#ifdef REAL
#define DST REAL
#define CELL REAL
#define NEUTRAL (-0.0f)  // adding to it changes no number, not even a zero
#define TAP(partial, weight, value) fma(weight, value, partial)
#define NOTE(result) widen(&range, result)
INLINE void widen(float2* range, float result) {
  const float finite = fma(result, 0.0f, result);  // or NaN
  *range = (float2)(fmin(range->x, finite), fmax(range->y, finite));
}
#else
#define DST SRC
#define NOTE(result) (void)(result)
#define TAP(partial, weight, value) COMBINE(partial, value)
#endif

#define CELL4 JOIN(CELL, 4)
#define QUADS_ACROSS (WIDTH / 4)
#define HEIGHT (QUADS * GROUP / QUADS_ACROSS)
#define COLUMNS (WIDTH + 2 * RADIUS_X)
#define ROW_QUADS ((COLUMNS + 3) / 4)
#define PARTS_DOWN (GROUP / COLUMNS)  // items that share a column
#define PART_ROWS ((HEIGHT - 1) / PARTS_DOWN + 1)
#define PLANE_QUADS (PARTS_DOWN * PART_ROWS * ROW_QUADS)
#define FETCHED (PART_ROWS + 2 * RADIUS_Y)
#define FETCHED_QUADS ((FETCHED + 3) / 4)
#define WINDOW_QUADS ((2 * RADIUS_X + 7) / 4)

#define FOR_TAPS(k, radius) UNROLL for (int k = 0; k <= 2 * (radius); ++k)
#define FOR_VALUES(u) UNROLL for (int u = 0; u < 4 * QUADS; ++u)

typedef struct {
  float at[31];
} tap_weights;

// The rows' offsets stay in local memory, since the waiting results need the registers.
INLINE void fetch(SRC* fetched, global const SRC* column, local const uint4* rows) {
  UNROLL for (int j = 0; j < FETCHED_QUADS; ++j) {
    const uint4 quad = rows[j];
    uint offsets[4];
    SPREAD_QUAD(offsets, quad);
    UNROLL for (int i = 0; i < 4; ++i) {
      if (4 * j + i < FETCHED) fetched[4 * j + i] = column[offsets[i]];
    }
  }
}

// size.w is the number of planes that a work-group writes. The weights along z are reversed. Of
// weighted sums, each group's least and greatest finite result go to `extremes`.
KERNEL sweep(global const SRC* restrict src, global DST* restrict dst, int4 size, int slack,
             tap_weights along_x, tap_weights along_y, tap_weights along_z,
             global float2* restrict extremes) {
  local CELL4 between[2 * PLANE_QUADS];
  local uint4 row_offsets[PARTS_DOWN * FETCHED_QUADS];
  const uint tiles_x = (size.x - 1) / WIDTH + 1;
  const uint tiles_y = (size.y - 1) / HEIGHT + 1;
  const int x0 = BLOCK % tiles_x * WIDTH;
  const int y0 = BLOCK / tiles_x % tiles_y * HEIGHT;
  const int z0 = BLOCK / tiles_x / tiles_y * size.w;
  const int end = z0 + min(size.w, size.z - z0) + RADIUS_Z;
  const uint plane = (uint)size.x * size.y;
  FOR_ITEMS(i, 4 * PARTS_DOWN * FETCHED_QUADS) {
    const int y = y0 + i / (4 * FETCHED_QUADS) * PART_ROWS + i % (4 * FETCHED_QUADS) - RADIUS_Y;
    ((local uint*)row_offsets)[i] = (uint)border_index(y, size.y) * size.x;
  }
  SYNC_GROUP();

  const bool has_column = ITEM < PARTS_DOWN * COLUMNS;
  const int part = ITEM / COLUMNS;
  global const SRC* const column = src + border_index(x0 + ITEM % COLUMNS - RADIUS_X, size.x);
  SRC fetched[FETCHED];
#define FETCH(at) \
  fetch(fetched, column + (ulong)border_index(at, size.z) * plane, row_offsets + part * FETCHED_QUADS)

  const int x = x0 + ITEM % QUADS_ACROSS * 4;
  const int first_row = ITEM / QUADS_ACROSS * QUADS;
  CELL values[4 * QUADS];
  CELL waiting[2 * RADIUS_Z + 1][4 * QUADS];
  FOR_TAPS(k, RADIUS_Z) FOR_VALUES(u) waiting[k][u] = NEUTRAL;

  float2 range = NAN;
  int side = 0;
  int next = z0 - RADIUS_Z;  // where the plane changes: a border may repeat one
  if (has_column) FETCH(next);
  for (int z = next; z < end; ++z) {
#define FOR_QUADS(row) \
  UNROLL for (int row = 0; row < QUADS; ++row) if (is_due && y0 + first_row + row < size.y)
#define QUAD_AT(row) ((ulong)(z - RADIUS_Z) * plane + ((uint)(y0 + first_row + (row)) * size.x + x))
    const bool is_due = z - RADIUS_Z >= z0 && x < size.x;
#ifdef REAL  // these come from the cache while the plane is filtered
    JOIN(SRC, 4) originals[QUADS] = {0};
    FOR_QUADS(row) {
      global const SRC* const from = src + QUAD_AT(row);
      if (size.x % 4 == 0) {
        originals[row] = *(global const JOIN(SRC, 4)*)from;
      } else {
        const int last = size.x - 1 - x;
        originals[row] = (JOIN(SRC, 4))(from[0], from[min(1, last)], from[min(2, last)], from[min(3, last)]);
      }
    }
#define RESULT(u) settled(results[4 * row + (u)], originals[row].s##u, slack)
#else
#define RESULT(u) results[4 * row + (u)]
#endif

    if (z == next) {
      while (next < end && border_index(next, size.z) == border_index(z, size.z)) ++next;
      side = PLANE_QUADS - side;  // two planes in turn need only one barrier each
      if (has_column) {
        CELL sums[PART_ROWS];
#define FOR_ROWS(u) UNROLL for (int u = 0; u < PART_ROWS; ++u)
        FOR_ROWS(u) sums[u] = NEUTRAL;
        FOR_TAPS(k, RADIUS_Y) FOR_ROWS(u) sums[u] = TAP(sums[u], along_y.at[k], (CELL)fetched[u + k]);
        if (next < end) FETCH(next);
        local CELL* const to = (local CELL*)(between + side + part * PART_ROWS * ROW_QUADS);
        FOR_ROWS(u) to[u * 4 * ROW_QUADS + ITEM % COLUMNS] = sums[u];
      }
      SYNC_GROUP();

      CELL window[QUADS][4 * WINDOW_QUADS];
      local const CELL4* const from = between + side + first_row * ROW_QUADS + (x - x0) / 4;
      UNROLL for (int j = 0; j < WINDOW_QUADS; ++j) {
        UNROLL for (int row = 0; row < QUADS; ++row) {
          const CELL4 quad = from[row * ROW_QUADS + j];
          SPREAD_QUAD(window[row] + 4 * j, quad);
        }
      }
      FOR_VALUES(u) values[u] = NEUTRAL;
      FOR_TAPS(k, RADIUS_X) FOR_VALUES(u) values[u] = TAP(values[u], along_x.at[k], window[u / 4][u % 4 + k]);
    }

    CELL results[4 * QUADS];
    FOR_VALUES(u) results[u] = TAP(waiting[0][u], along_z.at[0], values[u]);
    UNROLL for (int k = 1; k <= 2 * RADIUS_Z; ++k) {
      FOR_VALUES(u) waiting[k - 1][u] = TAP(waiting[k][u], along_z.at[k], values[u]);
    }
    FOR_QUADS(row) {
      global DST* const to = dst + QUAD_AT(row);
      const JOIN(DST, 4) quad = (JOIN(DST, 4))(RESULT(0), RESULT(1), RESULT(2), RESULT(3));
      if (size.x % 4 == 0) {
        *(global JOIN(DST, 4)*)to = quad;
        NOTE(quad.s0), NOTE(quad.s1), NOTE(quad.s2), NOTE(quad.s3);
      } else {
        NOTE(to[0] = quad.s0);
        if (x + 1 < size.x) NOTE(to[1] = quad.s1);
        if (x + 2 < size.x) NOTE(to[2] = quad.s2);
        if (x + 3 < size.x) NOTE(to[3] = quad.s3);
      }
    }
  }

#ifdef REAL
  local float2* const ranges = (local float2*)between;
  SYNC_GROUP();
  ranges[ITEM] = range;
  for (int apart = GROUP / 2; apart > 0; apart /= 2) {
    SYNC_GROUP();
    if (ITEM >= apart) continue;
    const float2 other = ranges[ITEM + apart];
    ranges[ITEM] = range = (float2)(fmin(range.x, other.x), fmax(range.y, other.y));
  }
  if (ITEM == 0) extremes[BLOCK] = range;
#endif
}
