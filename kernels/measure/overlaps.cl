// Counts the pixels that each pair of objects of two images shares, in a hash table. A slot is the
// two ranks and a 64-bit count. It belongs to the first pair that sets both ranks.

#define MOST_PROBES 64

DEFINE_WIDE_ADD(add_to_pair, global, 2)

void add_overlap(uint2 pair, uint pixels, global uint* slots, uint mask, global uint* is_full) {
  const uint hash = rotate(pair.x * 2654435761U, 15U) ^ rotate(pair.y * 2246822519U, 19U);
  for (uint probe = 0; probe < MOST_PROBES; ++probe) {
    global uint* const slot = slots + 4 * (size_t)((hash + probe * (probe + 1) / 2) & mask);
    const uint first = atomic_cmpxchg(slot, 0, pair.x);
    if (first != 0 && first != pair.x) continue;
    const uint second = atomic_cmpxchg(slot + 1, 0, pair.y);
    if (second != 0 && second != pair.y) continue;
    add_to_pair(slot + 2, pixels);
    return;
  }
  POKE(is_full, 1);
}

// An item goes down a column of a tile, where the pair seldom changes.
KERNEL count_overlaps(global const uint* restrict first, global const uint* restrict second, int width,
                      ulong rows, global uint* slots, uint mask, global uint* is_full) {
  const uint tiles_x = (width - 1) / TILE_SIDE + 1;
  FOR_ITEMS(task, TILE_SIDE * TILE_STRIPS) {
    const uint x = BLOCK % tiles_x * TILE_SIDE + task % TILE_SIDE;
    const ulong top = ((ulong)(BLOCK / tiles_x) * TILE_STRIPS + task / TILE_SIDE) * TILE_SIDE;
    uint2 pair = 0;
    uint pixels = 0;
    for (ulong y = top; x < width && y <= min(top + TILE_SIDE, rows); ++y) {
      const bool is_past = y == min(top + TILE_SIDE, rows);
      const uint own = is_past ? 0 : first[y * width + x];
      const uint2 next = (uint2)(own, own == 0 ? 0 : second[y * width + x]);
      if (any(next != pair)) {
        if (pair.y != 0) add_overlap(pair, pixels, slots, mask, is_full);
        pair = next;
        pixels = 0;
      }
      ++pixels;
    }
  }
}
