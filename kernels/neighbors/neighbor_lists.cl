// Lists of neighbours, by rank. The background is in no list, and its own is empty.

INLINE void read_faces(global const contact* slot, global ulong* faces) {
  for (int axis = 0; axis < 3; ++axis) faces[axis] = faces_across(slot, axis);
}

// A key is the neighbour's rank, above the slot of the contact. Without `keys`, this counts.
KERNEL list_contacts(RANGE, global const contact* table, global ulong* background_faces,
                     global uint* counts, global const uint* offsets, global ulong* keys) {
  FOR_RANGE(slot) {
    const uint greater = table[slot].greater;
    const uint lesser = table[slot].lesser_plus_1 - 1;
    if (greater == 0) continue;
    if (lesser == 0) {
      if (!keys) read_faces(table + slot, background_faces + (size_t)3 * greater);
    } else if (keys) {
      keys[take_places(greater, 1, offsets, counts)] = upsample(lesser, slot);
      keys[take_places(lesser, 1, offsets, counts)] = upsample(greater, slot);
    } else {
      atomic_inc(counts + greater);
      atomic_inc(counts + lesser);
    }
  }
}

// Leaves only the rank in each key.
KERNEL copy_faces(RANGE, global const contact* table, global ulong* keys, global ulong* faces) {
  FOR_RANGE(entry) {
    read_faces(table + (uint)keys[entry], faces + (size_t)3 * entry);
    keys[entry] >>= 32;
  }
}

typedef struct {
  global const ulong* keys;
  uint begin;
  uint end;
} sorted_set;

INLINE bool holds(const sorted_set* set, ulong key) {
  const uint at = first_not_below(key, set->keys, set->begin, set->end);
  return at < set->end && set->keys[at] == key;
}

INLINE bool holds_any(const sorted_set* set, const sorted_set* shorter) {
  for (uint i = shorter->begin; i < shorter->end; ++i) {
    if (holds(set, shorter->keys[i])) return true;
  }
  return false;
}

// Lists all that is `reached`, and all that is one of the symmetric `steps` beyond. A newcomer is
// listed by the first reached object that it touches, so no room is needed for repeats.
// Without `keys`, this counts.
KERNEL list_next_ring(RANGE, global const uint* reached_offsets, global const ulong* reached,
                      global const uint* step_offsets, global const ulong* steps, uint rows,
                      global uint* counts, global const uint* offsets, global ulong* keys) {
  FOR_RANGE(entry) {
    const uint row = row_of(entry, reached_offsets, rows);
    const uint via = reached[entry];
    const sorted_set known = {reached, reached_offsets[row], reached_offsets[row + 1]};
    const sorted_set earlier = {reached, known.begin, entry};
    uint found = 1;
    if (keys) keys[take_places(row, 1, offsets, counts)] = via;
    for (uint i = step_offsets[via]; i < step_offsets[via + 1]; ++i) {
      const uint newcomer = steps[i];
      if (newcomer == row || holds(&known, newcomer)) continue;
      const sorted_set around = {steps, step_offsets[newcomer], step_offsets[newcomer + 1]};
      if (around.end - around.begin < entry - known.begin ? holds_any(&earlier, &around)
                                                          : holds_any(&around, &earlier)) {
        continue;
      }
      ++found;
      if (keys) keys[take_places(row, 1, offsets, counts)] = newcomer;
    }
    if (!keys) atomic_add(counts + row, found);
  }
}

// The neighbours of each row, the row itself if `with_own`, and the background if it has faces.
KERNEL count_members(RANGE, global const uint* offsets, uint with_own,
                     global const ulong* background_faces, global uint* counts) {
  FOR_RANGE(row) {
    const bool with_background =
        background_faces && any(vload3(row, background_faces) != (ulong3)0);
    counts[row] = offsets[row + 1] - offsets[row] + with_own + with_background;
  }
}
