// Moves pixels without looking at them. The host defines PIXEL_BYTES, CHUNK (the pixels of one
// work-group in remap_rows, a power of two) and TILE (the edge of one in remap_tiles).

typedef JOIN(BITS_, PIXEL_BYTES) raw;

#define OUTSIDE_NEAREST 0
#define OUTSIDE_WRAP 1
#define OUTSIDE_CONSTANT 2

// An axis is (start, step, extent of the source, stride in the source).
INLINE long offset_along(long4 axis, int i, int edge, bool* inside) {
  long at = axis.s0 + axis.s1 * i;
  if (edge == OUTSIDE_WRAP && at >= axis.s2) at -= axis.s2;
  if (edge == OUTSIDE_CONSTANT && (ulong)at >= (ulong)axis.s2) *inside = false;
  return clamp(at, 0L, axis.s2 - 1) * axis.s3;
}

#define ROWS_PARAMETERS                                                                     \
  int4 first, int4 size, int4 shift, long4 along_x, long4 along_y, long4 along_z, long4 to, \
      int edge
#define ROWS_ARGUMENTS first, size, shift, along_x, along_y, along_z, to, edge
#define TARGET(x, y, z) (to.s3 + (x) * to.s0 + (y) * to.s1 + (z) * to.s2)

#if FOR_CPU
#define DEFINE_ROWS(name, T)                                                         \
  INLINE void name(global const T* src, global T* dst, T value, ROWS_PARAMETERS) {   \
    const int4 end = min(first + ((int4)(1) << shift), size);                        \
    for (int z = first.z; z < end.z; ++z) {                                          \
      for (int y = first.y; y < end.y; ++y) {                                        \
        bool row_inside = true;                                                      \
        global const T* row = src + offset_along(along_y, y, edge, &row_inside) +    \
                              offset_along(along_z, z, edge, &row_inside);           \
        for (int x = first.x; x < end.x; ++x) {                                      \
          bool inside = row_inside;                                                  \
          const T pixel = row[offset_along(along_x, x, edge, &inside)];              \
          dst[TARGET(x, y, z)] = inside ? pixel : value;                             \
        }                                                                            \
      }                                                                              \
    }                                                                                \
  }
#else
#define PER_ITEM (CHUNK / GROUP)

INLINE int4 place_in_chunk(int4 shift, int i) {
  return (int4)(i & ((1 << shift.x) - 1), (i >> shift.x) & ((1 << shift.y) - 1),
                i >> (shift.x + shift.y), 0);
}

INLINE bool is_inside(long4 axis, int first, int last) {
  return (ulong)(axis.s0 + axis.s1 * first) < axis.s2 &&
         (ulong)(axis.s0 + axis.s1 * last) < axis.s2;
}

// Where a chunk reads nothing outside, offsets are sums of the item's own part and a shared one.
#define MOVE_INNER_CHUNK                                                                \
  {                                                                                     \
    const long4 from = (long4)(along_x.s1 * along_x.s3, along_y.s1 * along_y.s3,        \
                               along_z.s1 * along_z.s3, 0);                             \
    const int4 own = first + place_in_chunk(shift, ITEM);                               \
    const int4 room = size - own;                                                       \
    int4 on;                                                                            \
    src += along_x.s0 * along_x.s3 + along_y.s0 * along_y.s3 + along_z.s0 * along_z.s3; \
    src += DOT(own, from);                                                              \
    dst += to.s3 + DOT(own, to);                                                        \
    FOR_OWN_PIXELS(k, on) pixels[k] = src[DOT(on, from)];                               \
    FOR_OWN_PIXELS(k, on) dst[DOT(on, to)] = pixels[k];                                 \
  }
#define FOR_OWN_PIXELS(k, on)               \
  UNROLL for (int k = 0; k < PER_ITEM; ++k) \
    if (on = place_in_chunk(shift, k * GROUP), on.x < room.x && on.y < room.y && on.z < room.z)
#define DOT(at, strides) ((at).x * strides.s0 + (at).y * strides.s1 + (at).z * strides.s2)

