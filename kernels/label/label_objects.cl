// Moves values between objects and their pixels. Follows label_index.cl.

KERNEL paint_objects(global const LABEL* restrict labels, ulong count,
                     global const VALUE* restrict values, global VALUE* restrict dst,
                     RANK_PARAMETERS) {
  LABEL previous = 0;
  VALUE value = values[0];
  UNROLL_ON_GPU for (int k = 0; k < PACKS_PER_ITEM; ++k) {
    const ulong first = PACK_START(k);
    if (FOR_CPU && first >= count) break;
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

DEFINE_WIDE_ADD(add_to_area, global, AREA_WORDS)

// Adds to the label's slot in local memory, unless another label has taken that.
INLINE void tally(uint id, uint pixels, local uint* owners, local uint* counts, global uint* areas,
                  RANK_PARAMETERS) {
  if (id == 0) return;
  const uint slot = (id * 2654435761U >> 16) % TALLY_SLOTS;
  const uint owner = GROUP == 1 && owners[slot] == id ? id : atomic_cmpxchg(owners + slot, 0, id);
  if (owner != 0 && owner != id) {
    add_to_area(areas + AREA_WORDS * (size_t)rank_of(id, RANK_ARGUMENTS), pixels);
  } else if (GROUP == 1) {
    counts[slot] += pixels;
  } else {
    atomic_add(counts + slot, pixels);
  }
}

// `areas` has AREA_WORDS words for each rank, the low one first.
KERNEL count_areas(global const LABEL* restrict labels, ulong count, global uint* areas,
                   RANK_PARAMETERS) {
  local uint owners[TALLY_SLOTS];
  local uint counts[TALLY_SLOTS];
  FOR_ITEMS(slot, TALLY_SLOTS) owners[slot] = counts[slot] = 0;
  SYNC_GROUP();

  uint id = 0;
  uint pixels = 0;
  UNROLL_ON_GPU for (int k = 0; k < PACKS_PER_ITEM; ++k) {
    if (FOR_CPU && PACK_START(k) >= count) break;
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
    add_to_area(areas + AREA_WORDS * (size_t)rank_of(owners[slot], RANK_ARGUMENTS), counts[slot]);
  }
}

// For `count` pixels from `start` on, at most 2^31: the complement of each rank's first offset.
KERNEL find_first_pixels(global const LABEL* restrict labels, ulong start, ulong count,
                         global uint* firsts, RANK_PARAMETERS) {
  labels += start;
  UNROLL_ON_GPU for (int k = 0; k < PACKS_PER_ITEM; ++k) {
    const ulong first = PACK_START(k);
    if (first >= count) break;
    const label_pack pack = load_labels(labels, first, count);
    LABEL previous = first == 0 ? ~pack.at[0] : labels[first - 1];
    UNROLL for (int lane = 0; lane < LANES; ++lane) {
      if (pack.at[lane] != previous && first + lane < count) {
        raise_word(firsts + rank_of(pack.at[lane], RANK_ARGUMENTS), ~(uint)(first + lane));
      }
      previous = pack.at[lane];
    }
  }
}

// Sets a bit for the first pixel of each object that has one.
KERNEL mark_first_pixels(global const long* restrict firsts, ulong ranks, global uint* marks) {
  FOR_ITEMS(item, WORDS_PER_GROUP) {
    const ulong rank = (ulong)BLOCK * WORDS_PER_GROUP + item;
    if (rank >= ranks) break;
    const long first = firsts[rank];
    if (rank > 0 && first >= 0) atomic_or(marks + first / 32, 1U << (first % 32));
  }
}

// Flags the ranks on the first and last face of an axis, each of `count` pixels.
KERNEL flag_faces(global const LABEL* restrict labels, ulong count, ulong stride, ulong extent,
                  global uint* flags, RANK_PARAMETERS) {
  FOR_ITEMS(item, WORDS_PER_GROUP) {
    const ulong i = (ulong)BLOCK * WORDS_PER_GROUP + item;
    if (i >= count) break;
    const ulong near = i + i / stride * stride * (extent - 1);
    UNROLL for (int far = 0; far < 2; ++far) {
      const uint id = labels[near + far * stride * (extent - 1)];
      if (id != 0) POKE(flags + rank_of(id, RANK_ARGUMENTS), 1U);
    }
  }
}
