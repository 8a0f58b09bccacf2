// The largest ball over each pixel. Each pixel is the centre of a ball, whose squared radius is its
// `cost`, as in the distance transform. A tree holds the greatest cost in each cell of the image, so
// that a search skips the cells whose balls are too small or too far off.
//
// A cell has 8 parts, which are cells of the level below, or at level 0 pixels. It is stored as the
// costs of those.

#define COSTS JOIN(COST, 8)
#define AS_COSTS JOIN(convert_, COSTS)
#define MOST_COST (COST_BYTES == 4 ? INT_MAX : LONG_MAX)
#define PARTS ((uint8)(0, 1, 2, 3, 4, 5, 6, 7))

typedef struct {
  uint4 part_log;  // of a part's extents
  uint4 split_log;  // of the parts along each axis
  uint4 cells;  // along each axis; .w is where the level starts in the tree
} level;

typedef union {
  COSTS all;
  COST at[8];
} eight_costs;

INLINE uint cell_index(uint3 cell, uint4 cells) {
  return cells.w + (cell.z * cells.y + cell.y) * cells.x + cell.x;
}

INLINE uint3 cell_at(uint index, uint4 cells) {
  const uint line = index / cells.x;
  const uint z = line / cells.y;
  return (uint3)(index - line * cells.x, line - z * cells.y, z);
}

#define PART_X(cell, log, k) ((cell).x << (log).x | ((k) & ((1U << (log).x) - 1)))
#define PART_Y(cell, log, k) ((cell).y << (log).y | ((k) >> (log).x & ((1U << (log).y) - 1)))
#define PART_Z(cell, log, k) (((cell).z << (log).z) + ((k) >> ((log).x + (log).y)))
INLINE uint3 part_of(uint3 cell, uint4 log, uint k) {
  return (uint3)(PART_X(cell, log, k), PART_Y(cell, log, k), PART_Z(cell, log, k));
}

INLINE bool is_within(uint3 at, uint4 extents) { return at.x < extents.x && at.y < extents.y && at.z < extents.z; }

INLINE ulong raster_index(uint3 at, uint4 size) { return ((ulong)at.z * size.y + at.y) * size.x + at.x; }

#define DEFINE_FOLD(name, fold)                            \
  INLINE COST name(COSTS costs) {                          \
    const JOIN(COST, 4) four = fold(costs.lo, costs.hi);   \
    return fold(fold(four.x, four.y), fold(four.z, four.w)); \
  }
DEFINE_FOLD(greatest_cost, max)
DEFINE_FOLD(least_cost, min)

#define FOR_CELLS(index, cells)   \
  FOR_ITEMS(item, CELL_BLOCK)     \
  for (uint index = BLOCK * CELL_BLOCK + item, once = 1; once && index < (cells).x * (cells).y * (cells).z; once = 0)

// Level 0, from the position of each pixel's nearest zero. Without any, costs are -1.
KERNEL plant_balls(global const long* restrict nearest, uint4 size, long x_weight, long y_weight, long z_weight,
                   global const uint4* restrict table, global COSTS* restrict tree) {
  const long4 weights = (long4)(x_weight, y_weight, z_weight, 0);
  const level own = *(global const level*)table;
  FOR_CELLS(index, own.cells) {
    const uint3 cell = cell_at(index, own.cells);
    eight_costs costs;
    UNROLL for (int k = 0; k < 8; ++k) {
      costs.at[k] = 0;
      const uint3 at = part_of(cell, own.split_log, k);
      if (!is_within(at, size)) continue;
      const long zero = nearest[raster_index(at, size)];
      if (zero < 0) costs.at[k] = -1;
      if (zero < 0 || zero == raster_index(at, size)) continue;
      const long line = zero <= UINT_MAX ? (uint)zero / size.x : zero / size.x;
      const long z = line <= UINT_MAX ? (uint)line / size.y : line / size.y;
      const COST dx = zero - line * size.x - at.x, dy = line - z * size.y - at.y, dz = z - at.z;
      costs.at[k] = (COST)weights.x * dx * dx + (COST)weights.y * dy * dy + (COST)weights.z * dz * dz;
    }
    tree[index] = costs.all;
  }
}

KERNEL gather_balls(global const uint4* restrict table, int height, global COSTS* tree) {
  const level own = ((global const level*)table)[height];
  const uint4 below = ((global const level*)table)[height - 1].cells;
  FOR_CELLS(index, own.cells) {
    const uint3 cell = cell_at(index, own.cells);
    eight_costs costs;
    UNROLL for (int k = 0; k < 8; ++k) {
      const uint3 part = part_of(cell, own.split_log, k);
      costs.at[k] = is_within(part, below) ? greatest_cost(tree[cell_index(part, below)]) : 0;
    }
    tree[own.cells.w + index] = costs.all;
  }
}

