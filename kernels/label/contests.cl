// Finds the parts of a mask in which more than one label grows.

// Keeps two words for each part: its largest label, and the complement of its smallest.
KERNEL survey_parts(global const uint* restrict labels, global const uint* restrict parts,
                    ulong count, global uint* extremes) {
  const ulong first = (ulong)BLOCK * SURVEY_BLOCK;
  FOR_ITEMS(i, (int)min(count - first, (ulong)SURVEY_BLOCK)) {
    const uint label = labels[first + i];
    if (label == 0) continue;
    global uint* const own = extremes + 2 * (ulong)parts[first + i];
    if (PEEK(own) < label) atomic_max(own, label);
    if (PEEK(own + 1) < ~label) atomic_max(own + 1, ~label);
  }
}
