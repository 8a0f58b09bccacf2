// Stores an expression, which may read the pixel of dst that it replaces.

#define BLOCK_PIXELS (GROUP * PACKS_PER_ITEM * EXPR_LANES)

KERNEL map_pixels(global EXPR* dst, ulong count EXPR_PARAMETERS) {
  const ulong first = (ulong)BLOCK * BLOCK_PIXELS;
  dst += first;
#if !FOR_CPU
  if (count - first >= BLOCK_PIXELS) {
    expr_pack in[PACKS_PER_ITEM];
    UNROLL for (int k = 0; k < PACKS_PER_ITEM; ++k) {
      in[k] = EXPR_LOAD(first + (k * GROUP + ITEM) * EXPR_LANES);
    }
    UNROLL for (int k = 0; k < PACKS_PER_ITEM; ++k) {
      PACK_OF(EXPR, EXPR_PACK) out;
      UNROLL for (int lane = 0; lane < EXPR_LANES; ++lane) out.at[lane] = EXPR_LANE(in[k], lane);
      STORE_PACK(EXPR_PACK, dst, k * GROUP + ITEM, out);
    }
    return;
  }
#endif
  const int left = (int)min(count - first, (ulong)BLOCK_PIXELS);
  FOR_ITEMS(i, left) dst[i] = EXPR_AT(first + i);
}
