// Counts the faces between each pair of labels. A work-group sums a tile in local memory first,
// so that a large contact is not a word for which all items wait.
//
// A slot is claimed in two steps, each a 32-bit exchange. Neither word changes once it is set, so
// all who look for one pair pass over the same slots, and agree without waiting for one another.

#define TILE_SLOTS 512
#define TILE_PROBES 4
#define TABLE_PROBES 128

INLINE uint stirred(uint hash) {
  hash = (hash ^ hash >> 15) * 0x85ebca6bU;
  return (hash ^ hash >> 13) * 0xc2b2ae35U;
}

INLINE bool claim_in_table(global uint* word, uint value) {
  uint seen = PEEK(word);
  if (seen == 0) seen = atomic_cmpxchg(word, 0U, value);
  return seen == 0 || seen == value;
}

INLINE bool claim_in_tile(local uint* word, uint value) {
#if GROUP == 1
  if (*word == 0) *word = value;
  return *word == value;
#else
  uint seen = STRICT_ATOMICS ? 0 : *(volatile local uint*)word;
  if (seen == 0) seen = atomic_cmpxchg(word, 0U, value);
  return seen == 0 || seen == value;
#endif
}

void add_to_table(uint greater_id, uint lesser_id, uint4 faces, global contact* table,
                  uint capacity, RANK_PARAMETERS) {
  const uint greater = rank_of(greater_id, RANK_ARGUMENTS);
  const uint lesser = rank_of(lesser_id, RANK_ARGUMENTS);
  global uint* const is_full = (global uint*)(table + capacity);
  uint hash = stirred(greater);
  for (uint probe = 0; probe < TABLE_PROBES; ++probe) {
    hash = stirred(hash + lesser + probe);
    global contact* const slot = table + mul_hi(hash, capacity);
    if (claim_in_table(&slot->greater, greater) &&
        claim_in_table(&slot->lesser_plus_1, lesser + 1)) {
      add_faces(slot->faces[0], faces.x);
      add_faces(slot->faces[1], faces.y);
      add_faces(slot->faces[2], faces.z);
      return;
    }
    if (probe >= 8 && PEEK(is_full) != 0) return;
  }
  POKE(is_full, 1U);
}

// `tile` has five rows: the two words of the key, and the faces across each axis.
INLINE bool add_to_tile(uint greater, uint lesser, int axis, local uint* tile) {
  const uint first = mul_hi(greater * 0x9e3779b1U + lesser * 0x85ebca6bU, (uint)TILE_SLOTS);
  for (uint probe = 0; probe < TILE_PROBES; ++probe) {
    local uint* const slot = tile + (first + probe * probe) % TILE_SLOTS;
    if (claim_in_tile(slot, greater) && claim_in_tile(slot + TILE_SLOTS, lesser + 1)) {
#if GROUP == 1
      ++slot[(2 + axis) * TILE_SLOTS];
#else
      atomic_inc(slot + (2 + axis) * TILE_SLOTS);
#endif
      return true;
    }
  }
  return false;
}

// A tile has 2^bits pixels along each axis. Faces count if their first pixel lies before `ends`.
KERNEL find_contacts(global const LABEL* restrict labels, int4 size, int4 ends, int4 bits,
                     global contact* table, uint capacity, RANK_PARAMETERS) {
  local uint tile[5 * TILE_SLOTS];
  FOR_ITEMS(i, 5 * TILE_SLOTS) tile[i] = 0;
  SYNC_GROUP();

  const uint across = ((ends.x - 1) >> bits.x) + 1;
  const uint down = ((ends.y - 1) >> bits.y) + 1;
  const int left = BLOCK % across << bits.x;
  const int top = BLOCK / across % down << bits.y;
  const int front = BLOCK / across / down << bits.z;
  const size_t plane = (size_t)size.x * size.y;
  FOR_ITEMS(i, 1 << (bits.x + bits.y + bits.z)) {
    const int x = left + (i & ((1 << bits.x) - 1));
    const int y = top + (i >> bits.x & ((1 << bits.y) - 1));
    const int z = front + (i >> (bits.x + bits.y));
    if (x >= ends.x || y >= ends.y || z >= ends.z) continue;
    global const LABEL* const pixel = labels + z * plane + (size_t)y * size.x + x;
    const uint here = *pixel;
    const uint right = pixel[x + 1 < size.x ? 1 : 0];
    const uint below = pixel[y + 1 < size.y ? size.x : 0];
    const uint behind = pixel[z + 1 < size.z ? plane : 0];
    uint axes = (right != here) | (below != here) << 1 | (behind != here) << 2;
    for (; axes != 0; axes &= axes - 1) {
      const int axis = LOWEST_BIT(axes);
      const uint other = axis == 0 ? right : axis == 1 ? below : behind;
      if (add_to_tile(max(here, other), min(here, other), axis, tile)) continue;
      add_to_table(max(here, other), min(here, other), (uint4)(axis == 0, axis == 1, axis == 2, 0),
                   table, capacity, RANK_ARGUMENTS);
    }
  }
  SYNC_GROUP();

  FOR_ITEMS(i, TILE_SLOTS) {
    if (tile[i] == 0) continue;
    const uint4 faces =
        (uint4)(tile[2 * TILE_SLOTS + i], tile[3 * TILE_SLOTS + i], tile[4 * TILE_SLOTS + i], 0);
    add_to_table(tile[i], tile[TILE_SLOTS + i] - 1, faces, table, capacity, RANK_ARGUMENTS);
  }
}
