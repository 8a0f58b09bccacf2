// As relax.cl, for values of 32 bits of which few can fall, such as those within a mask. These are
// listed, and each launch lowers them by their neighbours as they happen to be.

#define CAN_FALL(value, rule) (LINKED ? (rule) != 0 : (value) > (VALUE)(rule))
#define LINK_STEP(bit) (((bit) / 9 - 1) * plane + ((bit) / 3 % 3 - 1) * extents.x + (bit) % 3 - 1)
#define FIRST_LINK(links) LINK_STEP(LOWEST_BIT(links))
#define VALUE_AT(i) ((VALUE)GLANCE(values + (i)))

// A group appends its pixels together, so that neighbours stay near each other.
KERNEL list_falling(global const VALUE* restrict values, global const uint* restrict rules,
                    uint count, uint room, global uint* restrict list, global uint* length) {
  local ushort found[4 * LIST_BLOCK];
  local uint listed;
  local uint start;
  const uint first = BLOCK * 4 * LIST_BLOCK;
  if (ITEM == 0) listed = 0;
  SYNC_GROUP();
  _Pragma("unroll 4") FOR_ITEMS(i, (int)min(count - first, 4U * LIST_BLOCK)) {
    if (CAN_FALL(values[first + i], rules[first + i])) found[GROUP == 1 ? listed++ : atomic_inc(&listed)] = i;
  }
  SYNC_GROUP();
  if (ITEM == 0) start = listed > 0 ? atomic_add(length, listed) : 0;
  SYNC_GROUP();
  FOR_ITEMS(i, start + listed <= room ? (int)listed : 0) list[start + i] = first + found[i];
}

// `last_change` is the number of the last step that lowered a value. After one that did not, the
// others do nothing.
KERNEL lower_listed(global uint* values, global const uint* restrict rules,
                    global const uint* restrict list, uint count, int4 extents, int diagonal,
                    int toll, int step, global uint* last_change) {
  if (GLANCE(last_change) + 1 < step) return;
  const int plane = extents.x * extents.y;
  bool has_lowered = false;
  FOR_ITEMS(entry, (int)min(count - BLOCK * LIST_BLOCK, (uint)LIST_BLOCK)) {
    const int i = list[BLOCK * LIST_BLOCK + entry];
    const uint rule = rules[i];
    const VALUE value = VALUE_AT(i);
    if (!CAN_FALL(value, rule)) continue;
    VALUE least = value;
#if LINKED
    for (uint links = rule; links != 0; links &= links - 1) {
      least = min(least, add_sat(VALUE_AT(i + FIRST_LINK(links)), (VALUE)toll));
    }
    // Without a toll, a pixel may take the value from far along its links at once.
    for (int hop = 0, at = i; step == 1 && toll == 0 && hop < 32 && rules[at] != 0; ++hop) {
      at += FIRST_LINK(rules[at]);
      least = min(least, VALUE_AT(at));
    }
#else
    const int row = i / extents.x;
    const int3 at = (int3)(i - row * extents.x, row % extents.y, row / extents.y);
    const int3 strides = (int3)(1, extents.x, plane);
    const int3 back = at > 0 ? -strides : 0;
    const int3 ahead = at + 1 < extents.xyz ? strides : 0;
#define STEP(axis, way) ((way) < 0 ? back.axis : (way) > 0 ? ahead.axis : 0)
    UNROLL for (int k = 0; k < 27; ++k) {
      const int3 way = (int3)(k % 3, k / 3 % 3, k / 9) - 1;
      const int axes = way.x * way.x + way.y * way.y + way.z * way.z;
      if (axes == 0 || (axes > 1 && !diagonal)) continue;
      least = min(least, VALUE_AT(i + STEP(x, way.x) + STEP(y, way.y) + STEP(z, way.z)));
    }
    least = max(least, (VALUE)rule);
#endif
    if (least == value) continue;
    POKE(values + i, least);
    has_lowered = true;
  }
  if (has_lowered && GLANCE(last_change) != step) POKE(last_change, step);
}
