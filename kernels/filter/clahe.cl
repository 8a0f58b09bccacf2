// Histogram equalisation in a window around each pixel. Follows stencil.cl.

#define BINS 256

#ifndef LANES

KERNEL clahe_bins(STENCIL_PARAMETERS, SRC origin, WORK least, WORK range) {
  FOR_CELLS(in, at) {
    const WORK above = subtract(src[offset_of(in, at)], origin) - least;
    const WORK bin = above * (BINS - 1) / range + (WORK)0.5f;
    dst[offset_of(in, at)] = convert_uchar_sat(ZERO_IF_NAN(bin));
  }
}

#else

// The source holds bins. LANES items of a group each keep the counts of their window, of type COUNT,
// and slide it down a strip of rows.
#define COUNT_OF(bin) counts[(bin) * LANES + ITEM]

INLINE void count_row(local COUNT* counts, const source* in, int4 from, int4 extents, int change) {
  for (int z = 0; z < extents.z; ++z) {
    global const SRC* const row = in->pixels + offset_of(in, from + (int4)(0, 0, z, 0));
    for (int x = 0; x < extents.x; ++x) COUNT_OF(row[x]) += change;
  }
}

KERNEL clahe_equalise(global const SRC* restrict src, global DST* restrict dst, int4 size, int strip,
                      int side, WORK clip, WORK least, WORK range) {
  local COUNT counts[BINS * LANES];
  const source image = {src, size, 0, 0};
  const uint across = (size.x - 1) / LANES + 1;
  const uint strips = (size.y - 1) / strip + 1;
  int4 at = (int4)(BLOCK % across * LANES + ITEM, BLOCK / across % strips * strip, BLOCK / across / strips, 0);
  if (ITEM >= LANES || at.x >= size.x) return;
  const int4 extents = min(size, (int4)(side));
  const WORK pixels = (WORK)extents.x * (WORK)extents.y * (WORK)extents.z;
  const WORK limit = clip * pixels;
  const uint most_kept = limit < pixels ? (uint)limit : UINT_MAX;
  int4 from = clamp(at - side / 2, (int4)(0), size - extents);
  for (int bin = 0; bin < BINS; ++bin) COUNT_OF(bin) = 0;
  for (int y = 0; y < extents.y; ++y) count_row(counts, &image, from + (int4)(0, y, 0, 0), extents, 1);

  for (const int end = at.y + min(strip, size.y - at.y); at.y < end; ++at.y) {
    if (from.y < min(at.y - side / 2, size.y - extents.y)) {
      count_row(counts, &image, from, extents, -1);
      count_row(counts, &image, from + (int4)(0, extents.y, 0, 0), extents, 1);
      ++from.y;
    }
    // The counts that stay as they are, and the number of those that are cut to the limit.
    const int own = src[offset_of(&image, at)];
    uint kept = 0, cut = 0, kept_to_own = 0, cut_to_own = 0;
    for (int bin = 0; bin < BINS; ++bin) {
      const uint count = COUNT_OF(bin);
      const uint whole = count <= most_kept ? count : 0;
      const uint is_cut = count > most_kept;
      kept += whole;
      cut += is_cut;
      kept_to_own += bin <= own ? whole : 0;
      cut_to_own += bin <= own ? is_cut : 0;
    }
    const WORK level = fmin(limit, pixels);
    const WORK excess = (pixels - kept) - cut * level;
    const WORK reached = kept_to_own + cut_to_own * level + (own + 1) * (excess / BINS);
    dst[offset_of(&image, at)] = own > 0 ? least + reached / pixels * range : least;
  }
}

#endif
