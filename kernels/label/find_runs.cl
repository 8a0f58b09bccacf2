// Packs a mask into one stream of bits, 32 pixels a word whatever the width, and numbers its runs:
// the unbroken stretches of foreground within a row and a block of SCAN_BLOCK words.
//
// IN_PLACE, a block's runs are numbered from its first pixel on, so that the labels' own memory can
// hold their parents, and the host need not know their count. Otherwise the numbers have no gaps.
//
// BY_VALUE, a run also ends where the value changes. There can then be a run for each pixel, and
// their parents have memory of their own.

#define BLOCK_PIXELS (32 * SCAN_BLOCK)

#define MASK_LANES (16 / SRC_BYTES)
#if SRC_IS_REAL && SRC_BYTES == 4  // by its bits, as some devices take a denormal float for 0
#define IS_SET(pixel) (as_uint(pixel) << 1 != 0)
#else
#define IS_SET(pixel) ((pixel) != 0)
#endif

INLINE uint pack_word(global const SRC* restrict src, ulong first, ulong count) {
  uint word = 0;
  if (first + 32 > count) {
    ROLLED for (ulong i = first; i < count; ++i) word |= (uint)IS_SET(src[i]) << (i - first);
    return word;
  }
  UNROLL for (int k = 0; k < 32 / MASK_LANES; ++k) {
#if SRC_BYTES == 1
    // The top bit of each byte says whether it is set; a product then gathers four of them.
    const uint4 bytes = LOAD_PACK(16, src + first, k);
    const uint4 set = (((bytes & 0x7f7f7f7fU) + 0x7f7f7f7fU) | bytes) & 0x80808080U;
    const uint4 nibbles = (set * 0x00204081U) >> 28;
    word |= (nibbles.x | nibbles.y << 4 | nibbles.z << 8 | nibbles.w << 12) << (16 * k);
#else
    PACK_OF(SRC, 16) pack;
    pack.bits = LOAD_PACK(16, src + first, k);
    UNROLL for (int lane = 0; lane < MASK_LANES; ++lane) {
      word |= (uint)IS_SET(pack.at[lane]) << (k * MASK_LANES + lane);
    }
#endif
  }
  return word;
}

#if BY_VALUE
#define BACKGROUND_PARAMETERS , SRC background, int has_background

INLINE bool is_same(SRC a, SRC b) {
#if SRC_IS_REAL && SRC_BYTES == 4
  return as_uint(a) == as_uint(b) || !(IS_SET(a) || IS_SET(b)) || (a != a && b != b);
#else
  return a == b || (a != a && b != b);
#endif
}

// The bits of a word's pixels that are no background, and of those that differ from the one before.
INLINE uint2 pack_values(global const SRC* restrict src, ulong first, ulong count BACKGROUND_PARAMETERS) {
  uint2 bits = 0;
  if (first >= count) return bits;
  SRC before = src[first - (first > 0)];
#define PACK_VALUE(value, bit)                                              \
  bits.x |= (uint)(!has_background | !is_same(value, background)) << (bit); \
  bits.y |= (uint)!is_same(value, before) << (bit);                         \
  before = (value)
  if (first + 32 > count) {
    ROLLED for (int i = 0; first + i < count; ++i) { PACK_VALUE(src[first + i], i); }
    return bits;
  }
  UNROLL for (int k = 0; k < 32 / MASK_LANES; ++k) {
    PACK_OF(SRC, 16) pack;
    pack.bits = LOAD_PACK(16, src + first, k);
    UNROLL for (int lane = 0; lane < MASK_LANES; ++lane) {
      PACK_VALUE(pack.at[lane], k * MASK_LANES + lane);
    }
  }
  return bits;
}
#else
#define BACKGROUND_PARAMETERS
#endif

// The bits of a word that begin a row, given the x of its first.
INLINE uint row_starts(uint x, uint width) {
  uint starts = 0;
  ROLLED for (uint bit = x == 0 ? 0 : width - x; bit < 32; bit += width) starts |= 1U << bit;
  return starts;
}

// runs[i] is (the bits of word i that start a run, the runs before it in its block).
KERNEL find_runs(global const SRC* restrict src, ulong count, uint width, global uint* restrict bits,
                 global uint2* restrict runs, global uint* restrict totals,
                 global uint* parents BACKGROUND_PARAMETERS) {
  local uint words[SCAN_BLOCK + 1];  // after a 0
  local uint scratch[GROUP];
#if BY_VALUE
  local uint changes[SCAN_BLOCK];
#endif
  const ulong first_word = (ulong)BLOCK * SCAN_BLOCK;
  UNROLL_ON_GPU for (int k = 0; k < SCAN_SHARE; ++k) {
    const int i = k * GROUP + ITEM;
#if BY_VALUE
    const uint2 packed = pack_values(src, (first_word + i) * 32, count, background, has_background);
    bits[first_word + i] = words[i + 1] = packed.x;
    changes[i] = packed.y;
#else
    bits[first_word + i] = words[i + 1] = pack_word(src, (first_word + i) * 32, count);
#endif
  }
  if (ITEM == 0) words[0] = 0;
  SYNC_GROUP();

  const uint first_x = (PLACE)first_word * 32 % width;
  uint starts[SCAN_SHARE];
  uint found = 0;
  UNROLL_ON_GPU for (int k = 0; k < SCAN_SHARE; ++k) {
    const int i = ITEM * SCAN_SHARE + k;
    const uint word = words[i + 1];
    uint continues = word << 1 | words[i] >> 31;
#if BY_VALUE
    continues &= ~changes[i];
#endif
    starts[k] = word == 0 ? 0 : word & (~continues | row_starts((first_x + i * 32) % width, width));
    found += popcount(starts[k]);
  }
  uint before = sum_before(found, scratch);
  UNROLL_ON_GPU for (int k = 0; k < SCAN_SHARE; ++k) {
    runs[first_word + ITEM * SCAN_SHARE + k] = (uint2)(starts[k], before);
    before += popcount(starts[k]);
  }
  if (ITEM == GROUP - 1) totals[BLOCK] = before;
#if IN_PLACE
  FOR_ITEMS(i, (int)scratch[GROUP - 1]) parents[BLOCK * BLOCK_PIXELS + i] = BLOCK * BLOCK_PIXELS + i;
#endif
}

#if !IN_PLACE
KERNEL separate_runs(global uint* parents, uint count) {
  FOR_ITEMS(i, BLOCK_PIXELS) {
    const uint run = BLOCK * BLOCK_PIXELS + i;
    if (run < count) parents[run] = run;
  }
}
#endif
