// The pixel of any rank in any footprint, found bit by bit from the highest. Follows stencil.cl and
// order_keys.cl. The image is first cut into planes of single bits, with its border. A pixel's
// candidates are then bits too, and one population count says how many of a word go on with a 0.

#define BITS (8 * SRC_BYTES)
#define SQUARE (BITS < 32 ? BITS : 32)  // the bits that are transposed at once
#define TOP_BIT ((KEY)1 << (BITS - 1))

// Keys of only as many bits as a pixel has.
#if SRC_IS_REAL
#define SHORT_KEY(pixel) key_of(pixel)
#define PIXEL_OF_SHORT(key) pixel_of(key)
#else
#define SHORT_KEY(pixel) (((KEY)(pixel) + (SRC_IS_SIGNED ? TOP_BIT : 0)) & (2 * TOP_BIT - 1))
#define PIXEL_OF_SHORT(key) (SRC)((key) - (SRC_IS_SIGNED ? TOP_BIT : 0))
#endif

// `padded` is the words in a row of the planes, their rows and their slices. All planes of a word
// lie together.
INLINE ulong word_at(int4 padded, int z, int y, int word) {
  return (((ulong)z * padded.y + y) * padded.x + word) * BITS;
}

#ifndef SEGMENTS

INLINE void transpose_bits(uint* words) {
  UNROLL for (int step = SQUARE / 2; step > 0; step /= 2) {
    const uint low = UINT_MAX / ((1U << step) + 1);
    UNROLL for (int i = 0; i < SQUARE; ++i) {
      if ((i & step) != 0) continue;
      const uint swapped = ((words[i] >> step) ^ words[i + step]) & low;
      words[i + step] ^= swapped;
      words[i] ^= swapped << step;
    }
  }
}

// A cell is a word of the planes. `seen` gets, for each 32 planes, those with a 1 and those with a 0.
KERNEL cut_into_planes(STENCIL_PARAMETERS, int4 radius, global uint* restrict planes,
                       global uint* seen) {
  FOR_CELLS(in, at) {
    const place row = row_at(in, at.z - radius.z, at.y - radius.y);
    const int first = 32 * at.x - radius.x;
    KEY keys[32];
    if (first >= 0 && first + 32 <= size.x && !row.filled) {
      global const SRC* const pixels = src + row.offset + first;
      UNROLL for (int i = 0; i < 32; ++i) keys[i] = SHORT_KEY(pixels[i]);
    } else {
      UNROLL for (int i = 0; i < 32; ++i) keys[i] = SHORT_KEY(pixel_at(in, along(in, row, first + i)));
    }
    UNROLL for (int lowest = 0; lowest < BITS; lowest += 32) {
      uint words[SQUARE] = {0};
      uint ones = 0;
      uint zeros = 0;
      UNROLL for (int i = 0; i < 32; ++i) {
        const uint part = keys[i] >> lowest;
        words[i % SQUARE] |= part << (i / SQUARE * SQUARE);
        ones |= part;
        zeros |= ~part;
      }
      transpose_bits(words);
      global uint4* const to = (global uint4*)(planes + word_at(cells, at.z, at.y, at.x) + lowest);
      UNROLL for (int i = 0; i < SQUARE; i += 4) {
        to[i / 4] = (uint4)(words[i], words[i + 1], words[i + 2], words[i + 3]);
      }
      if ((ones & ~GLANCE(seen + lowest / 16)) != 0) atomic_or(seen + lowest / 16, ones);
      if ((zeros & ~GLANCE(seen + lowest / 16 + 1)) != 0) atomic_or(seen + lowest / 16 + 1, zeros);
    }
  }
}

#else

// A footprint is segments of rows: dx, dy and dz from its corner, and a bit for each pixel. SLOTS of
// them fill each of WORDS words, in fields of FIELD bits that serve ACROSS neighbouring pixels.
// Planes are loaded AT_ONCE at a time.
constant uint segments[WORDS * SLOTS][4] = {SEGMENTS};

#if ALIVE_IN_REGISTERS
#define FOR_WORDS(w) UNROLL for (int w = 0; w < WORDS; ++w)
#else
#define FOR_WORDS(w) _Pragma("unroll 1") for (int w = 0; w < WORDS; ++w)
#endif
#define FOR_SLOTS(s, w) UNROLL for (int s = 0; s < SLOTS; ++s) if (segments[(w) * SLOTS + s][3] != 0)
#define FOR_PIXELS(j) UNROLL for (int j = 0; j < ACROSS; ++j)
typedef PACK_OF(uint, AT_ONCE_BYTES) plane_words;
#define AT_ONCE (AT_ONCE_BYTES / 4)

