// scikit-image's equalize_adapthist (Zuiderveld, 1994), on images of LEVELS grey levels. Each tile
// gets a map from its clipped histogram, and a pixel blends those of the tiles around it.
// Follows border.cl, which mirrors.

#define LEVELS 16384
#define TILE_PARAMETERS global const ushort *restrict src, int4 size, int4 side, int4 tiles, int bins
#define BIN_OF(level) ((level) / (1 + LEVELS / bins))

// A group counts a part of a tile's rows.
KERNEL count_tile_levels(TILE_PARAMETERS, uint parts, global uint* counts) {
  local uint own[MOST_BINS];
  FOR_ITEMS(bin, bins) own[bin] = 0;
  SYNC_GROUP();
  const uint tile = BLOCK / parts;
  const int3 origin = (int3)(tile % tiles.x, tile / tiles.x % tiles.y, tile / tiles.x / tiles.y) * side.xyz;
  const uint pixels = (uint)side.x * side.y * side.z;
  const uint share = (pixels - 1) / parts + 1;
  for (uint i = BLOCK % parts * share + ITEM; i < min((BLOCK % parts + 1) * share, pixels); i += GROUP) {
    const uint row = i / side.x;
    const int3 at = origin + (int3)(i - row * side.x, row % side.y, row / side.y);
    const uint level = src[((ulong)border_index(at.z, size.z) * size.y + border_index(at.y, size.y)) * size.x +
                           border_index(at.x, size.x)];
    if (level < LEVELS) GROUP == 1 ? ++own[BIN_OF(level)] : atomic_inc(own + BIN_OF(level));
  }
  SYNC_GROUP();
  FOR_ITEMS(bin, bins) {
    if (own[bin] != 0) atomic_add(counts + (size_t)tile * bins + bin, own[bin]);
  }
}

// What exceeds the limit is shared out evenly, and the remainder at even steps.
KERNEL map_tile_levels(global uint* restrict maps, int bins, uint limit) {
  local uint counts[MOST_BINS];
  maps += (size_t)BLOCK * bins;
  FOR_ITEMS(bin, bins) counts[bin] = maps[bin];
  SYNC_GROUP();
  if (ITEM == 0) {
    long excess = 0;
    ulong all = 0;
    for (int bin = 0; bin < bins; ++bin) {
      all += counts[bin];
      excess += sub_sat(counts[bin], limit);
      counts[bin] = min(counts[bin], limit);
    }
    const long each = excess / bins;
    int open = 0;
    for (int bin = 0; bin < bins; ++bin) {
      const uint filled = counts[bin] + 2 * each < limit ? counts[bin] + each : limit;
      excess -= filled - counts[bin];
      counts[bin] = filled;
      open += filled < limit;
    }
    for (int first = 0; excess > 0 && open > 0; first = (first + 1) % bins) {
      const int step = max(open / (int)min(excess, (long)bins), 1);
      for (int bin = first; bin < bins; bin += step) {
        if (counts[bin] >= limit) continue;
        --excess;
        open -= ++counts[bin] == limit;
      }
    }
    ulong below = 0;
    for (int bin = 0; bin < bins; ++bin) {
      below += counts[bin];
      counts[bin] = min(below * (LEVELS - 1) / max(all, 1UL), LEVELS - 1UL);
    }
  }
  SYNC_GROUP();
  FOR_ITEMS(bin, bins) maps[bin] = counts[bin];
}

KERNEL blend_tile_maps(TILE_PARAMETERS, global const uint* restrict maps, global float* restrict dst) {
  const uint stretches = (size.x - 1) / STRETCH + 1;
  const uint row = BLOCK / stretches;
  const int first = BLOCK % stretches * STRETCH;
  FOR_ITEMS(i, min(size.x - first, STRETCH)) {
    const ulong pixel = (ulong)row * size.x + first + i;
    const int3 shifted = (int3)(first + i, row % size.y, row / size.y) + side.xyz / 2;
    const int3 upper = shifted / side.xyz;
    const float3 part = convert_float3(shifted - upper * side.xyz) / convert_float3(side.xyz);
    const int bin = BIN_OF(min(src[pixel], (ushort)(LEVELS - 1)));
#define MAP(back_x, back_y, back_z)                                              \
  (float)maps[(((size_t)clamp(upper.z - (back_z), 0, tiles.z - 1) * tiles.y +    \
                clamp(upper.y - (back_y), 0, tiles.y - 1)) * tiles.x +           \
               clamp(upper.x - (back_x), 0, tiles.x - 1)) * bins + bin]
#define IN_PLANE(back_z) \
  mix(mix(MAP(1, 1, back_z), MAP(0, 1, back_z), part.x), mix(MAP(1, 0, back_z), MAP(0, 0, back_z), part.x), part.y)
    const float level = size.z > 1 ? mix(IN_PLANE(1), IN_PLANE(0), part.z) : IN_PLANE(0);
    dst[pixel] = src[pixel] < LEVELS ? floor(level) : NAN;
  }
}
