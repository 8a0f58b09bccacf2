// Per-object second moments and distances to two points, all in integers, so they are the same on
// every run and device. As in statistics.cl, an item sums down a column and a work-group gathers
// its columns in local memory. Pixels are ranks, and count from their object's corner. A record is:
//
//   SUMS sums of 3 words: x, y, z; xx, yy, zz; xy, xz, yz; the distance to each point
//   for each point, the greatest distance

#define POINTS 2
#define SUMS (9 + POINTS)
#define RECORD_WORDS (3 * SUMS + POINTS)
#define LOCAL_SLOTS 64

DEFINE_WIDE_ADD(add_locally, local, 3)
DEFINE_WIDE_ADD(add_globally, global, 3)

// The offset from a point along an axis is (position * step - centre) / 2^32, in a unit that the
// host chose to keep it within 2^30.
typedef struct {
  ulong corner[3];
  ulong step[POINTS][3];
  ulong centre[POINTS][3];
} frame;

INLINE ulong squared_offset(uint position, ulong step, ulong centre) {
  const int offset = (int)((position * step - centre) >> 32);
  return (long)offset * offset;
}

// The whole number nearest to the root, whatever the error of the device's sqrt.
INLINE uint nearest_root(ulong square) {
  const float rough = sqrt((float)square);
  uint root = (uint)rough;
  root += (int)((float)(long)(square - (ulong)root * root) / (2 * rough + 1));
  while ((ulong)root * (root + 1) < square) ++root;
  while (root > 0 && (ulong)root * (root - 1) >= square) --root;
  return root;
}

// `rows` are the pixels of one object in the column that starts at `top`, one bit each.
INLINE void add_column(uint rank, uint rows, uint3 top, global const frame* restrict own,
                       local uint* owners, local uint* tile_records, global uint* records) {
  const uint x = top.x - (uint)own->corner[0];
  const uint first_y = top.y - (uint)own->corner[1];
  const uint z = top.z - (uint)own->corner[2];
  ulong across[POINTS];
  ulong distances[POINTS];
  uint farthest[POINTS];
  UNROLL for (int p = 0; p < POINTS; ++p) {
    across[p] = squared_offset(x, own->step[p][0], own->centre[p][0]) +
                squared_offset(z, own->step[p][2], own->centre[p][2]);
    distances[p] = farthest[p] = 0;
  }
  const ulong count = popcount(rows);
  ulong sum_y = 0;
  ulong sum_yy = 0;
  for (; rows != 0; rows &= rows - 1) {
    const uint y = first_y + LOWEST_BIT(rows);
    sum_y += y;
    sum_yy += (ulong)y * y;
    UNROLL for (int p = 0; p < POINTS; ++p) {
      const uint distance =
          nearest_root(across[p] + squared_offset(y, own->step[p][1], own->centre[p][1]));
      distances[p] += distance;
      farthest[p] = max(farthest[p], distance);
    }
  }
  const ulong sums[SUMS] = {count * x, sum_y,         count * z, count * x * x,
                            sum_yy,    count * z * z, sum_y * x, count * x * z,
                            sum_y * z, distances[0],  distances[1]};

#define ADD_TO(record, add)                                               \
  UNROLL for (int i = 0; i < SUMS; ++i) add((record) + 3 * i, sums[i]);   \
  UNROLL for (int p = 0; p < POINTS; ++p) atomic_max((record) + 3 * SUMS + p, farthest[p]);
  const uint slot = (rank * 2654435761U >> 16) % LOCAL_SLOTS;
  const uint owner = atomic_cmpxchg(owners + slot, 0, rank + 1);
  if (owner == 0 || owner == rank + 1) {
    ADD_TO(tile_records + slot * RECORD_WORDS, add_locally)
  } else {
    ADD_TO(records + (size_t)rank * RECORD_WORDS, add_globally)
  }
}

// A tile is TILE_STRIPS strips of TILE_SIDE x TILE_SIDE pixels, stacked along z first, then y.
KERNEL sum_shapes(global const uint* restrict ranks, int width, int height, int depth,
                  int with_background, global const frame* restrict frames, global uint* records) {
  local uint owners[LOCAL_SLOTS];  // rank + 1
  local uint tile_records[LOCAL_SLOTS * RECORD_WORDS];
  FOR_ITEMS(i, LOCAL_SLOTS) owners[i] = 0;
  FOR_ITEMS(i, LOCAL_SLOTS * RECORD_WORDS) tile_records[i] = 0;
  SYNC_GROUP();

  const uint tiles_x = (width - 1) / TILE_SIDE + 1;
  FOR_ITEMS(task, TILE_SIDE * TILE_STRIPS) {
    const uint strip = BLOCK / tiles_x * TILE_STRIPS + task / TILE_SIDE;
    const uint3 top = (uint3)(BLOCK % tiles_x * TILE_SIDE + task % TILE_SIDE,
                              strip / depth * TILE_SIDE, strip % depth);
    if (top.x >= width || top.y >= height) continue;
    global const uint* const column = ranks + ((ulong)top.z * height + top.y) * width + top.x;
    const int rows = min(TILE_SIDE, height - (int)top.y);
#define RANK_AT(row) column[(ulong)(uint)(row) * (uint)width]

    uint left = with_background ? ~0U : 0;
    UNROLL for (int row = 0; row < TILE_SIDE; ++row) {
      left |= (uint)(RANK_AT(min(row, rows - 1)) != 0) << row;
    }
    left &= LOW_BITS(rows);
    while (left != 0) {
      const uint before = left;
      const uint rank = RANK_AT(LOWEST_BIT(left));
      do left &= left - 1;
      while (left != 0 && RANK_AT(LOWEST_BIT(left)) == rank);
      add_column(rank, before ^ left, top, frames + rank, owners, tile_records, records);
    }
  }
  SYNC_GROUP();

  FOR_ITEMS(task, LOCAL_SLOTS * (SUMS + POINTS)) {
    const int slot = task / (SUMS + POINTS);
    const int field = task % (SUMS + POINTS);
    if (owners[slot] == 0) continue;
    const int word = field < SUMS ? 3 * field : 2 * SUMS + field;
    local const uint* const from = tile_records + slot * RECORD_WORDS + word;
    global uint* const to = records + (size_t)(owners[slot] - 1) * RECORD_WORDS + word;
    if (field >= SUMS) {
      atomic_max(to, from[0]);
      continue;
    }
    add_globally(to, upsample(from[1], from[0]));
    if (from[2] != 0) atomic_add(to + 2, from[2]);
  }
}
