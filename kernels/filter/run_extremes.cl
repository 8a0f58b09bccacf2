// The least or greatest of the pixels at a list of offsets, to which HAS_HEIGHTS adds a height each.
// Follows stencil.cl. An item takes PER_ITEM pixels of a row, which are LANES apart.

#if !HAS_HEIGHTS
#define RAISED(value) (value)
#elif SRC_IS_REAL
#define RAISED(value) ((value) + heights[i])
#else
#define RAISED(value) add_sat(value, heights[i])
#endif
#define TAKE(k, value) found[k] = extreme(found[k], RAISED(value), greatest)

// `out` is the pixel at `at`, and its row has `room` more from there on.
INLINE void take_taps(const source* in, int4 at, global SRC* out, int room,
                      global const int4* restrict taps, global const SRC* restrict heights, int first,
                      int last, SRC neutral, bool continues, bool greatest) {
  SRC found[PER_ITEM];
#if FOR_CPU
  const int count = min(room, PER_ITEM);
  for (int k = 0; k < count; ++k) found[k] = continues ? out[k] : neutral;
  for (int i = first; i < last; ++i) {
    const place row = row_at(in, at.z + taps[i].z, at.y + taps[i].y);
    const int x = at.x + taps[i].x;
    if (row.filled) {
      for (int k = 0; k < count; ++k) TAKE(k, in->fill);
      continue;
    }
    const int enters = clamp(-x, 0, count);
    const int leaves = clamp(in->size.x - x, enters, count);
    global const SRC* const pixels = in->pixels + row.offset;
    ROLLED for (int k = 0; k < enters; ++k) TAKE(k, pixel_at(in, along(in, row, x + k)));
    for (int k = enters; k < leaves; ++k) TAKE(k, pixels[x + k]);
    ROLLED for (int k = leaves; k < count; ++k) TAKE(k, pixel_at(in, along(in, row, x + k)));
  }
  for (int k = 0; k < count; ++k) out[k] = found[k];
#else
#define FOR_OWN(k) UNROLL for (int k = 0; k < PER_ITEM; ++k)
  FOR_OWN(k) found[k] = continues && k * LANES < room ? out[k * LANES] : neutral;
  for (int i = first; i < last; ++i) {
    const int4 tap = taps[i];
    const place row = row_at(in, at.z + tap.z, at.y + tap.y);
    const int x = at.x + tap.x;
    if (!row.filled && x >= 0 && x + (PER_ITEM - 1) * LANES < in->size.x) {
      global const SRC* const pixels = in->pixels + row.offset + x;
      FOR_OWN(k) TAKE(k, pixels[k * LANES]);
    } else {
      FOR_OWN(k) TAKE(k, pixel_at(in, along(in, row, x + k * LANES)));
    }
  }
  FOR_OWN(k) if (k * LANES < room) out[k * LANES] = found[k];
#endif
}

// The rows of dst are `width` long. A pass that `continues` starts from what they hold.
KERNEL extreme_of_taps(STENCIL_PARAMETERS, global const int4* restrict taps, global const SRC* heights,
                       int first, int last, int width, SRC neutral, int continues, int greatest) {
  FOR_CELLS(in, at) {
    at.x = at.x / LANES * (LANES * PER_ITEM) + at.x % LANES;
    if (at.x >= width) continue;
    global SRC* const out = dst + ((ulong)(uint)at.z * (uint)size.y + (uint)at.y) * (uint)width + at.x;
    if (greatest) {
      take_taps(in, at, out, width - at.x, taps, heights, first, last, neutral, continues, true);
    } else {
      take_taps(in, at, out, width - at.x, taps, heights, first, last, neutral, continues, false);
    }
  }
}