// The cost of the gap along one axis between 8 stretches and another.
INLINE COSTS gap_cost(uint8 firsts, uint lengths, uint first, uint length, uint extent, COST weight) {
  const int8 lows = as_int8(min(firsts, (uint8)(extent - 1)));
  const int8 before = (int8)(first) - lows - (int8)(lengths - 1);
  const int8 after = lows - (int8)(first + length - 1);
  const COSTS gap = AS_COSTS(max(max(before, after), (int8)(0)));
  return gap * gap * weight;
}

// Between the parts of a cell and a box.
INLINE COSTS costs_to_box(uint3 cell, uint4 split_log, uint4 part_log, uint3 first, uint3 extents, uint4 size,
                          long4 weights) {
  return gap_cost(PART_X(cell, split_log, PARTS) << part_log.x, 1U << part_log.x, first.x, extents.x, size.x, weights.x) +
         gap_cost(PART_Y(cell, split_log, PARTS) << part_log.y, 1U << part_log.y, first.y, extents.y, size.y, weights.y) +
         gap_cost(PART_Z(cell, split_log, PARTS) << part_log.z, 1U << part_log.z, first.z, extents.z, size.z, weights.z);
}

// Raises `best`, for the 8 pixels of a cell together. The largest balls are tried first.
INLINE COSTS largest_balls(COSTS best, uint3 home, global const level* levels, int top,
                           global const COSTS* tree, uint4 size, long4 weights) {
  const uint4 home_log = levels[0].split_log;
  COST least = least_cost(best);
  uchar waiting[MOST_LEVELS];  // the parts that are yet to be tried, of the cell on each level
  uint3 cell = (uint3)(0);
  bool is_new = true;
  for (int height = top; height <= top;) {
    const level own = levels[height];
    COSTS costs = tree[cell_index(cell, own.cells)];
    const COSTS bits = (COSTS)(1, 2, 4, 8, 16, 32, 64, 128);
    if (is_new) {
      costs &= costs > costs_to_box(cell, own.split_log, own.part_log, home << home_log.xyz,
                                    (uint3)(1) << home_log.xyz, size, weights);
    } else {
      costs &= (bits & (COSTS)(waiting[height])) != (COSTS)(0);
    }
    is_new = false;
    for (COST cost = greatest_cost(costs); cost > least; cost = greatest_cost(costs)) {
      const COST bit = greatest_cost(bits & (costs == (COSTS)(cost)));
      costs &= bits != (COSTS)(bit);
      const uint3 part = part_of(cell, own.split_log, 31 - clz((uint)bit));
      const COSTS gaps = costs_to_box(home, home_log, (uint4)(0), part << own.part_log.xyz,
                                      (uint3)(1) << own.part_log.xyz, size, weights);
      const COSTS gains = max(gaps, best) < (COSTS)(cost);
      if (!any(gains)) continue;
      if (height == 0) {
        best = select(best, (COSTS)(cost), gains);
        least = least_cost(best);
        continue;
      }
      const COSTS left = bits & (costs > (COSTS)(least));
      const JOIN(COST, 4) four = left.lo | left.hi;
      waiting[height] = four.x | four.y | four.z | four.w;
      cell = part;
      is_new = true;
      break;
    }
    height += is_new ? -1 : 1;
    if (!is_new && height <= top) cell >>= levels[height].split_log.xyz;
  }
  return best;
}

KERNEL find_thickness(global const uint4* restrict table, int top, global const COSTS* restrict tree, uint4 size,
                      long x_weight, long y_weight, long z_weight, float unit, global float* restrict dst) {
  global const level* const levels = (global const level*)table;
  const level own = levels[0];
  const long4 weights = (long4)(x_weight, y_weight, z_weight, 0);
  FOR_CELLS(index, own.cells) {
    const uint3 cell = cell_at(index, own.cells);
    eight_costs found;
    found.all = tree[index];
    const COSTS is_object = found.all > (COSTS)(0);
    if (any(is_object)) {
      const COSTS start = select((COSTS)((COST)MOST_COST), found.all, is_object);
      found.all = is_object & largest_balls(start, cell, levels, top, tree, size, weights);
    }
    UNROLL for (int k = 0; k < 8; ++k) {
      const uint3 at = part_of(cell, own.split_log, k);
      if (!is_within(at, size)) continue;
      dst[raster_index(at, size)] = found.at[k] < 0 ? INFINITY : 2 * unit * sqrt((float)found.at[k]);
    }
  }
}