// All of an item's loads come before its stores, so that they are in flight together.
#define DEFINE_ROWS(name, T)                                                          \
  INLINE void name(global const T* src, global T* dst, T value, ROWS_PARAMETERS) {    \
    T pixels[PER_ITEM];                                                               \
    const int4 last = min(first + ((int4)(1) << shift), size) - 1;                    \
    if (is_inside(along_x, first.x, last.x) && is_inside(along_y, first.y, last.y) && \
        is_inside(along_z, first.z, last.z)) {                                        \
      MOVE_INNER_CHUNK                                                                \
      return;                                                                         \
    }                                                                                 \
    UNROLL for (int k = 0; k < PER_ITEM; ++k) {                                       \
      const int4 at = first + place_in_chunk(shift, ITEM + k * GROUP);                \
      bool inside = true;                                                             \
      const T pixel = src[offset_along(along_x, at.x, edge, &inside) +                \
                          offset_along(along_y, at.y, edge, &inside) +                \
                          offset_along(along_z, at.z, edge, &inside)];                \
      pixels[k] = inside ? pixel : value;                                             \
    }                                                                                 \
    UNROLL for (int k = 0; k < PER_ITEM; ++k) {                                       \
      const int4 at = first + place_in_chunk(shift, ITEM + k * GROUP);                \
      if (at.x < size.x && at.y < size.y && at.z < size.z) {                          \
        dst[TARGET(at.x, at.y, at.z)] = pixels[k];                                    \
      }                                                                               \
    }                                                                                 \
  }
#endif

DEFINE_ROWS(move_pixels, raw)
DEFINE_ROWS(move_packs, uint4)

// Where this work-group's box of 2^shift pixels starts.
INLINE int4 first_of_block(int4 size, int4 shift) {
  const uint across = ((size.x - 1) >> shift.x) + 1;
  const uint down = ((size.y - 1) >> shift.y) + 1;
  const uint row = BLOCK / across;
  return (int4)(BLOCK % across, row % down, row / down, 0) << shift;
}

// `to` holds the strides of dst, x first, and its offset. If `packed`, all counts in 16 bytes.
KERNEL remap_rows(global const raw* src, global raw* dst, int4 size, int4 shift, long4 along_x,
                  long4 along_y, long4 along_z, long4 to, int edge, uint4 constant_pack,
                  int packed) {
  const int4 first = first_of_block(size, shift);
  if (packed) {
    move_packs((global const uint4*)src, (global uint4*)dst, constant_pack, ROWS_ARGUMENTS);
  } else {
    PACK_OF(raw, 16) value;
    value.bits = constant_pack;
    move_pixels(src, dst, value.at[0], ROWS_ARGUMENTS);
  }
}

// Transposes. Here x is the axis along which dst is contiguous, and y the one along which src is.
KERNEL remap_tiles(global const raw* restrict src, global raw* restrict dst, int4 size,
                   int4 shift, long4 from, long4 to) {
  // Rows start an odd number of words apart, so that a column spreads over the memory banks.
  local raw tile[TILE][TILE + (PIXEL_BYTES < 4 ? 4 / PIXEL_BYTES : 1)];
  const int4 first = first_of_block(size, shift);
  const int4 left = size - first;
  src += from.s3 + first.x * from.s0 + first.y * from.s1 + first.z * from.s2;
  dst += TARGET(first.x, first.y, first.z);
  UNROLL_ON_GPU for (int k = 0; k < TILE * TILE / GROUP; ++k) {
    const int x = (uint)(ITEM + k * GROUP) / TILE;
    const int y = (uint)(ITEM + k * GROUP) % TILE;
    tile[x][y] = src[min(x, left.x - 1) * from.s0 + min(y, left.y - 1)];
  }
  SYNC_GROUP();
  UNROLL_ON_GPU for (int k = 0; k < TILE * TILE / GROUP; ++k) {
    const int x = (uint)(ITEM + k * GROUP) % TILE;
    const int y = (uint)(ITEM + k * GROUP) / TILE;
    if (x < left.x && y < left.y) dst[x + y * to.s1] = tile[x][y];
  }
}
