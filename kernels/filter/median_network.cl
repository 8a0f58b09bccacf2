// The median of a small box. Follows stencil.cl and order_keys.cl. An item finds 2x2 medians, whose
// boxes mostly overlap. The host defines RADIUS (along x and y), RADIUS_Z and NETWORK, which orders
// the keys KEY_AT(i) with SORT_PAIR and names the medians with MEDIAN_IS.

#define SIDE (2 * RADIUS + 2)
#define PLANES (2 * RADIUS_Z + 1)
#define KEY_AT(i) keys[i]
#ifdef cl_intel_vec_len_hint  // min() and max() crash the compiler of Intel's CPU runtime 2026
#define SORT_PAIR(low, high, a, b) const KEY low = a < b ? a : b, high = a < b ? b : a;
#else
#define SORT_PAIR(low, high, a, b) const KEY low = min(a, b), high = max(a, b);
#endif
#define MEDIAN_IS(i, key) medians[i] = pixel_of(key);

#define FOR_ROWS(z, y) \
  UNROLL for (int z = 0; z < PLANES; ++z) UNROLL for (int y = 0; y < SIDE; ++y)

KERNEL median_by_network(STENCIL_PARAMETERS) {
  FOR_CELLS(in, pair) {
    const int4 at = (int4)(2 * pair.x, 2 * pair.y, pair.z, 0);
    const int4 from = at - (int4)(RADIUS, RADIUS, RADIUS_Z, 0);
    KEY keys[PLANES * SIDE * SIDE];
    const bool rows_are_whole = from.x >= 0 && from.x + SIDE <= size.x;
    if (rows_are_whole) {
      FOR_ROWS(z, y) {
        const place row = row_at(in, from.z + z, from.y + y);
        global const SRC* pixels = src + row.offset + (uint)from.x;
        UNROLL for (int x = 0; x < SIDE; ++x) {
          keys[(z * SIDE + y) * SIDE + x] = key_of(row.filled ? fill : pixels[x]);
        }
      }
    } else {
      FOR_ROWS(z, y) {
        const place row = row_at(in, from.z + z, from.y + y);
        UNROLL for (int x = 0; x < SIDE; ++x) {
          keys[(z * SIDE + y) * SIDE + x] = key_of(pixel_at(in, along(in, row, from.x + x)));
        }
      }
    }

    SRC medians[4];
    NETWORK
    global DST* out = dst + offset_of(in, at);
    const bool has_right = at.x + 1 < size.x;
    out[0] = medians[0];
    if (has_right) out[1] = medians[1];
    if (at.y + 1 < size.y) {
      out += size.x;
      out[0] = medians[2];
      if (has_right) out[1] = medians[3];
    }
  }
}
