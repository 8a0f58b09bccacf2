// Labels pixels by their nearest seed. Seed n lies within `reach` of the corner of cell n of a
// grid, which has `density` cells to a pixel.

// The steps from one pixel to another, if they alternate between box and cross, box first.
INLINE long steps_between(int3 from, int3 to) {
  const long3 d = convert_long3(abs(from - to));
  const long total = d.x + d.y + d.z;
  const long longest_two = total - min(d.x, min(d.y, d.z));
  return max(max(d.x, max(d.y, d.z)), max((2 * longest_two + 1) / 3, total / 2 + (total % 4 == 1)));
}

INLINE int3 cell_near(float3 place, float4 density, int4 cells) {
  return clamp(convert_int3_sat(place * density.xyz), (int3)0, cells.xyz - 1);
}

KERNEL grow_tissue(global const int* seeds, global DST* dst, ulong size, int width, int height,
                   int4 cells, float4 density, float4 reach) {
  const ulong i = (ulong)BLOCK * GROUP + ITEM;
  if (i >= size) return;
  const ulong row = i / width;
  const int3 pixel = (int3)((int)(i - row * width), (int)(row % height), (int)(row / height));
  const float3 place = convert_float3(pixel);

  // The seed of the pixel's own cell bounds the search.
  const int3 own = cell_near(place, density, cells);
  uint nearest = ((uint)own.z * cells.y + own.y) * cells.x + own.x;
  long fewest = steps_between(pixel, vload3(nearest, seeds));
  const float3 margin = (float)fewest + reach.xyz + place * 1e-6f;
  const int3 low = cell_near(place - margin, density, cells);
  const int3 high = cell_near(place + margin, density, cells);
  for (int z = low.z; z <= high.z; ++z) {
    for (int y = low.y; y <= high.y; ++y) {
      for (int x = low.x; x <= high.x; ++x) {
        const uint n = ((uint)z * cells.y + y) * cells.x + x;
        const long steps = steps_between(pixel, vload3(n, seeds));
        if (steps <= fewest) {
          fewest = steps;
          nearest = n;
        }
      }
    }
  }
  dst[i] = (DST)(nearest + 1);
}
