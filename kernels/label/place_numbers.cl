// Writes each number at its offset, unless that is negative. Of several on one word, the greatest
// stays.
KERNEL place_numbers(global const long* restrict offsets, global const uint* restrict numbers,
                     ulong count, global uint* dst) {
  FOR_ITEMS(item, CHUNK) {
    const ulong i = (ulong)BLOCK * CHUNK + item;
    if (i < count && offsets[i] >= 0) atomic_max(dst + offsets[i], numbers[i]);
  }
}
