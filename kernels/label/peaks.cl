// The seeds of voronoi_otsu_labeling(): the regional maxima within a mask.
//   mark_peaks      marks the pixels that have no higher neighbour
//   flag_shoulders  finds those sets of them whose plateau goes on, and so rises somewhere else

// Runs the statement with the `step` to each of the 27 pixels around (x, y, z) that exist.
#define FOR_AROUND(x_at, y_at, z_at, statement)                                     \
  UNROLL for (int which = 0; which < 27; ++which) {                                 \
    const int dx = which % 3 - 1, dy = which / 3 % 3 - 1, dz = which / 9 - 1;       \
    if ((uint)(x_at + dx) < (uint)size.x && (uint)(y_at + dy) < (uint)size.y &&     \
        (uint)(z_at + dz) < (uint)size.z) {                                         \
      const long step = ((long)dz * size.y + dy) * size.x + dx;                     \
      statement;                                                                    \
    }                                                                               \
  }

// The nearest neighbours come first, since most pixels lose to one of them.
INLINE bool is_peak(global const SRC* restrict pixel, int x, int y, int z, int4 size,
                    global uint* has_plateaus) {
  const SRC centre = *pixel;
  if ((x > 0 && pixel[-1] > centre) || (x + 1 < size.x && pixel[1] > centre) ||
      (y > 0 && pixel[-size.x] > centre) || (y + 1 < size.y && pixel[size.x] > centre)) {
    return false;
  }
  bool beaten = isnan(centre);
  int equal = 0;
  FOR_AROUND(x, y, z, (beaten |= pixel[step] > centre, equal += pixel[step] == centre))
  if (!beaten && equal > 1 && GLANCE(has_plateaus) == 0) POKE(has_plateaus, 1U);
  return !beaten;
}

#define LANES (16 / SRC_BYTES)

// Which of 16 aligned pixels in one row lose to a neighbour among them.
INLINE uint beaten_in_row(global const SRC* restrict first) {
  SRC values[16];
  UNROLL for (int k = 0; k < 16 / LANES; ++k) {
    PACK_OF(SRC, 16) pack;
    pack.bits = LOAD_PACK(16, first, k);
    UNROLL for (int lane = 0; lane < LANES; ++lane) values[k * LANES + lane] = pack.at[lane];
  }
  uint beaten = 0;
  UNROLL for (int x = 0; x < 15; ++x) {
    beaten |= ((values[x + 1] > values[x] ? 1U : 0) | (values[x] > values[x + 1] ? 2U : 0)) << x;
  }
  return beaten;
}

// Keeps those of the `candidates`, a bit for each pixel from `first` on, that are peaks.
INLINE uint peaks_among(uint candidates, ulong first, global const SRC* restrict src, int4 size,
                        global uint* has_plateaus) {
  const ulong row = first / (uint)size.x;
  int first_x = first - row * size.x;
  int z = row / (uint)size.y;
  int y = row - (ulong)z * size.y;
  if (first_x + 16 <= size.x) candidates &= ~beaten_in_row(src + first);
  uint found = 0;
  for (; candidates != 0; candidates &= candidates - 1) {
    const int lane = LOWEST_BIT(candidates);
    for (; first_x + lane >= size.x; first_x -= size.x) {
      y = y + 1 < size.y ? y + 1 : 0;
      z += y == 0;
    }
    found |= (uint)is_peak(src + first + lane, first_x + lane, y, z, size, has_plateaus) << lane;
  }
  return found;
}

// An item takes 16 pixels at a time. Their bytes are 0 or 1; a product turns four of them into
// bits, or back.
KERNEL mark_peaks(global const SRC* restrict src, global const uchar* restrict mask, int4 size,
                  global uchar* restrict peaks, global uint* has_plateaus) {
  const ulong pixels = (ulong)size.x * size.y * size.z;
  FOR_ITEMS(i, PEAK_BLOCK) {
    const ulong first = ((ulong)BLOCK * PEAK_BLOCK + i) * 16;
    const bool whole = first + 16 <= pixels;
    uint set = 0;
    if (whole) {
      const uint4 nibbles = (LOAD_PACK(16, mask + first, 0) * 0x10204080U) >> 28;
      set = nibbles.x | nibbles.y << 4 | nibbles.z << 8 | nibbles.w << 12;
    } else {
      for (ulong at = first; at < pixels; ++at) set |= mask[at] << (at - first);
    }
    if (set != 0) set = peaks_among(set, first, src, size, has_plateaus);
    if (whole) {
      const uint4 nibbles = (uint4)(set, set >> 4, set >> 8, set >> 12) & 15U;
      *(global uint4*)(peaks + first) = nibbles * 0x00204081U & 0x01010101U;
    } else {
      for (ulong at = first; at < pixels; ++at) peaks[at] = set >> (at - first) & 1;
    }
  }
}

// `labels` number the connected sets of peaks.
KERNEL flag_shoulders(global const SRC* restrict src, global const uchar* restrict mask, int4 size,
                      global const uchar* restrict peaks, global const uint* restrict labels,
                      global uint* flags) {
  const ulong pixels = (ulong)size.x * size.y * size.z;
  FOR_ITEMS(i, 16 * PEAK_BLOCK) {
    const ulong at = (ulong)BLOCK * (16 * PEAK_BLOCK) + i;
    if (at >= pixels) break;
    if (peaks[at] == 0) continue;
    const ulong row = at / (uint)size.x;
    const int x = at - row * size.x;
    const int z = row / (uint)size.y;
    const int y = row - (ulong)z * size.y;
    bool goes_on = false;
    FOR_AROUND(x, y, z, goes_on |= mask[at + step] > peaks[at + step] && src[at + step] == src[at])
    if (goes_on) POKE(flags + labels[at], 1U);
  }
}
