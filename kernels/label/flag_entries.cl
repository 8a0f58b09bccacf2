// Flags the entries that an expression names, but for entry 0.
KERNEL flag_entries(global uint* flags, ulong count EXPR_PARAMETERS) {
  const ulong first = (ulong)BLOCK * FLAG_BLOCK;
  _Pragma("unroll 4") FOR_ITEMS(i, (int)min(count - first, (ulong)FLAG_BLOCK)) {
    const uint entry = EXPR_AT(first + i);
    if (entry != 0 && GLANCE(flags + entry) == 0) POKE(flags + entry, 1);
  }
}
