// The pixel of rank RANK among the few at OFFSETS. Follows stencil.cl and order_keys.cl. Each pixel
// sorts its own by the pairs of EXCHANGES, and the compiler drops those that the rank does not need.

constant int offsets[COUNT][3] = {OFFSETS};

#define EXCHANGE(a, b)                     \
  {                                        \
    const KEY low = min(keys[a], keys[b]); \
    keys[b] = max(keys[a], keys[b]);       \
    keys[a] = low;                         \
  }

KERNEL rank_by_sorting(STENCIL_PARAMETERS) {
  FOR_CELLS(in, at) {
    at.y *= CELL_ROWS;
    SRC found[CELL_ROWS];
    FOR_CELL_ROWS(k) {
      KEY keys[COUNT];
      UNROLL for (int i = 0; i < COUNT; ++i) {
        keys[i] = key_of(pixel_at(in, beside(in, at, offsets[i][2], offsets[i][1] + k, offsets[i][0])));
      }
      EXCHANGES
      found[k] = pixel_of(keys[RANK]);
    }
    STORE_CELL(in, at, k, found[k]);
  }
}
