// Passes over at most 2^31 labels that are 0 wherever a mask of bytes is. The mask is a quarter of
// their size and mostly empty, so few labels are read. An item takes QUADS runs of four pixels.

#define FOR_QUADS(k) UNROLL_ON_GPU for (int k = 0; k < QUADS; ++k)
#define QUAD_START(k) (4 * ((BLOCK * QUADS + (k)) * GROUP + ITEM))

INLINE bool is_masked(global const uchar* restrict mask, uint first, uint count) {
  return first + 4 <= count ? ((global const uint*)mask)[first / 4] != 0 : first < count;
}

INLINE uint4 quad_at(global const uint* labels, uint first, uint count) {
  if (first + 4 <= count) return ((global const uint4*)labels)[first / 4];
  return (uint4)(labels[first], first + 1 < count ? labels[first + 1] : 0,
                 first + 2 < count ? labels[first + 2] : 0, 0);
}

// Runs the statement that follows for each `quad` of labels, from `first` on, that is not all 0.
#define FOR_LABELLED(first, quad)                                         \
  uint first;                                                             \
  uint4 quad;                                                             \
  FOR_QUADS(k) if (is_masked(mask, first = QUAD_START(k), count) &&       \
                   any((quad = quad_at(labels, first, count)) != 0))

// The complement of each label's first offset.
KERNEL find_masked_firsts(global const uint* restrict labels, global const uchar* restrict mask,
                          uint count, global uint* firsts) {
  FOR_LABELLED(first, quad) {
    uint ids[5] = {0};
    SPREAD_QUAD(ids + 1, quad);
    UNROLL for (uint i = 0; i < 4; ++i) {
      const uint id = ids[i + 1];
      if (id == 0 || id == ids[i]) continue;
      if (GLANCE(firsts + id) < ~(first + i)) atomic_max(firsts + id, ~(first + i));
    }
  }
}

KERNEL renumber_masked(global uint* restrict labels, global const uchar* restrict mask, uint count,
                       global const uint* restrict numbers) {
  FOR_LABELLED(first, ids) {
    if (first + 4 <= count) {
      ((global uint4*)labels)[first / 4] =
          (uint4)(numbers[ids.x], numbers[ids.y], numbers[ids.z], numbers[ids.w]);
    } else {
      for (uint i = first; i < count; ++i) labels[i] = numbers[labels[i]];
    }
  }
}
