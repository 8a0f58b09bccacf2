// The seeds of voronoi_otsu_labeling(): the maxima of detect_maxima(), sought only within a mask.

// The nearest neighbours come first, since most pixels lose to one of them.
INLINE bool is_peak(global const SRC* restrict pixel, int x, int y, int z, int4 size) {
  const SRC centre = *pixel;
  if ((x > 0 && pixel[-1] >= centre) || (x + 1 < size.x && pixel[1] >= centre) ||
      (y > 0 && pixel[-size.x] >= centre) || (y + 1 < size.y && pixel[size.x] >= centre)) {
    return false;
  }
  int not_less = 0;
  UNROLL for (int dz = -1; dz <= 1; ++dz) {
    UNROLL for (int dy = -1; dy <= 1; ++dy) {
      UNROLL for (int dx = -1; dx <= 1; ++dx) {
        const bool inside = (uint)(x + dx) < (uint)size.x && (uint)(y + dy) < (uint)size.y &&
                            (uint)(z + dz) < (uint)size.z;
        if (inside) not_less += pixel[((long)dz * size.y + dy) * size.x + dx] >= centre;
      }
    }
  }
  return not_less == 1;  // itself, unless it is NaN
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
    beaten |= ((values[x + 1] >= values[x] ? 1U : 0) | (values[x] >= values[x + 1] ? 2U : 0)) << x;
  }
  return beaten;
}

// Keeps those of the `candidates`, a bit for each pixel from `first` on, that are peaks.
INLINE uint peaks_among(uint candidates, ulong first, global const SRC* restrict src, int4 size) {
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
    found |= (uint)is_peak(src + first + lane, first_x + lane, y, z, size) << lane;
  }
  return found;
}

// An item takes 16 pixels at a time. Their bytes are 0 or 1; a product turns four of them into
// bits, or back.
KERNEL mark_peaks(global const SRC* restrict src, global const uchar* restrict mask, int4 size,
                  global uchar* restrict peaks) {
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
    if (set != 0) set = peaks_among(set, first, src, size);
    if (whole) {
      const uint4 nibbles = (uint4)(set, set >> 4, set >> 8, set >> 12) & 15U;
      *(global uint4*)(peaks + first) = nibbles * 0x00204081U & 0x01010101U;
    } else {
      for (ulong at = first; at < pixels; ++at) peaks[at] = set >> (at - first) & 1;
    }
  }
}
