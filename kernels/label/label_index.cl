// Builds the tree of label_rank.cl.

#define LANES (16 / (LABEL_BYTES > VALUE_BYTES ? LABEL_BYTES : VALUE_BYTES))
typedef PACK_OF(LABEL, LABEL_PACK) label_pack;

// The pixel at which an item's k-th pack starts.
#define PACK_START(k) (((ulong)BLOCK * PACKS_PER_ITEM * GROUP + (k) * GROUP + ITEM) * LANES)

// Beyond the last pixel there is background.
INLINE label_pack load_labels(global const LABEL* labels, ulong first, ulong count) {
  label_pack pack;
  if (first + LANES <= count) {
    pack.bits = LOAD_PACK(LABEL_PACK, labels + first, 0);
  } else {
    UNROLL for (int lane = 0; lane < LANES; ++lane) {
      pack.at[lane] = first + lane < count ? labels[first + lane] : 0;
    }
  }
  return pack;
}

// A stale word from the cache costs one needless atomic; a fresh one would cost every pixel a wait.
INLINE void set_bit(global uint* word, uint bit) {
  if ((GLANCE(word) >> bit & 1) == 0) atomic_or(word, 1U << bit);
}

INLINE void raise_word(global uint* word, uint value) {
  if (GLANCE(word) < value) atomic_max(word, value);
}

// The words of the report, which follows the prefix sums.
#define HIGHEST_ID 0  // for which the roots may prove too few
#define HAS_BACKGROUND 1
#define HAS_INVALID_ID 2
#define REPORT_WORDS 3

// Sets the bits of id >> shift, whose words the levels above must already name.
KERNEL mark_ids(global const LABEL* restrict labels, ulong count, int shift, global uint* id_bits,
                global uint* id_bits_before, id_tree tree, uint report) {
  local uint found[REPORT_WORDS];
  FOR_ITEMS(i, REPORT_WORDS) found[i] = 0;
  SYNC_GROUP();
  if (BLOCK == 0 && ITEM == 0) set_bit(id_bits + word_of(0, shift, RANK_ARGUMENTS), 0);

  uint highest = 0;
  bool has_background = false;
  LABEL previous = 0;
  UNROLL_ON_GPU for (int k = 0; k < PACKS_PER_ITEM; ++k) {
    const ulong first = PACK_START(k);
    if (FOR_CPU && first >= count) break;
    const label_pack pack = load_labels(labels, first, count);
    UNROLL for (int lane = 0; lane < LANES; ++lane) {
      const LABEL label = pack.at[lane];
      has_background |= label == 0 && first + lane < count;
      if (label == 0 || label == previous) continue;
      previous = label;
      if (label < 0 || (ulong)label > UINT_MAX) atomic_max(found + HAS_INVALID_ID, 1U);
      const uint id = label;
      highest = max(highest, id);
      if ((id >> tree.shift) / 32 >= tree.roots) continue;
      set_bit(id_bits + word_of(id, shift, RANK_ARGUMENTS), (id >> shift) % 32);
    }
  }
  if (highest != 0) atomic_max(found + HIGHEST_ID, highest);
  if (has_background && (STRICT_ATOMICS || found[HAS_BACKGROUND] == 0)) {
    atomic_max(found + HAS_BACKGROUND, 1U);
  }
  SYNC_GROUP();
  FOR_ITEMS(i, REPORT_WORDS) raise_word(id_bits_before + report + i, found[i]);
}

// Gives each set bit of one level of words the leading bits of the ids below it.
KERNEL list_ids(uint first_word, uint end_word, global uint* ids, RANK_PARAMETERS) {
  FOR_ITEMS(i, WORDS_PER_GROUP) {
    const uint word = first_word + BLOCK * WORDS_PER_GROUP + i;
    if (word >= end_word) break;
    const uint leading = word < tree.roots ? word : ids[word - tree.roots];
    uint next = id_bits_before[word];
    for (uint bits = id_bits[word]; bits != 0; bits &= bits - 1) {
      ids[next++] = leading * 32 + LOWEST_BIT(bits);
    }
  }
}
