// Finds for each pixel the least level at which some pixel's value reaches it over the floors, by
// Boruvka's method: in each round, every region joins whatever lies beyond its lowest way out. A
// pixel's own value is a way out too, to the region of those that are settled. So the rounds are
// at most the logarithm of the pixels, however a path winds.
//
// A region is named by one of its pixels. Floors rise to their region's way out, and end as the
// answer. The host defines VALUE and REGION_BLOCK.

#define SETTLED UINT_MAX
#define NO_PIXEL UINT_MAX

#define FOR_OPEN_PIXELS(i)                                                                       \
  for (uint i = BLOCK * REGION_BLOCK + ITEM, end = min((BLOCK + 1) * REGION_BLOCK, count); i < end; \
       i += GROUP)                                                                               \
    if (PEEK(regions + i) != SETTLED)

// Among equal levels the settled come first, then the least name. Regions then form no circle of
// more than two.
INLINE bool is_lower(VALUE level, uint region, VALUE other_level, uint other_region) {
  return level < other_level || (level == other_level && region + 1 < other_region + 1);
}

KERNEL find_ways_out(global uint* regions, uint count, global const VALUE* restrict values,
                     global const VALUE* restrict floors, int4 extents, int diagonal,
                     global VALUE* restrict levels, global uint* restrict beyond,
                     global uint* restrict lowest) {
  FOR_OPEN_PIXELS(i) {
    const uint row = i / extents.x;
    const int3 at = (int3)(i - row * extents.x, row % extents.y, row / extents.y);
    const uint own = PEEK(regions + i);
    VALUE level = max(values[i], floors[i]);
    uint region = SETTLED;
    for (int k = 0; k < 27; ++k) {
      const int3 step = (int3)(k % 3, k / 3 % 3, k / 9) - 1;
      const int3 next = at + step;
      if ((!diagonal && abs(step.x) + abs(step.y) + abs(step.z) > 1) || any(next < 0 || next >= extents.xyz)) continue;
      const uint other = ((uint)next.z * extents.y + next.y) * extents.x + next.x;
      const uint other_region = GLANCE(regions + other);
      const VALUE pass = max(floors[i], floors[other]);
      if (other_region == own || !is_lower(pass, other_region, level, region)) continue;
      level = pass;
      region = other_region;
    }
    levels[i] = level;
    beyond[i] = region;
    lowest[i] = NO_PIXEL;
  }
}

KERNEL choose_ways_out(global uint* regions, uint count, global const VALUE* restrict levels,
                       global const uint* restrict beyond, global uint* lowest) {
  FOR_OPEN_PIXELS(i) {
    global uint* const chosen = lowest + PEEK(regions + i);
    uint known = PEEK(chosen);
    while (known == NO_PIXEL || is_lower(levels[i], beyond[i], levels[known], beyond[known])) {
      const uint found = atomic_cmpxchg(chosen, known, i);
      if (found == known) break;
      known = found;
    }
  }
}

// Of two regions that choose each other, the one of the lesser name keeps it.
KERNEL join_regions(global uint* regions, uint count, global const VALUE* restrict levels,
                    global const uint* restrict beyond, global const uint* restrict lowest,
                    global VALUE* restrict floors, global uint* any_is_open) {
  FOR_OPEN_PIXELS(i) {
    const uint own = PEEK(regions + i);
    floors[i] = max(floors[i], levels[lowest[own]]);
    if (own != i) continue;
    const uint next = beyond[lowest[own]];
    if (next != SETTLED && own < next && beyond[lowest[next]] == own) {
      POKE(any_is_open, 1);
    } else {
      POKE(regions + i, next);
    }
  }
}

// Halving other pixels' paths keeps all climbs short, but may undo their last step. A second
// launch without it leaves each pixel with its region's name.
KERNEL rename_regions(global uint* regions, uint count, int halves) {
  FOR_OPEN_PIXELS(i) {
    uint below = i;
    uint name = PEEK(regions + i);
    while (name != SETTLED) {
      const uint above = PEEK(regions + name);
      if (above == name) break;
      POKE(regions + below, above);
      if (halves) below = name;
      name = above;
    }
  }
}
