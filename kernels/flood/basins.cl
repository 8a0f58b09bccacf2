// What a watershed does for compact basins, and for lines between basins.

#define NO_SOURCE UINT_MAX

#define FOR_PIXELS(i, at)                                                                       \
  for (ulong i = (ulong)BLOCK * BASIN_BLOCK + ITEM, end = min((BLOCK + 1UL) * BASIN_BLOCK, count); \
       i < end; i += GROUP)                                                                     \
    for (int3 at = position_of(i, extents); at.x >= 0; at.x = -1)

#define FOR_NEIGHBORS(bit, other, i, at)                                                        \
  UNROLL for (int bit = 0; bit < 27; ++bit)                                                     \
    for (long other = neighbor_of(i, at, bit, extents); other >= 0; other = -1)

INLINE int3 position_of(PLACE pixel, int4 extents) {
  const PLACE row = pixel / extents.x;
  return (int3)(pixel - row * extents.x, row % extents.y, row / extents.y);
}

// Bits are those of links.cl. -1 if there is none.
INLINE long neighbor_of(ulong pixel, int3 at, int bit, int4 extents) {
  const int3 step = (int3)(bit % 3, bit / 3 % 3, bit / 9) - 1;
  const int axes = step.x * step.x + step.y * step.y + step.z * step.z;
  if (axes == 0 || (axes > 1 && !DIAGONAL) || any(at + step < 0 || at + step >= extents.xyz)) return -1;
  return pixel + ((long)step.z * extents.y + step.y) * extents.x + step.x;
}

// One step of a flood in which a pixel costs its height and its distance from the water's source,
// but no less than the pixel before it. A state is that cost and the source. Heights outside the
// mask are NaN.
KERNEL offer_sources(global const float* restrict heights, global const uint2* restrict states, ulong count,
                     int4 extents, float compactness, int step, global uint2* restrict next,
                     global uint* last_change) {
  if (GLANCE(last_change) + 1 < step) return;
  bool has_changed = false;
  FOR_PIXELS(i, at) {
    const uint2 own = states[i];
    const float height = heights[i];
    uint2 best = own;
    if (height == height && own.y != i) {
      FOR_NEIGHBORS(bit, other, i, at) {
        const uint2 offer = states[other];
        if (offer.y == NO_SOURCE || (best.y != NO_SOURCE && as_float(offer.x) >= as_float(best.x))) continue;
        const float distance = length(convert_float3(position_of(offer.y, extents) - at));
        const float cost = fmax(as_float(offer.x), height + compactness * distance);
        if (best.y == NO_SOURCE || cost < as_float(best.x)) best = (uint2)(as_uint(cost), offer.y);
      }
    }
    next[i] = best;
    has_changed |= any(best != own);
  }
  if (has_changed && GLANCE(last_change) != step) POKE(last_change, step);
}

// Links each pixel to the neighbours that its water may have come through.
KERNEL link_upstream(global const uint2* restrict states, ulong count, int4 extents, global uint* restrict links) {
  FOR_PIXELS(i, at) {
    const uint2 own = states[i];
    uint found = 0;
    FOR_NEIGHBORS(bit, other, i, at) {
      found |= (uint)(states[other].y == own.y && as_float(states[other].x) <= as_float(own.x)) << bit;
    }
    links[i] = found;
  }
}

// Of two neighbours in different basins, the one that the water reached later becomes the line.
// Markers, whose distance is 0, come first, and stay.
KERNEL draw_lines(global const LABEL* restrict labels, global const LEVEL* restrict levels,
                  global const uint* restrict distances, ulong count, int4 extents, global LABEL* restrict dst) {
  FOR_PIXELS(i, at) {
    LABEL label = labels[i];
    if (label != 0 && distances[i] != 0) {
      FOR_NEIGHBORS(bit, other, i, at) {
        if (labels[other] == 0 || labels[other] == labels[i]) continue;
        const bool is_later = levels[other] != levels[i] ? levels[other] < levels[i]
                              : distances[other] != distances[i] ? distances[other] < distances[i] : bit < 13;
        if (is_later || distances[other] == 0) label = 0;
      }
    }
    dst[i] = label;
  }
}
