// Lowers values by their neighbours' until none can fall. The rules only ever lower, so the end is
// the same in whatever order they are applied.
//
// A work-group takes a tile into local memory and sweeps it until it is at rest. If that changed
// its rim, the tiles beyond are queued. Tiles have 4 or 8 colours, by the parity of their place,
// and a round takes the queue of one colour: no tile is written while another reads it as a halo.
//
// The host defines VALUE, LINKED, CELLS (room for a tile with its halo) and LONGEST_SIDE.

#define HIGHEST ((VALUE)(~0UL >> (64 - 8 * VALUE_BYTES + VALUE_IS_SIGNED)))

#if LINKED
// A pixel falls to `toll` above the least neighbour among the bits of its rule.
#define RULE uint
#define OFFER(du, dv) \
  (VALUE)((rule >> (bit + (du) * u.bit + (dv) * v.bit) & 1) != 0 ? NEIGHBOR(du, dv) : HIGHEST)
#define TAKE(offer) add_sat(offer, (VALUE)toll)
#define CAN_FALL(value, rule) ((rule) != 0)
#else
// A pixel falls to its least neighbour, but not below its rule.
#define RULE VALUE
#define OFFER(du, dv) NEIGHBOR(du, dv)
#define TAKE(offer) max(offer, rule)
#define CAN_FALL(value, rule) ((value) > (rule))
#endif
#define NEIGHBOR(du, dv) cells[from + (du) * u.stride + (dv) * v.stride]
#define LEAST_IN_ROW(dv) min(OFFER(0, dv), min(OFFER(-1, dv), OFFER(1, dv)))

#if GROUP == 1
#define RUN(length) (length)  // the cells that an item takes in one go
#else
#define RUN(length) 1
#endif

// Each plane of a tile, across each axis, has a stamp: the number of the last sweep to change it.
#define STAMPS (LONGEST_SIDE + 2)
#define AT_REST (-1)
#define UNSEEN 0

typedef struct {
  int low;     // the first and last planes that have a pixel that can fall
  int high;
  int stride;  // in cells
  int bit;     // between the links to two neighbours along it
  int stamps;  // where its stamps begin
} tile_axis;

typedef struct {
  int3 extents;
  int3 origin;
  int3 size;
  int axes;
  int side_bits;
  int pitch;
} tile;

// A cell's place in the tile, where the halo begins at 0. `reciprocal` is 2^20 / pitch, rounded up.
INLINE int3 place_of(int cell, int pitch, int reciprocal) {
  const int row = cell * reciprocal >> 20;
  const int z = row * reciprocal >> 20;
  return (int3)(cell - row * pitch, row - z * pitch, z);
}

INLINE ulong offset_of(int3 at, int3 extents) {
  return ((ulong)at.z * extents.y + at.y) * extents.x + at.x;
}

// Carries values from plane to plane along `w`, starting from planes that changed after `seen`.
// Of the diagonal neighbours it looks at those along `breadth` of the axes u and v. A sweep along a
// later axis sees the others, but not those in the halo behind the first plane.
INLINE void sweep(tile_axis w, tile_axis u, tile_axis v, int way, int breadth, int halo_breadth,
                  int side_bits, int toll, int now, int seen, local VALUE* cells,
                  local const RULE* rules, local int* stamps, local int* latest) {
  const int first = way > 0 ? w.low : w.high;
  const int end = way > 0 ? w.high + 1 : w.low - 1;
  const int bit = 13 - way * w.bit;
  int k = first;
  while (k != end && stamps[w.stamps + k - way] <= seen) k += way;
  while (k != end) {
    const int across = k == first ? halo_breadth : breadth;
    for (int j = v.low + (ITEM >> side_bits); j <= v.high; j += max(GROUP >> side_bits, 1)) {
      for (int i = u.low + (ITEM & ((1 << side_bits) - 1)); i <= u.high; i += GROUP) {
        const int cell = k * w.stride + j * v.stride + i * u.stride;
        const int from = cell - way * w.stride;
        const RULE rule = rules[cell];
        const VALUE value = cells[cell];
        if (!CAN_FALL(value, rule)) continue;
        VALUE offer = across == 0 ? OFFER(0, 0) : LEAST_IN_ROW(0);
        if (across == 2) offer = min(offer, min(LEAST_IN_ROW(-1), LEAST_IN_ROW(1)));
        offer = TAKE(offer);
        if (offer >= value) continue;
        cells[cell] = offer;
        stamps[w.stamps + k] = stamps[u.stamps + i] = stamps[v.stamps + j] = *latest = now;
      }
    }
    SYNC_GROUP();
    do k += way;
    while (k != end && stamps[w.stamps + k - way] <= seen);
  }
}

