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

// Lists what is one of the symmetric `steps` beyond each row's `ring`. A step from there can only
// lead outwards, along the ring, or back to the `inner` one, which is null if that is the row alone.
// A newcomer is listed by the first object of the ring that it touches, so no room is needed for
// repeats. Without `keys`, this counts.
KERNEL list_next_ring(RANGE, global const uint* inner_offsets, global const ulong* inner,
                      global const uint* ring_offsets, global const ulong* ring,
                      global const uint* step_offsets, global const ulong* steps, uint rows,
                      global uint* counts, global const uint* offsets, global ulong* keys) {
  FOR_RANGE(entry) {
    const uint row = row_of(entry, ring_offsets, rows);
    const uint via = ring[entry];
    const sorted_set behind = {inner, inner ? inner_offsets[row] : 0,
                               inner ? inner_offsets[row + 1] : 0};
    const sorted_set beside = {ring, ring_offsets[row], ring_offsets[row + 1]};
    const sorted_set earlier = {ring, beside.begin, entry};
    uint found = 0;
    for (uint i = step_offsets[via]; i < step_offsets[via + 1]; ++i) {
      const uint newcomer = steps[i];
      if (newcomer == row || holds(&behind, newcomer) || holds(&beside, newcomer)) continue;
      const sorted_set around = {steps, step_offsets[newcomer], step_offsets[newcomer + 1]};
      if (around.end - around.begin < entry - beside.begin ? holds_any(&earlier, &around)
                                                           : holds_any(&around, &earlier)) {
        continue;
      }
      ++found;
      if (keys) keys[take_places(row, 1, offsets, counts)] = newcomer;
    }
    if (!keys && found > 0) atomic_add(counts + row, found);
  }
}

// Each row's keys of `first`, and then those of `second`. `offsets` are the sums of theirs.
KERNEL join_lists(RANGE, global const uint* first_offsets, global const ulong* first,
                  global const ulong* second, global const uint* offsets, uint rows,
                  global ulong* keys) {
  FOR_RANGE(entry) {
    const uint row = row_of(entry, offsets, rows);
    const uint at = first_offsets[row] + entry - offsets[row];
    keys[entry] = at < first_offsets[row + 1] ? first[at] : second[entry - first_offsets[row + 1]];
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
