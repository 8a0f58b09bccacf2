// Flags the parts of a box in which a value is below the one that is known. Part 13 is the core, from
// `first` to before `end`, and the others are the sides of the layer around it, as in flood/links.cl.

KERNEL flag_falls(global const VALUE* restrict values, global const VALUE* restrict known, ulong count,
                  int4 size, int4 first, int4 end, global uint* flags) {
  uint parts = 0;
  FOR_ITEMS(item, SHARE) {
    const ulong i = (ulong)BLOCK * SHARE + item;
    if (i >= count || values[i] >= known[i]) continue;
    const ulong row = i / size.x;
    const int3 at = (int3)(i - row * size.x, row % size.y, row / size.y);
    if (any(at < first.xyz - 1 || at > end.xyz)) continue;
    const int3 side = -(at >= first.xyz) - (at >= end.xyz);
    parts |= 1U << (side.x + 3 * side.y + 9 * side.z);
  }
  if ((parts & ~GLANCE(flags)) != 0) atomic_or(flags, parts);
}
