// Histogram equalisation in a window around each pixel. Follows stencil.cl.

#define BINS 256

#ifndef BINS_AT_ONCE

KERNEL clahe_bins(STENCIL_PARAMETERS, SRC origin, WORK least, WORK range) {
  FOR_CELLS(in, at) {
    const WORK above = subtract(src[offset_of(in, at)], origin) - least;
    const WORK bin = above * (BINS - 1) / range + (WORK)0.5f;
    dst[offset_of(in, at)] = convert_uchar_sat(ZERO_IF_NAN(bin));
  }
}

#else

// The source holds bins. Local memory has room for a few counters for each item, so the window is
// read once for each stretch of bins that it uses.
KERNEL clahe_equalise(STENCIL_PARAMETERS, int side, WORK clip, WORK least, WORK range) {
  local uint counts[BINS_AT_ONCE][GROUP];
  FOR_CELLS(in, at) {
    const int4 extents = min(size, (int4)(side));
    const int4 from = clamp(at - side / 2, (int4)(0), size - extents);
    const WORK pixels = (WORK)extents.x * (WORK)extents.y * (WORK)extents.z;
    const WORK limit = clip * pixels;
    const int own = src[offset_of(in, at)];
    WORK up_to_own = 0;  // the counts of those bins, each cut to the limit
    WORK excess = 0;
    for (int start = 0; start < BINS;) {
      for (int i = 0; i < BINS_AT_ONCE; ++i) counts[i][ITEM] = 0;
      int next = BINS;
      for (int z = 0; z < extents.z; ++z) {
        for (int y = 0; y < extents.y; ++y) {
          global const SRC* row = src + offset_of(in, from + (int4)(0, y, z, 0));
          for (int x = 0; x < extents.x; ++x) {
            const int bin = row[x];
            if (bin >= start + BINS_AT_ONCE) {
              next = min(next, bin);
            } else if (bin >= start) {
              ++counts[bin - start][ITEM];
            }
          }
        }
      }
      for (int i = 0; i < BINS_AT_ONCE; ++i) {
        const WORK count = counts[i][ITEM];
        const WORK kept = fmin(count, limit);
        excess += count - kept;
        up_to_own += start + i <= own ? kept : 0;
      }
      start = next;
    }
    const WORK reached = up_to_own + (own + 1) * (excess / BINS);
    dst[offset_of(in, at)] = own > 0 ? least + reached / pixels * range : least;
  }
}

#endif
