// Replaces the diagonals of symmetric matrices, held one element to an array, by their eigenvalues,
// the greatest first. Follows eigenvalues.cl. With two axes, the arrays with a z are not used.

KERNEL diagonalise(global WORK* xx, global WORK* yy, global WORK* zz, global const WORK* xy,
                   global const WORK* xz, global const WORK* yz, ulong count, int axes) {
  FOR_ITEMS(item, BLOCK_PIXELS) {
    const ulong i = (ulong)BLOCK * BLOCK_PIXELS + item;
    if (i >= count) break;
    const eigenvalues found = axes == 2 ? eigenvalues_2d(xx[i], yy[i], xy[i])
                                        : eigenvalues_3d(xx[i], yy[i], zz[i], xy[i], xz[i], yz[i]);
    xx[i] = found.greatest;
    yy[i] = found.middle;
    if (axes == 3) zz[i] = found.least;
  }
}