// Adds a segment's bits to their field, for each of the planes from `corner` on.
INLINE void gather(uint* fields, global const uint* corner, int x, int4 padded, int w, int slot) {
  constant const uint* const segment = segments[w * SLOTS + slot];
  const uint first = x + segment[0];
  global const uint* const from =
      corner + ((segment[2] * (ulong)padded.y + segment[1]) * padded.x + first / 32) * BITS;
  plane_words low, high;
  low.bits = LOAD_PACK(AT_ONCE_BYTES, from, 0);
  high.bits = LOAD_PACK(AT_ONCE_BYTES, from + BITS, 0);
  UNROLL for (int b = 0; b < AT_ONCE; ++b) {
    const uint bits = upsample(high.at[b], low.at[b]) >> (first % 32);
    fields[b] = slot == 0 ? bits
                          : bitselect(fields[b], bits << (slot * FIELD), LOW_BITS(FIELD) << (slot * FIELD));
  }
}

INLINE uint members_of(int w) {
  uint members = 0;
  FOR_SLOTS(s, w) members |= segments[w * SLOTS + s][3] << (s * FIELD);
  return members;
}

#if !IN_REGISTERS
// Two bits at a time, in one walk through the candidates, for want of room for the planes. They catch
// up with the last two bits, those of the planes from `stale` on, as they are counted for the next.
INLINE void choose_two_bits(uint alive[ACROSS][WORDS], uint* ranks, KEY* keys, int4 padded, int x,
                            global const uint* corner, int lowest, int stale) {
  uint counts[ACROSS][3] = {0};
  FOR_WORDS(w) {
    uint old[2];
    uint now[2];
    FOR_SLOTS(s, w) {
      gather(now, corner + lowest, x, padded, w, s);
      if (stale < BITS) gather(old, corner + stale, x, padded, w, s);
    }
    FOR_PIXELS(j) {
      uint left = members_of(w) << j;
      if (stale < BITS) {
        const uint chosen = keys[j] >> (stale - lowest - 2);
        left = alive[j][w] & (old[0] ^ ((chosen & 1) - 1)) & (old[1] ^ ((chosen >> 1 & 1) - 1));
      }
      alive[j][w] = left;
      counts[j][0] += popcount(left & ~now[1] & ~now[0]);
      counts[j][1] += popcount(left & ~now[1]);
      counts[j][2] += popcount(left & ~(now[1] & now[0]));
    }
  }
  FOR_PIXELS(j) {
    uint below = 0;
    keys[j] *= 4;
    UNROLL for (int k = 0; k < 3; ++k) if (ranks[j] >= counts[j][k]) below = counts[j][k], ++keys[j];
    ranks[j] -= below;
  }
}
#endif

KERNEL rank_by_planes(STENCIL_PARAMETERS, global const uint* restrict planes, int4 padded,
                      global const uint* restrict seen, uint wanted) {
  KEY ones = seen[0];
  KEY zeros = seen[1];
#if BITS == 64
  ones |= (KEY)seen[2] << 32;
  zeros |= (KEY)seen[3] << 32;
#endif
  FOR_CELLS(in, at) {
    at.x *= ACROSS;
    uint alive[ACROSS][WORDS];
#if IN_REGISTERS
    FOR_WORDS(w) FOR_PIXELS(j) alive[j][w] = members_of(w) << j;
#else
    int stale = BITS;
#endif
    uint ranks[ACROSS];
    KEY keys[ACROSS];
    FOR_PIXELS(j) ranks[j] = wanted, keys[j] = 0;

    _Pragma("unroll 1") for (int lowest = BITS - AT_ONCE; lowest >= 0; lowest -= AT_ONCE) {
      if (((ones & zeros) >> lowest) % (1 << AT_ONCE) == 0) {  // the same in the whole image
        FOR_PIXELS(j) keys[j] = keys[j] << AT_ONCE | (ones >> lowest) % (1 << AT_ONCE);
        continue;
      }
#if IN_REGISTERS
      global const uint* const corner = planes + word_at(padded, at.z, at.y, 0) + lowest;
      uint fields[WORDS][AT_ONCE];
      FOR_WORDS(w) FOR_SLOTS(s, w) gather(fields[w], corner, at.x, padded, w, s);
      UNROLL for (int b = AT_ONCE - 1; b >= 0; --b) {
        FOR_PIXELS(j) {
          uint below = 0;
          FOR_WORDS(w) below += popcount(alive[j][w] & ~fields[w][b]);
          const bool is_one = ranks[j] >= below;
          const uint flip = is_one ? 0 : UINT_MAX;
          ranks[j] -= is_one ? below : 0;
          keys[j] = 2 * keys[j] + is_one;
          FOR_WORDS(w) alive[j][w] &= fields[w][b] ^ flip;
        }
      }
#else
      choose_two_bits(alive, ranks, keys, padded, at.x, planes + word_at(padded, at.z, at.y, 0), lowest, stale);
      stale = lowest;
#endif
    }
    global DST* const out = dst + offset_of(in, at);
    FOR_PIXELS(j) if (at.x + j < size.x) out[j] = PIXEL_OF_SHORT(keys[j]);
  }
}

#endif
