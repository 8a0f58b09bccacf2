// Where the water comes from. A pixel's links have bit 9 (dz + 1) + 3 (dy + 1) + dx + 1 set for
// each of the neighbours that the flood reaches first: those of the least level and, once
// `knows_distances`, of the least distance into that level's plateau.
//
// Distances start as 0 on markers, DRY elsewhere in the mask, and above DRY outside it.

#define DRY (UINT_MAX - 1)

// A work-group takes a stretch of one row, or several whole rows of 2^lane_bits pixels at most.
KERNEL link_pixels(global const LEVEL* restrict levels, global uint* distances,
                   global uint* restrict links, int4 extents, int lane_bits, uint stretches,
                   uint bands, int knows_distances) {
  const uint band = BLOCK / stretches;
  const int first_x = (BLOCK - band * stretches) << lane_bits;
  const int z = band / bands;
  const int first_y = (band - z * bands) * (LINK_BLOCK >> lane_bits);
  FOR_ITEMS(i, LINK_BLOCK) {
    const int x = first_x + (i & ((1 << lane_bits) - 1));
    const int y = first_y + (i >> lane_bits);
    if (x >= extents.x || y >= extents.y) continue;
    const long plane = (long)extents.x * extents.y;
    const long own = z * plane + (long)y * extents.x + x;
    const uint own_distance = distances[own];
    uint found = 0;
    if (knows_distances ? own_distance != 0 && own_distance < DRY : own_distance == DRY) {
      const LEVEL own_level = levels[own];
      LEVEL least = own_level;
      uint nearest = UINT_MAX;
      UNROLL for (int bit = 0; bit < 27; ++bit) {
        const int dx = bit % 3 - 1;
        const int dy = bit / 3 % 3 - 1;
        const int dz = bit / 9 - 1;
        const int steps = dx * dx + dy * dy + dz * dz;
        if (steps == 0 || (steps > 1 && !DIAGONAL) || (uint)(x + dx) >= (uint)extents.x ||
            (uint)(y + dy) >= (uint)extents.y || (uint)(z + dz) >= (uint)extents.z) {
          continue;
        }
        const long other = own + dz * plane + dy * extents.x + dx;
        const LEVEL level = levels[other];
        if (level > least) continue;
        const uint distance = knows_distances ? distances[other] : 0;
        if (level < least || distance < nearest) {
          least = level;
          nearest = distance;
          found = 0;
        }
        if (distance == nearest) found |= 1U << bit;
      }
      if (!knows_distances && least < own_level) {  // the shore, where the water enters
        distances[own] = 1;
        found = 0;
      }
    }
    links[own] = found;
  }
}
