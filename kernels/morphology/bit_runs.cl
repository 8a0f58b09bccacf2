// Binary morphology with any footprint. Follows bit_words.cl. Bits beyond the end of a row are 0.

// Bit i becomes the union of bits i to i + length - 1.
INLINE uint smeared(ulong bits, int length) {
  int span = 1;
  for (; 2 * span <= length; span *= 2) bits |= bits >> span;
  return bits | bits >> (length - span);
}

// Whether any pixel under the runs (first dx, length of at most 32, dy, dz) is set. Runs that differ
// only in their rows come together, and are shifted and smeared once. `flips` are for the pixels,
// for the answer, and for the outside, which starts as 0. If `is_masked`, the answer is taken only
// where `chosen` is set, and `kept` elsewhere.
KERNEL spread_by_runs(global const uint* src, global uint* restrict dst, int4 size, uint words,
                      global const int4* restrict runs, int run_count, uint4 flips, int is_masked,
                      global const uint* chosen, global const uint* kept) {
  FOR_WORDS(word, words) {
    const uint line = word / size.w;
    const int column = word - line * size.w;
    const int z = line / size.y;
    const int y = line - (uint)z * size.y;
    uint reached = 0;
    for (int i = 0; i < run_count;) {
      int4 run = runs[i];
      const int2 along_x = run.xy;
      const int first = column + (along_x.x >> 5);
      const int3 columns = clamp(first + (int3)(0, 1, 2), (int3)(0), (int3)(size.w - 1));
      uint3 seen = 0;
      do {
        if ((uint)(y + run.z) < (uint)size.y && (uint)(z + run.w) < (uint)size.z) {
          global const uint* const row = src + (line + (uint)run.w * size.y + run.z) * size.w;
          seen |= (uint3)(row[columns.x], row[columns.y], row[columns.z]) ^ flips.x;
        } else {
          reached |= flips.z;
        }
        if (++i == run_count) break;
        run = runs[i];
      } while (run.x == along_x.x && run.y == along_x.y);
      if (first < 0 || first + 3 >= size.w) {
        const uint3 inside = (uint3)(pixels_in(first, size.x), pixels_in(first + 1, size.x), pixels_in(first + 2, size.x));
        seen = (seen & inside) | (flips.z & ~inside);
      }
      const int shift = along_x.x & 31;
      reached |= smeared(upsample((uint)(upsample(seen.z, seen.y) >> shift), (uint)(upsample(seen.y, seen.x) >> shift)), along_x.y);
    }
    const uint answer = (reached ^ flips.y) & pixels_in(column, size.x);
    dst[word] = is_masked ? bitselect(kept[word], answer, chosen[word]) : answer;
  }
}

// Sets differs[0] if `now` is not `before`, and differs[1] if it is not `earlier`.
KERNEL compare_masks(global const uint* now, global const uint* before, global const uint* earlier,
                     uint words, global uint* differs) {
  FOR_WORDS(word, words) {
    if (now[word] != before[word] && GLANCE(differs) == 0) POKE(differs, 1);
    if (now[word] != earlier[word] && GLANCE(differs + 1) == 0) POKE(differs + 1, 1);
  }
}

INLINE global const uint* labels_of_word(global const uint* labels, uint word, int4 size) {
  const uint line = word / size.w;
  return labels + (ulong)line * size.x + 32 * (word - line * size.w);
}

// The lowest of each stretch of set bits, all of which are in one part.
INLINE uint starts_of(uint bits) { return bits & ~(bits << 1); }

// Flags the parts of `mask`, as `labels` numbers them, that have a pixel of `bits` ^ `flip`.
KERNEL flag_reached_parts(global const uint* bits, global const uint* mask, global const uint* labels,
                          int4 size, uint words, uint flip, global uint* flags) {
  FOR_WORDS(word, words) {
    global const uint* const own = labels_of_word(labels, word, size);
    for (uint starts = starts_of((bits[word] ^ flip) & mask[word]); starts != 0; starts &= starts - 1) {
      global uint* const flag = flags + own[LOWEST_BIT(starts)];
      if (GLANCE(flag) == 0) POKE(flag, 1);
    }
  }
}

KERNEL fill_flagged_parts(global uint* bits, global const uint* mask, global const uint* labels,
                          int4 size, uint words, uint flip, global const uint* flags) {
  FOR_WORDS(word, words) {
    global const uint* const own = labels_of_word(labels, word, size);
    const uint open = mask[word];
    uint flagged = 0;
    for (uint starts = starts_of(open); starts != 0; starts &= starts - 1) {
      const int start = LOWEST_BIT(starts);
      if (flags[own[start]] != 0) flagged |= 1U << start;
    }
    // A carry runs from the start of a stretch through all of it.
    bits[word] = bitselect(bits[word], ~flip, open & ~(open + flagged));
  }
}
