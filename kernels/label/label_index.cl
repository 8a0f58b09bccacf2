// Builds the tree of label_rank.cl, and moves values between objects and their pixels.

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
  if (((STRICT_ATOMICS ? PEEK(word) : *word) >> bit & 1) == 0) atomic_or(word, 1U << bit);
}

// Sets the bits of id >> shift, whose words the levels above must already name. Two words at
// `report` get the highest id, for which the roots may prove too few, and whether one is invalid.
KERNEL mark_ids(global const LABEL* restrict labels, ulong count, int shift, global uint* id_bits,
                global uint* id_bits_before, id_tree tree, uint report) {
  local uint highest_in_group;
  if (ITEM == 0) highest_in_group = 0;
  SYNC_GROUP();
  if (BLOCK == 0 && ITEM == 0) set_bit(id_bits + word_of(0, shift, RANK_ARGUMENTS), 0);

  uint highest = 0;
  LABEL previous = 0;
  UNROLL_ON_GPU for (int k = 0; k < PACKS_PER_ITEM; ++k) {
    const label_pack pack = load_labels(labels, PACK_START(k), count);
    UNROLL for (int lane = 0; lane < LANES; ++lane) {
      const LABEL label = pack.at[lane];
      if (label == 0 || label == previous) continue;
      previous = label;
      if (label < 0 || (ulong)label > UINT_MAX) atomic_or(id_bits_before + report + 1, 1U);
      const uint id = label;
      highest = max(highest, id);
      if ((id >> tree.shift) / 32 >= tree.roots) continue;
      set_bit(id_bits + word_of(id, shift, RANK_ARGUMENTS), (id >> shift) % 32);
    }
  }
  if (highest != 0) atomic_max(&highest_in_group, highest);
  SYNC_GROUP();
  if (ITEM == 0 && highest_in_group != 0) atomic_max(id_bits_before + report, highest_in_group);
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

KERNEL paint_objects(global const LABEL* restrict labels, ulong count,
                     global const VALUE* restrict values, global VALUE* restrict dst,
                     RANK_PARAMETERS) {
  LABEL previous = 0;
  VALUE value = values[0];
  UNROLL_ON_GPU for (int k = 0; k < PACKS_PER_ITEM; ++k) {
    const ulong first = PACK_START(k);
    const label_pack pack = load_labels(labels, first, count);
    PACK_OF(VALUE, VALUE_PACK) out;
    UNROLL for (int lane = 0; lane < LANES; ++lane) {
      if (pack.at[lane] != previous) value = values[rank_of(pack.at[lane], RANK_ARGUMENTS)];
      previous = pack.at[lane];
      out.at[lane] = value;
    }
    if (first + LANES <= count) {
      STORE_PACK(VALUE_PACK, dst + first, 0, out);
    } else {
      UNROLL for (int lane = 0; lane < LANES; ++lane) {
        if (first + lane < count) dst[first + lane] = out.at[lane];
      }
    }
  }
}

#define TALLY_SLOTS 512

DEFINE_WIDE_ADD(add_to_area, global, 2)

// Adds to the label's slot in local memory, unless another label has taken that.
INLINE void tally(uint id, uint pixels, local uint* owners, local uint* counts, global uint* areas,
                  RANK_PARAMETERS) {
  if (id == 0) return;
  const uint slot = (id * 2654435761U >> 16) % TALLY_SLOTS;
  const uint owner = GROUP == 1 && owners[slot] == id ? id : atomic_cmpxchg(owners + slot, 0, id);
  if (owner != 0 && owner != id) {
    add_to_area(areas + 2 * (size_t)rank_of(id, RANK_ARGUMENTS), pixels);
  } else if (GROUP == 1) {
    counts[slot] += pixels;
  } else {
    atomic_add(counts + slot, pixels);
  }
}

// `areas` has two words for each rank, the low one first.
KERNEL count_areas(global const LABEL* restrict labels, ulong count, global uint* areas,
                   RANK_PARAMETERS) {
  local uint owners[TALLY_SLOTS];
  local uint counts[TALLY_SLOTS];
  FOR_ITEMS(slot, TALLY_SLOTS) owners[slot] = counts[slot] = 0;
  SYNC_GROUP();

  uint id = 0;
  uint pixels = 0;
  UNROLL_ON_GPU for (int k = 0; k < PACKS_PER_ITEM; ++k) {
    const label_pack pack = load_labels(labels, PACK_START(k), count);
    UNROLL for (int lane = 0; lane < LANES; ++lane) {
      if (pack.at[lane] == 0) continue;
      if (pack.at[lane] != id) {
        tally(id, pixels, owners, counts, areas, RANK_ARGUMENTS);
        id = pack.at[lane];
        pixels = 0;
      }
      ++pixels;
    }
  }
  tally(id, pixels, owners, counts, areas, RANK_ARGUMENTS);
  SYNC_GROUP();

  FOR_ITEMS(slot, TALLY_SLOTS) {
    if (owners[slot] == 0) continue;
    add_to_area(areas + 2 * (size_t)rank_of(owners[slot], RANK_ARGUMENTS), counts[slot]);
  }
}
