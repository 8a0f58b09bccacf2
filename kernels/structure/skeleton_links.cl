// The graph of a skeleton whose pixels are listed by their raster indices, in order. A pixel's
// links are bits for the 27 pixels around it, x fastest.

#define FOR_LISTED(i, count)      \
  FOR_ITEMS(item, LIST_BLOCK)     \
  for (uint i = BLOCK * LIST_BLOCK + item, once = 1; once && i < (count); once = 0)

INLINE long step_to(int neighbor, int4 size) {
  return ((long)(neighbor / 9 - 1) * size.y + (neighbor / 3 % 3 - 1)) * size.x + (neighbor % 3 - 1);
}

// `detours` has, for the 256 fillings of a block of 2 x 2 x 2 and each of its corners, the corners
// that it reaches by a way round, and is not linked to.
KERNEL find_links(global const SRC* restrict src, int4 size, global const long* restrict places, uint count,
                  global const uchar* restrict detours, global uint* restrict links) {
  FOR_LISTED(i, count) {
    const long place = places[i];
    const long line = place <= UINT_MAX ? (uint)place / (uint)size.x : place / size.x;
    const int z = line <= UINT_MAX ? (uint)line / (uint)size.y : line / size.y;
    const int3 at = (int3)((int)(place - line * size.x), (int)(line - (long)z * size.y), z);
    uint around = 0;
    UNROLL for (int k = 0; k < 27; ++k) {
      const bool is_inside = (uint)(at.x + k % 3 - 1) < (uint)size.x && (uint)(at.y + k / 3 % 3 - 1) < (uint)size.y &&
                             (uint)(at.z + k / 9 - 1) < (uint)size.z;
      if (is_inside && src[place + step_to(k, size)] != 0) around |= 1U << k;
    }
    uint linked = around & ~(1U << 13);
    UNROLL for (int block = 0; block < 8; ++block) {
      const int first = (block & 1) + (block >> 1 & 1) * 3 + (block >> 2) * 9;
      const uint part = around >> first;
      const uint filling = (part & 3) | (part >> 1 & 12) | (part >> 5 & 48) | (part >> 6 & 192);
      const uint cut = detours[8 * filling + 7 - block];
      linked &= ~(((cut & 3) | (cut & 12) << 1 | (cut & 48) << 5 | (cut & 192) << 6) << first);
    }
    links[i] = linked;
  }
}

// Lists where in `places` the linked pixels are, from each pixel's entry of `starts` on.
KERNEL list_links(global const long* restrict places, uint count, int4 size, global const uint* restrict links,
                  global const uint* restrict starts, global uint* restrict targets) {
  FOR_LISTED(i, count) {
    uint slot = starts[i];
    for (uint left = links[i]; left != 0; left &= left - 1) {
      const long step = step_to(LOWEST_BIT(left), size);
      const long wanted = places[i] + step;
      uint low = max((long)i + min(step, 0L), 0L);
      uint high = min((long)i + max(step, 0L), (long)count - 1);
      while (low < high) {
        const uint middle = low + (high - low) / 2;
        if (places[middle] < wanted) low = middle + 1;
        else high = middle;
      }
      targets[slot++] = low;
    }
  }
}
