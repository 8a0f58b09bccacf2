// The first pass of the search for each pixel's nearest feature: within its row.
//
// Features are the zeros of SRC, or the other pixels if FINDS_ZEROS is 0. They are marked in a tree
// of bits: its lowest level has a bit for each pixel, and each next one a bit for each word below.
// The levels lie one after another in one buffer.
//
// Passes hand on an OFFSET (short2 or int2) from each pixel to the nearest feature found so far.

#define NO_FEATURE ((OFFSET)(NO_OFFSET, 0))
#define HIGHEST_BIT(bits) (31 - (int)clz(bits))
#define BITS_BELOW(at) ((1U << ((at) & 31)) - 1)
#define BITS_UP_TO(at) ((2U << ((at) & 31)) - 1)
#define IS_FEATURE(value) ((uint)(((value) == 0) == FINDS_ZEROS))
#define OUT_OF_REACH 0x7fffff00

KERNEL mark_features(global const SRC* src, ulong pixels, global uint* tree) {
  FOR_ITEMS(i, BLOCK_WORDS) {
    const ulong word = (ulong)BLOCK * BLOCK_WORDS + i;
    if (word * 32 >= pixels) return;
    uint bits = 0;
    if (word * 32 + 32 <= pixels) {
      UNROLL for (int part = 0; part < 2 * SRC_BYTES; ++part) {
        PACK_OF(SRC, 16) pack;
        pack.bits = LOAD_PACK(16, src, word * 2 * SRC_BYTES + part);
        UNROLL for (int k = 0; k < 16 / SRC_BYTES; ++k) {
          bits |= IS_FEATURE(pack.at[k]) << (part * 16 / SRC_BYTES + k);
        }
      }
    } else {
      for (int k = 0; word * 32 + k < pixels; ++k) bits |= IS_FEATURE(src[word * 32 + k]) << k;
    }
    tree[word] = bits;
  }
}

// Adds the level above the `count` words from `start` on.
KERNEL mark_words(global uint* tree, ulong start, ulong count) {
  FOR_ITEMS(i, BLOCK_WORDS) {
    const ulong word = (ulong)BLOCK * BLOCK_WORDS + i;
    if (word * 32 >= count) return;
    const int below = (int)min(count - word * 32, (ulong)32);
    uint bits = 0;
    for (int k = 0; k < below; ++k) bits |= (uint)(tree[start + word * 32 + k] != 0) << k;
    tree[start + count + word] = bits;
  }
}

// How far the next feature after or before a pixel is, whichever row it lies in.
INLINE int gap_to_feature(global const uint* tree, ulong words, ulong pixel, bool after) {
  ulong at = pixel;
  int level = 0;
  uint bits;
  for (;; ++level, at /= 32) {
    bits = tree[at / 32] & (after ? ~BITS_UP_TO(at) : BITS_BELOW(at));
    if (bits != 0) break;
    const ulong count = ((words - 1) >> (5 * level)) + 1;
    if (count == 1) return OUT_OF_REACH;
    tree += count;
  }
  for (at /= 32;; bits = tree[at]) {
    at = at * 32 + (after ? LOWEST_BIT(bits) : HIGHEST_BIT(bits));
    if (--level < 0) break;
    tree -= ((words - 1) >> (5 * level)) + 1;
  }
  return (int)min(after ? at - pixel : pixel - at, (ulong)OUT_OF_REACH);
}

// Features more than `reach` pixels away do not count. Of two equally near, the left one wins.
KERNEL search_rows(global const uint* tree, ulong pixels, int width, int reach,
                   global OFFSET* offsets) {
  local int4 facts[BLOCK_WORDS];  // of a word: its bits, the gaps before and after it, its first x
  const ulong words = (pixels + 31) / 32;
  const ulong first = (ulong)BLOCK * BLOCK_WORDS * 32;
  const int count = (int)min(pixels - first, (ulong)(BLOCK_WORDS * 32));
  FOR_ITEMS(i, (count + 31) / 32) {
    const ulong pixel = first + 32 * i;
    facts[i] = (int4)(as_int(tree[pixel / 32]), gap_to_feature(tree, words, pixel, false),
                      gap_to_feature(tree, words, pixel + 31, true), (int)(pixel % width));
  }
  SYNC_GROUP();
  FOR_ITEMS(i, count) {
    const int4 word = facts[i / 32];
    const int bit = i & 31;
    int x = word.w + bit;
    if (x >= width) x %= width;
    const uint before = as_uint(word.x) << (31 - bit);
    const uint after = as_uint(word.x) >> bit;
    int left = before != 0 ? (int)clz(before) : word.y + bit;
    int right = after != 0 ? LOWEST_BIT(after) : word.z + 31 - bit;
    if (left > x) left = OUT_OF_REACH;
    if (right >= width - x) right = OUT_OF_REACH;
    const int step = min(left, right) > reach ? NO_OFFSET : left <= right ? -left : right;
    offsets[first + i] = (OFFSET)((OFFSET_PART)step, 0);
  }
}
