// Finds the first row of a tile, counted through all its slices, in which each label occurs.
// `rows` starts as zeros and holds complements, so that the greatest is the first. From
// `first_area` on, it counts the labelled pixels of each slice.

KERNEL find_first_rows(global const uint* restrict labels, ulong count, uint width, uint height,
                       ulong first_area, global uint* rows) {
  const ulong slice_size = (ulong)width * height;
  ulong slice = 0;
  ulong slice_end = 0;
  uint area = 0;
  FOR_ITEMS(i, SHARE) {
    const ulong pixel = (ulong)BLOCK * SHARE + i;
    if (pixel >= count) break;
    const uint label = labels[pixel];
    if (label == 0) continue;
    if (pixel >= slice_end) {
      if (area > 0) atomic_add(rows + first_area + slice, area);
      area = 0;
      slice = pixel / slice_size;
      slice_end = (slice + 1) * slice_size;
    }
    ++area;
    if (pixel > 0 && labels[pixel - 1] == label) continue;
    const uint row = ~(uint)(pixel / width);
    if (PEEK(rows + label) < row) atomic_max(rows + label, row);
  }
  if (area > 0) atomic_add(rows + first_area + slice, area);
}
