// Marks each pixel with 1 + the last row of a point list that lies on it. A row holds `rank`
// coordinates, slowest first, and a value.

KERNEL claim_pixels(global const long* points, uint count, int rank, global uint* claims, int width,
                    int height, int depth) {
  const ulong row = (ulong)BLOCK * GROUP + ITEM;
  if (row >= count) return;
  global const long* point = points + row * (rank + 1);
  const ulong x = point[rank - 1];
  const ulong y = rank > 1 ? point[rank - 2] : 0;
  const ulong z = rank > 2 ? point[0] : 0;
  if (x < width && y < height && z < depth) {
    atomic_max(claims + (z * height + y) * width + x, (uint)row + 1);
  }
}
