// A hash table from label to a record of RECORD_WORDS words, which ends with the label. A label is
// its own first guess, so labels 1..n fill slots 1..n. Slot 0 is the background's.

#define NO_SLOT UINT_MAX
#define MOST_PROBES 32

// The words ahead of the records.
#define HIGHEST_SLOT 0
#define HIGHEST_UNPLACED_LABEL 1  // not 0 if the table was too small
#define HAS_INVALID_LABEL 2

#define RECORD(table, slot) ((table) + HEADER_WORDS + (size_t)(slot) * RECORD_WORDS)

INLINE void raise_to(global uint* word, uint value) {
  if (PEEK(word) < value) atomic_max(word, value);
}

// Finds or claims a label's slot. `capacity` is a power of two, or 0 if each label has the slot of
// its own number.
uint slot_of(uint label, global uint* table, uint capacity) {
  if (label == 0) return 0;
  if (capacity == 0) {
    POKE(RECORD(table, label) + RECORD_WORDS - 1, label);
    return label;
  }
  const uint step = rotate(label * 2654435761U, 16U) | 1;
  ROLLED for (uint probe = 0; probe < MOST_PROBES; ++probe) {
    const uint slot = (label + probe * step) & (capacity - 1);
    if (slot == 0) continue;
    global uint* const key = RECORD(table, slot) + RECORD_WORDS - 1;
    const uint owner = atomic_cmpxchg(key, 0, label);
    if (owner == 0) atomic_max(table + HIGHEST_SLOT, slot);
    if (owner == 0 || owner == label) return slot;
    if (PEEK(table + HIGHEST_UNPLACED_LABEL) != 0) break;
  }
  raise_to(table + HIGHEST_UNPLACED_LABEL, label);
  return NO_SLOT;
}

// Gives the records of ranks their ids.
KERNEL name_records(global uint* table, global const uint* restrict ids, ulong count) {
  ROLLED FOR_ITEMS(item, NAMES_PER_GROUP) {
    const ulong rank = (ulong)BLOCK * NAMES_PER_GROUP + item;
    if (rank < count) RECORD(table, rank)[RECORD_WORDS - 1] = ids[rank];
  }
}
