// Finds the first row of a tile, counted through all its slices, in which each label occurs.
// `rows` starts as zeros and holds complements, so that the greatest is the first.

KERNEL find_first_rows(global const uint* restrict labels, ulong count, uint width,
                       global uint* rows) {
  FOR_ITEMS(i, SHARE) {
    const ulong pixel = (ulong)BLOCK * SHARE + i;
    if (pixel >= count) break;
    const uint label = labels[pixel];
    if (label == 0 || (pixel > 0 && labels[pixel - 1] == label)) continue;
    const uint row = ~(uint)(pixel / width);
    if (PEEK(rows + label) < row) atomic_max(rows + label, row);
  }
}
