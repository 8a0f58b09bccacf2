// Packs masks, and spreads them by a box or an ellipsoid. Follows row_bits.cl and bit_words.cl.

KERNEL pack_mask(int4 size, uint words, global uint* restrict bits EXPR_PARAMETERS) {
  FOR_WORDS(word, words) {
    const uint row = word / size.w;
    const int x = 32 * (word - row * size.w);
    bits[word] = row_bits((ulong)row * size.x + x, min(32, size.x - x),
                          (ulong)size.x * size.y * size.z EXPR_ARGUMENTS).y;
  }
}

// Three neighbouring words, grown by a pixel to each side.
INLINE uint3 widened(uint3 bits) {
  return bits | bits << 1 | bits >> 1 | (uint3)(bits.y << 31, bits.x >> 31 | bits.z << 31, bits.y >> 31);
}

// A dilation, or with all bits of `flip` set an erosion, by rows (half width, dy, dz) of at most 32
// to each side. The widest come first, so that each widening serves all the rows so far. `outside`
// has all bits set if the border spreads into the image.
KERNEL spread_mask(global const uint* restrict src, global uint* restrict dst, int4 size, uint words,
                   global const int4* restrict rows, int row_count, uint flip, uint outside) {
  FOR_WORDS(word, words) {
    const uint line = word / size.w;
    const int column = word - line * size.w;
    const int z = line / size.y;
    const int y = line - (uint)z * size.y;
    const uint3 valid = (uint3)(pixels_in(column - 1, size.x), pixels_in(column, size.x), pixels_in(column + 1, size.x));
    const int left = valid.x != 0 ? -1 : 0;
    const int right = valid.z != 0 ? 1 : 0;
    uint3 reached = ~valid & outside;
    int width = rows[0].x;
    for (int i = 0; i < row_count; ++i) {
      const int4 row = rows[i];
      for (; width > row.x; --width) reached = widened(reached);
      if ((uint)(y + row.y) >= (uint)size.y || (uint)(z + row.z) >= (uint)size.z) {
        reached |= outside;
        continue;
      }
      global const uint* const from = src + (word + ((uint)row.z * size.y + row.y) * size.w);
      reached.y |= (from[0] ^ flip) & valid.y;
      if (width > 0) reached.xz |= ((uint2)(from[left], from[right]) ^ flip) & valid.xz;
    }
    for (; width > 0; --width) reached = widened(reached);
    dst[word] = reached.y ^ flip;
  }
}

// An item writes 16 pixels, which a product makes of four bits at a time.
KERNEL unpack_mask(global const uint* restrict bits, int4 size, global uchar* restrict mask) {
  const ulong pixels = (ulong)size.x * size.y * size.z;
  FOR_ITEMS(item, WORD_BLOCK) {
    const ulong first = ((ulong)BLOCK * WORD_BLOCK + item) * 16;
    if (first >= pixels) break;
    const int count = min(pixels - first, (ulong)16);
    uint row = pixels <= UINT_MAX ? (uint)first / (uint)size.x : first / (uint)size.x;
    int x = first - (ulong)row * size.x;
    uint set = 0;
    for (int done = 0; done < count;) {
      const int length = min(min(count - done, 32 - x % 32), size.x - x);
      set |= (bits[row * size.w + x / 32] >> (x % 32) & LOW_BITS(length)) << done;
      done += length;
      x += length;
      if (x == size.x) x = 0, ++row;
    }
    if (count == 16) {
      const uint4 nibbles = (uint4)(set, set >> 4, set >> 8, set >> 12) & 15U;
      *(global uint4*)(mask + first) = nibbles * 0x00204081U & 0x01010101U;
    } else {
      for (int at = 0; at < count; ++at) mask[first + at] = set >> at & 1;
    }
  }
}
