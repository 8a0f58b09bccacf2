// dst[i] = APPLY(src[i]). The file before this one defines APPLY, and the kernel PARAMETERS that it
// uses. src and dst may be the same buffer.

#define BLOCK_PIXELS (GROUP * PACKS_PER_ITEM * LANES)

KERNEL map_pixels(global const SRC* src, global DST* dst, ulong count PARAMETERS) {
  const ulong first = (ulong)BLOCK * BLOCK_PIXELS;
  src += first;
  dst += first;
#if !FOR_CPU
  if (count - first >= BLOCK_PIXELS) {
    PACK_OF(SRC, SRC_PACK) in[PACKS_PER_ITEM];
    UNROLL for (int k = 0; k < PACKS_PER_ITEM; ++k) {
      in[k].bits = LOAD_PACK(SRC_PACK, src, k * GROUP + ITEM);
    }
    UNROLL for (int k = 0; k < PACKS_PER_ITEM; ++k) {
      PACK_OF(DST, DST_PACK) out;
      UNROLL for (int lane = 0; lane < LANES; ++lane) out.at[lane] = APPLY(in[k].at[lane]);
      STORE_PACK(DST_PACK, dst, k * GROUP + ITEM, out);
    }
    return;
  }
#endif
  const int left = (int)min(count - first, (ulong)BLOCK_PIXELS);
  FOR_ITEMS(i, left) dst[i] = APPLY(src[i]);
}
