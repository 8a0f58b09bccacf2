// The steps of a morphological Chan-Vese contour (Marquez-Neila, Baumela and Alvarez, 2014), on
// masks of 0 and 1. A work-group takes `block_width` pixels of one row.

#define PLACE_PARAMETERS int width, int height, int depth, uint blocks_per_row, int block_width
#define FOR_PIXELS                                                        \
  const uint row = BLOCK / blocks_per_row;                                \
  const int first = (BLOCK % blocks_per_row) * block_width;               \
  const int y = row % height;                                             \
  const int z = row / height;                                             \
  const long plane = (long)width * height;                                \
  for (int x = first + ITEM; x < min(first + block_width, width); x += GROUP)

// Each pixel on the contour joins the side whose mean it is nearer to. NaN stays where it is.
KERNEL move_contour(global const uchar* restrict mask, global uchar* restrict dst,
                    global const SRC* restrict src, REAL inside_mean, REAL outside_mean,
                    REAL unit, REAL inside_weight, REAL outside_weight, PLACE_PARAMETERS) {
  FOR_PIXELS {
    const long i = (long)row * width + x;
#define DIFFERS(place, extent, step) \
  (mask[i - (place > 0 ? step : 0)] != mask[i + (place + 1 < extent ? step : 0)])
    uchar side = mask[i];
    if (DIFFERS(x, width, 1) || DIFFERS(y, height, width) || DIFFERS(z, depth, plane)) {
      const REAL from_inside = ((REAL)src[i] - inside_mean) * unit;
      const REAL from_outside = ((REAL)src[i] - outside_mean) * unit;
      const REAL inside_cost = inside_weight * (from_inside * from_inside);
      const REAL outside_cost = outside_weight * (from_outside * from_outside);
      side = inside_cost < outside_cost ? 1 : inside_cost > outside_cost ? 0 : side;
      if (isinf(inside_cost) && isinf(outside_cost)) {
        side = (from_inside > 0) == (inside_mean > outside_mean);
      }
    }
    dst[i] = side;
  }
}

// A pixel of the value `side` keeps it only within a line of 3 such pixels (in a stack, a plane of
// 9) through itself. Beyond the edge is 0. `shapes` are the lines or planes as bits of a 3x3x3 box.
KERNEL smooth_contour(global const uchar* restrict mask, global uchar* restrict dst, int side,
                      constant uint* shapes, int shape_count, PLACE_PARAMETERS) {
  FOR_PIXELS {
    const long i = (long)row * width + x;
    bool keeps = false;
    if (mask[i] == side) {
      uint box = 0;
      UNROLL for (int bit = 0; bit < 27; ++bit) {
        const int dx = bit % 3 - 1;
        const int dy = bit / 3 % 3 - 1;
        const int dz = bit / 9 - 1;
        if ((uint)(x + dx) < width && (uint)(y + dy) < height && (uint)(z + dz) < depth) {
          box |= (uint)mask[i + dz * plane + dy * width + dx] << bit;
        }
      }
      if (side == 0) box = ~box;
      for (int k = 0; k < shape_count; ++k) keeps |= (box & shapes[k]) == shapes[k];
    }
    dst[i] = keeps ? side : 1 - side;
  }
}
