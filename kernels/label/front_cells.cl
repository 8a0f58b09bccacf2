// Packs an image of pixel states into the cells of front.cl. The states are an expression.

#define OPEN 1
#define REACHED 2

// A cell for each item, in the pixels' order. size.w is the number of cells in a row.
KERNEL pack_cells(int4 size, uint cells, global uint2* restrict planes EXPR_PARAMETERS) {
  const ulong pixels = (ulong)size.x * size.y * size.z;
  FOR_ITEMS(i, PACK_BLOCK) {
    const uint word = BLOCK * PACK_BLOCK + i;
    if (word >= cells) break;
    const uint row = word / size.w;
    const uint column = word - row * size.w;
    const uint z = row / size.y;
    const int length = min(32, size.x - 32 * (int)column);
    // Rows start anywhere, so loads begin up to a pack early.
    const ulong first = (ulong)row * size.x + 32 * column;
    const int early = first % EXPR_LANES;
    const ulong start = first - early;
    ulong reached = 0;
    ulong open = 0;
    if (start + 32 + EXPR_LANES <= pixels) {
      UNROLL for (int at = 0; at <= 32; at += EXPR_LANES) {
        if (at == 32 && early == 0) continue;
        const expr_pack pack = EXPR_LOAD(start + at);
        uint reached_lanes = 0;
        uint open_lanes = 0;
        UNROLL for (int lane = 0; lane < EXPR_LANES; ++lane) {
          const EXPR state = EXPR_LANE(pack, lane);
          reached_lanes |= (uint)(state == REACHED) << lane;
          open_lanes |= (uint)(state == OPEN) << lane;
        }
        reached |= (ulong)reached_lanes << at;
        open |= (ulong)open_lanes << at;
      }
    } else {
      for (int at = early; at < early + length; ++at) {
        const EXPR state = EXPR_AT(start + at);
        reached |= (ulong)(state == REACHED) << at;
        open |= (ulong)(state == OPEN) << at;
      }
    }
    const uint cell = (z * size.w + column) * size.y + (row - z * size.y);
    planes[cell] = planes[(ulong)cells + cell] =
        (uint2)((uint)(reached >> early), (uint)(open >> early)) & LOW_BITS(length);
  }
}
