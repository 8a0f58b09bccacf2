// Finds the rank of a label among the ids that occur: 0 for the background, then 1 to n.
//
// The ids form a tree of bit sets. Its first `roots` words have a bit for each value of
// id >> shift. While bits of the id remain, the k-th set bit of the whole table owns the word
// roots + k, which has a bit for each value of the next five. Dense ids need only the roots.

typedef struct {
  uint roots;
  int shift;         // negative if the ids are their own ranks
  uint inner_bits;   // the set bits that own a word
  uint highest;
} id_tree;

#define RANK_PARAMETERS global const uint *id_bits, global const uint *id_bits_before, id_tree tree
#define RANK_ARGUMENTS id_bits, id_bits_before, tree

// The set bits ahead of one.
INLINE uint bits_before(uint word, uint bit, RANK_PARAMETERS) {
  return id_bits_before[word] + popcount(id_bits[word] & ((1U << bit) - 1));
}

// The word that holds the bit of id >> shift.
INLINE uint word_of(uint id, int shift, RANK_PARAMETERS) {
  uint word = (id >> tree.shift) / 32;
  for (int above = tree.shift; above > shift; above -= 5) {
    word = tree.roots + bits_before(word, (id >> above) % 32, RANK_ARGUMENTS);
  }
  return word;
}

// `id` must occur, or be 0.
INLINE uint rank_of(uint id, RANK_PARAMETERS) {
  if (id == 0 || tree.shift < 0) return id;
  return bits_before(word_of(id, 0, RANK_ARGUMENTS), id % 32, RANK_ARGUMENTS) - tree.inner_bits;
}