#define AXIS(n)                                                                       \
  {bounds[n], bounds[3 + (n)], (n) == 0 ? 1 : (n) == 1 ? t.pitch : plane_stride,      \
   (n) == 0 ? 1 : (n) == 1 ? 3 : 9, (n) * STAMPS}

// Brings a tile to rest, and leaves the stamps. Unless it is fresh, only its halo has news.
INLINE void settle(tile t, bool fresh, bool diagonal, int toll, global VALUE* values,
                   global const RULE* restrict all_rules, local VALUE* cells, local RULE* rules,
                   local int* stamps, local int* bounds, local int* latest) {
  const int period = 2 * t.axes;
  FOR_ITEMS(i, 3 * STAMPS) {
    const int k = i % STAMPS;
    const int size = i < STAMPS ? t.size.x : i < 2 * STAMPS ? t.size.y : t.size.z;
    stamps[i] = fresh || k == 0 || k > size ? UNSEEN : AT_REST;
  }
  FOR_ITEMS(i, 6) bounds[i] = i < 3 ? STAMPS : 0;
  if (ITEM == 0) *latest = UNSEEN;
  SYNC_GROUP();

  const int plane_stride = t.axes == 3 ? t.pitch * t.pitch : 0;
  const int count = any(t.size <= 0) ? 0 : t.axes == 3 ? plane_stride * (t.size.z + 2)
                                                       : t.pitch * (t.size.y + 2);
  const int reciprocal = (1 << 20) / t.pitch + 1;
  const int3 lift = (int3)(0, 0, t.axes == 3 ? 0 : 1);  // a flat tile has no halo along z
  const ulong own_pixel = offset_of(t.origin, t.extents);
  int3 low = STAMPS;
  int3 high = 0;
  _Pragma("unroll 4") for (int start = ITEM; start < count; start += GROUP * RUN(t.pitch)) {
    const int3 p = place_of(start, t.pitch, reciprocal) + lift;
    const int3 at = t.origin + p - 1;
    const bool row_exists = (uint)at.y < (uint)t.extents.y && (uint)at.z < (uint)t.extents.z;
    const bool row_is_own = p.y >= 1 && p.y <= t.size.y && p.z >= 1 && p.z <= t.size.z;
    const ulong offset = offset_of(at, t.extents);
    for (int i = 0; i < RUN(t.pitch); ++i) {
      const bool exists = row_exists && (uint)(at.x + i) < (uint)t.extents.x;
      const VALUE value = values[exists ? offset + i : own_pixel];
      const RULE rule = all_rules[exists ? offset + i : own_pixel];
      cells[start + i] = exists ? value : HIGHEST;
      rules[start + i] = rule;
      const bool can_fall =
          row_is_own & ((uint)(p.x + i - 1) < (uint)t.size.x) & CAN_FALL(value, rule);
      const int3 place = (int3)(p.x + i, p.y, p.z);
      low = can_fall ? min(low, place) : low;
      high = can_fall ? max(high, place) : high;
    }
  }
  if (high.x > 0) {
    atomic_min(bounds, low.x);
    atomic_min(bounds + 1, low.y);
    atomic_min(bounds + 2, low.z);
    atomic_max(bounds + 3, high.x);
    atomic_max(bounds + 4, high.y);
    atomic_max(bounds + 5, high.z);
  }
  SYNC_GLOBAL();

  int last_change = bounds[3] > 0 ? UNSEEN : -period;
  for (int now = 1, turn = 0; now <= last_change + period; ++now) {
    const int along = turn < t.axes ? turn : turn - t.axes;
    const int seen = now > period ? now - period : AT_REST;  // when this sweep last ran
    const tile_axis w = AXIS(along);
    const tile_axis u = AXIS(along == 0 ? 1 : 0);
    const tile_axis v = AXIS(along == 2 ? 1 : 2);
    sweep(w, u, v, turn < t.axes ? 1 : -1, diagonal ? along : 0, diagonal ? t.axes - 1 : 0,
          t.side_bits, toll, now, seen, cells, rules, stamps, latest);
    turn = turn + 1 == period ? 0 : turn + 1;
    last_change = *latest;
    SYNC_GROUP();
  }

  const int written = last_change > UNSEEN ? count : 0;
  for (int start = ITEM; start < written; start += GROUP * RUN(t.pitch)) {
    const int3 p = place_of(start, t.pitch, reciprocal) + lift;
    if (stamps[STAMPS + p.y] <= UNSEEN || stamps[2 * STAMPS + p.z] <= UNSEEN) continue;
    const ulong offset = offset_of(t.origin + p - 1, t.extents);
    for (int i = 0; i < RUN(t.pitch); ++i) {
      if ((uint)(p.x + i - 1) < (uint)t.size.x) values[offset + i] = cells[start + i];
    }
  }
}

