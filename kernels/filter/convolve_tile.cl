// weigh_window() of window.cl for a mirrored window of WINDOW_WIDTH by WINDOW_HEIGHT, with the same
// order of additions. Follows stencil.cl. An item keeps 4 by 4 sums, and a row of pixels, in registers.

#define ROW_QUADS ((WINDOW_WIDTH + 6) / 4)
#define PITCH (TILE_WIDTH - 4 + 4 * ROW_QUADS)
#define WEIGHT_QUADS ((WINDOW_WIDTH + 3) / 4)
#define FOR_FOUR(i) UNROLL for (int i = 0; i < 4; ++i)

KERNEL convolve_tile(STENCIL_PARAMETERS, global const WEIGHT* restrict weights, int depth,
                     int4 origin) {
  local float4 tile[(TILE_HEIGHT + WINDOW_HEIGHT - 1) * PITCH / 4];
  local float4 plane_weights[WINDOW_HEIGHT * WEIGHT_QUADS];
  DECLARE_SOURCE(in);
  const int4 first = tile_corner(tiles, shifts);
  const int x = ITEM % 16 * 4;
  const int y = ITEM / 16 * 4;
  float totals[4][4] = {0};
  for (int z = 0; z < depth; ++z, weights += WINDOW_WIDTH * WINDOW_HEIGHT) {
    const int4 corner = first + origin + (int4)(WINDOW_WIDTH / 2 + 1 - WINDOW_WIDTH,
                                                WINDOW_HEIGHT / 2 + 1 - WINDOW_HEIGHT, depth / 2 - z, 0);
    SYNC_GROUP();
    LOAD_TILE((local float*)tile, PITCH, TILE_WIDTH + WINDOW_WIDTH - 1, 0, TILE_HEIGHT + WINDOW_HEIGHT - 1, corner, work_at)
    FOR_ITEMS(i, WINDOW_WIDTH * WINDOW_HEIGHT) {
      ((local float*)plane_weights)[i / WINDOW_WIDTH * 4 * WEIGHT_QUADS + i % WINDOW_WIDTH] = weights[i];
    }
    SYNC_GROUP();

#if WINDOW_WIDTH * WINDOW_HEIGHT <= 256
    UNROLL
#endif
    for (int row = WINDOW_HEIGHT + 2; row >= 0; --row) {
      float pixels[4 * ROW_QUADS];
      UNROLL for (int k = 0; k < ROW_QUADS; ++k) {
        const float4 quad = tile[((y + row) * PITCH + x) / 4 + k];
        SPREAD_QUAD(pixels + 4 * k, quad);
      }
      FOR_FOUR(j) {
        const int down = WINDOW_HEIGHT - 1 - row + j;
        if (down < 0 || down >= WINDOW_HEIGHT) continue;
        float own[4 * WEIGHT_QUADS];
        UNROLL for (int k = 0; k < WEIGHT_QUADS; ++k) {
          const float4 quad = plane_weights[down * WEIGHT_QUADS + k];
          SPREAD_QUAD(own + 4 * k, quad);
        }
        float sums[4] = {0};
        UNROLL for (int k = 0; k < WINDOW_WIDTH; ++k) {
          FOR_FOUR(i) sums[i] = TIMES_PLUS(own[k], pixels[i + WINDOW_WIDTH - 1 - k], sums[i]);
        }
        FOR_FOUR(i) totals[j][i] += sums[i];
      }
    }
  }
  FOR_FOUR(j) {
    const int4 at = first + (int4)(x, y + j, 0, 0);
    if (at.x >= size.x || at.y >= size.y) continue;
    global float* const out = dst + offset_of(in, at);
    if (size.x % 4 == 0) {
      *(global float4*)out = (float4)(totals[j][0], totals[j][1], totals[j][2], totals[j][3]);
    } else {
      FOR_FOUR(i) if (at.x + i < size.x) out[i] = totals[j][i];
    }
  }
}
