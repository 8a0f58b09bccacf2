// The minimum, maximum or mean in an ellipsoid of at most REACH along x, a multiple of 4. Follows
// stencil.cl, settle.cl and extreme.cl. An item takes RUN pixels of a row. From the ellipsoid's sides to its
// middle each column is taller than the last, so the item adds only the new rows to what it has of
// each column.

#if IS_MEAN
#undef NEUTRAL
#undef COMBINE
#define NEUTRAL 0
#define COMBINE(a, b) ((a) + (b))
#endif

#if !IS_MEAN
#define CELL_AT pixel_at
#define FINISH(total, centre) (total)
#elif SRC_IS_REAL  // scaled so that no sum overflows
#define CELL_AT(in, here) (pixel_at(in, here) * scale)
#define FINISH(total, centre) \
  settled((total) / (pixels * scale), centre, REACH + radius_y + radius_z + 6)
#else  // as summaries.cl rounds
#define CELL_AT pixel_at
#define FINISH(total, centre) ((DST)((int)(total) / pixels) + (DST)((int)(total) % pixels) / (DST)pixels)
#endif
// A sum must not take the middle twice.
#define UNLESS_MIDDLE(distance, value) (IS_MEAN && (distance) == 0 ? NEUTRAL : (value))

#define RUN 16
#define PITCH (TILE_WIDTH + 2 * REACH + 4)  // keeps the items of a column off each other's banks
#define FOR_RUN(i) UNROLL for (int i = 0; i < RUN; ++i)

// `heights` has, for each plane and each distance along x, how far that column reaches up and down,
// or -1. `scale` is a power of two below 1 / `pixels`.
KERNEL ball_tile(STENCIL_PARAMETERS, global const int* restrict heights, int radius_y, int radius_z,
                 int pixels, float scale, local JOIN(CELL, 4)* tile) {
  DECLARE_SOURCE(in);
  const int4 first = tile_corner(tiles, shifts);
  const int x = ITEM / TILE_HEIGHT * RUN;
  const int y = ITEM % TILE_HEIGHT;
  CELL found[RUN];
  FOR_RUN(i) found[i] = NEUTRAL;
  for (int dz = -radius_z; dz <= radius_z; ++dz, heights += REACH + 1) {
    const int4 corner = first + (int4)(-REACH, -radius_y, dz, 0);
    LOAD_TILE((local CELL*)tile, PITCH, TILE_WIDTH + 2 * REACH, radius_y - heights[0],
              radius_y + TILE_HEIGHT + heights[0], corner, CELL_AT)
    SYNC_GROUP();

    local const JOIN(CELL, 4)* const middle = tile + ((radius_y + y) * PITCH + x) / 4;
    CELL columns[RUN + 2 * REACH];
    UNROLL for (int i = 0; i < RUN + 2 * REACH; ++i) columns[i] = NEUTRAL;
    CELL earlier[RUN];  // each plane is summed by itself, which keeps the rounding error small
    if (IS_MEAN && SRC_IS_REAL) FOR_RUN(i) earlier[i] = found[i], found[i] = 0;
    int dy = 0;
    UNROLL for (int dx = REACH; dx >= 0; --dx) {
      const int height = heights[dx];
      _Pragma("unroll 1") for (; dy <= height; ++dy) {
        UNROLL for (int k = (REACH - dx) / 4; 4 * k < REACH + RUN + dx; ++k) {
          const JOIN(CELL, 4) above = middle[k - dy * (PITCH / 4)];
          const JOIN(CELL, 4) below = middle[k + dy * (PITCH / 4)];
          CELL both[8];
          SPREAD_QUAD(both, above);
          SPREAD_QUAD(both + 4, below);
          UNROLL for (int i = 0; i < 4; ++i) {
            columns[4 * k + i] =
                COMBINE(COMBINE(columns[4 * k + i], both[i]), UNLESS_MIDDLE(dy, both[4 + i]));
          }
        }
      }
      if (height < 0) continue;
      FOR_RUN(i) {
        found[i] = COMBINE(COMBINE(found[i], columns[REACH + i - dx]),
                           UNLESS_MIDDLE(dx, columns[REACH + i + dx]));
      }
    }
    if (IS_MEAN && SRC_IS_REAL) FOR_RUN(i) found[i] += earlier[i];
    SYNC_GROUP();
  }

  // By way of the tile, so that neighbouring items write neighbouring pixels.
  FOR_RUN(i) ((local CELL*)tile)[y * (TILE_WIDTH + 1) + x + i] = found[i];
  SYNC_GROUP();
  FOR_ITEMS(i, TILE_WIDTH * TILE_HEIGHT) {
    const int4 at = first + (int4)(i % TILE_WIDTH, i / TILE_WIDTH, 0, 0);
    if (at.x >= size.x || at.y >= size.y) continue;
    const CELL total = ((local CELL*)tile)[i + i / TILE_WIDTH];
    dst[offset_of(in, at)] = FINISH(total, src[offset_of(in, at)]);
  }
}