// Whether a change may concern the tile one `step` away along an axis.
INLINE bool reaches(int step, int size, local const int* stamps) {
  return step == 0 || stamps[step < 0 ? 1 : size] > UNSEEN;
}

// Runs the rounds from `round` up to `end`. Only a launch of one work-group may run several, and it
// stops after a cycle that leaves no tiles or more than `few`.
//
// A cycle has two rounds for each colour, and each round a count, so that a count can be cleared
// while nobody uses it. `queues` holds 16 counts, then a flag for each tile, then the queues.
// `pairs` is the number of tiles of one colour along each axis. The first `fresh_rounds` take all.
KERNEL relax_tiles(global VALUE* values, global const RULE* restrict all_rules, global uint* queues,
                   int4 extents, int4 pairs, int axes, int side_bits, int diagonal, int toll,
                   int round, int end, int fresh_rounds, uint few) {
  local VALUE cells[CELLS];
  local RULE rules[CELLS];
  local int stamps[3 * STAMPS];
  local int bounds[6];
  local int latest;
  const int colours = 1 << axes;
  const int cycle_mask = 2 * colours - 1;
  const uint per_colour = (uint)pairs.x * pairs.y * pairs.z;
  global uint* const is_queued = queues + 16;
  global uint* const entries = is_queued + colours * per_colour;
  const int side = 1 << side_bits;
  const int3 last_tile = (extents.xyz - 1) >> side_bits;

  for (; round < end; ++round) {
    const int colour = round & (colours - 1);
    const bool fresh = round < fresh_rounds;
    const uint count = fresh ? per_colour : PEEK(queues + (round & cycle_mask));
    if (BLOCK == 0 && ITEM == 0) POKE(queues + ((round + colours) & cycle_mask), 0);
    for (uint entry = BLOCK; entry < count; entry += get_num_groups(0)) {
      const uint index = fresh ? entry : PEEK(entries + colour * per_colour + entry);
      const uint row = index / pairs.x;
      const int3 place = 2 * (int3)(index % pairs.x, row % pairs.y, row / pairs.y) +
                         (int3)(colour & 1, colour >> 1 & 1, colour >> 2);
      const int3 origin = place * side;
      const int3 size = min(extents.xyz - origin, (int3)side);
      const tile t = {extents.xyz, origin, size, axes, side_bits, side + 2};
      if (ITEM == 0) POKE(is_queued + colour * per_colour + index, 0);
      settle(t, fresh, diagonal, toll, values, all_rules, cells, rules, stamps, bounds, &latest);

      FOR_ITEMS(i, latest > UNSEEN ? 27 : 0) {
        const int3 step = (int3)(i % 3, i / 3 % 3, i / 9) - 1;
        const int3 next = place + step;
        const int distance = abs(step.x) + abs(step.y) + abs(step.z);
        if (distance == 0 || (distance > 1 && !diagonal) || any(next < 0 || next > last_tile) ||
            !reaches(step.x, t.size.x, stamps) || !reaches(step.y, t.size.y, stamps + STAMPS) ||
            !reaches(step.z, t.size.z, stamps + 2 * STAMPS)) {
          continue;
        }
        const int next_colour = (next.x & 1) | (next.y & 1) << 1 | (next.z & 1) << 2;
        const int next_round = round + ((next_colour - colour) & (colours - 1));
        const uint next_index = offset_of(next >> 1, pairs.xyz);
        const uint base = next_colour * per_colour;
        if (next_round >= fresh_rounds && atomic_xchg(is_queued + base + next_index, 1) == 0) {
          POKE(entries + base + atomic_inc(queues + (next_round & cycle_mask)), next_index);
        }
      }
      SYNC_GLOBAL();
    }
    if ((round & cycle_mask) == cycle_mask && round + 1 < end) {
      uint waiting = 0;
      for (int i = 0; i < colours; ++i) waiting += PEEK(queues + i);
      if (waiting == 0 || waiting > few) end = 0;
    }
    SYNC_GLOBAL();
  }
}
