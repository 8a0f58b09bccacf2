// The least or greatest of the pixels at a list of offsets, to which HAS_HEIGHTS adds a height each.
// Follows stencil.cl. An item takes PER_ITEM pixels of a row, which are LANES apart.

#if !HAS_HEIGHTS
#define RAISED(value) (value)
#elif SRC_IS_REAL
#define RAISED(value) ((value) + height)
#else
#define RAISED(value) add_sat(value, height)
#endif
// The branch is outside the loop, so that this is vectorised.
#define TAKE(loop, value)                                      \
  if (greatest) {                                              \
    loop found[k] = extreme(found[k], RAISED(value), true);    \
  } else {                                                     \
    loop found[k] = extreme(found[k], RAISED(value), false);   \
  }
#define FOR_OWN(k) UNROLL for (int k = 0; k < PER_ITEM; ++k)

// The rows of dst are `width` long. A pass that `continues` starts from what they hold.
KERNEL extreme_of_taps(STENCIL_PARAMETERS, global const int4* restrict taps, global const SRC* heights,
                       int first, int last, int width, SRC neutral, int continues, int greatest) {
  FOR_CELLS(in, at) {
    at.x = at.x / LANES * (LANES * PER_ITEM) + at.x % LANES;
    const int room = width - at.x;
    if (room <= 0) continue;
    global SRC* const out = dst + ((ulong)(uint)at.z * (uint)size.y + (uint)at.y) * (uint)width + at.x;
#if FOR_CPU
    global SRC* const found = out;
    const int count = min(room, PER_ITEM);
    for (int k = continues ? count : 0; k < count; ++k) found[k] = neutral;
#else
    SRC found[PER_ITEM];
    FOR_OWN(k) found[k] = continues && k * LANES < room ? out[k * LANES] : neutral;
#endif
    for (int i = first; i < last; ++i) {
      const int4 tap = taps[i];
      const place row = row_at(in, at.z + tap.z, at.y + tap.y);
      const int x = at.x + tap.x;
      const SRC height = HAS_HEIGHTS ? heights[i] : 0;
      global const SRC* const pixels = src + row.offset;
#if FOR_CPU
      if (row.filled) {
        TAKE(for (int k = 0; k < count; ++k), fill)
        continue;
      }
      const int enters = clamp(-x, 0, count);
      const int leaves = clamp(size.x - x, enters, count);
      TAKE(for (int k = enters; k < leaves; ++k), pixels[x + k])
      ROLLED for (int k = enters > 0 ? 0 : leaves; k < count; k = k + 1 == enters ? leaves : k + 1) {
        found[k] = extreme(found[k], RAISED(pixel_at(in, along(in, row, x + k))), greatest);
      }
#else
      SRC seen[PER_ITEM];
      if (!row.filled && x >= 0 && x + (PER_ITEM - 1) * LANES < size.x) {
        FOR_OWN(k) seen[k] = (pixels + x)[k * LANES];
      } else {
        FOR_OWN(k) seen[k] = pixel_at(in, along(in, row, x + k * LANES));
      }
      TAKE(FOR_OWN(k), seen[k])
#endif
    }
#if !FOR_CPU
    FOR_OWN(k) if (k * LANES < room) out[k * LANES] = found[k];
#endif
  }
}
