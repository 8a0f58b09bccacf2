// A rank or the mode of any footprint, found by counting: an item keeps no list of pixels.
// Follows stencil.cl and order_keys.cl.

// A footprint is runs of offsets along x, each of which counts `times`.
typedef struct {
  int first, last, dy, dz, times;
} offset_run;

#define FOOTPRINT_PARAMETERS global const offset_run *restrict runs, int run_count

// How a pivot divides the keys of a footprint.
typedef struct {
  uint pixels;
  uint up_to;  // how many are at most the pivot
  KEY below;   // the greatest of those
  KEY above;   // the least of the others
} division;

INLINE void place_key(division* found, KEY key, KEY pivot) {
  const bool is_low = key <= pivot;
  found->up_to += is_low;
  found->below = max(found->below, is_low ? key : (KEY)0);
  found->above = min(found->above, is_low ? LAST_KEY : key);
}

INLINE division divide(const source* in, int4 at, FOOTPRINT_PARAMETERS, bool skips_outside,
                       KEY pivot) {
  division found = {0, 0, 0, LAST_KEY};
  for (int i = 0; i < run_count; ++i) {
    const offset_run run = runs[i];
    const place row = row_at(in, at.z + run.dz, at.y + run.dy);
    if (skips_outside && row.filled) continue;
    const int first = skips_outside ? max(at.x + run.first, 0) : at.x + run.first;
    const int last = skips_outside ? min(at.x + run.last, in->size.x - 1) : at.x + run.last;
    found.pixels += last - first + 1;
    const uint before = found.up_to;
    if (!row.filled && first >= 0 && last < in->size.x) {
      global const SRC* pixels = in->pixels + row.offset + first;
      for (int x = 0; x <= last - first; ++x) place_key(&found, key_of(pixels[x]), pivot);
    } else {
      for (int x = first; x <= last; ++x) {
        place_key(&found, key_of(pixel_at(in, along(in, row, x))), pivot);
      }
    }
    found.up_to = before + (found.up_to - before) * run.times;
  }
  return found;
}

// Bisects the range of keys. Its ends move to keys that occur, so that the steps are about the
// logarithm of the distinct values, and never many more than the bits of a pixel.
// With `skips_nan` it finds the median of the numbers, whatever the rank.
KERNEL rank_by_counting(STENCIL_PARAMETERS, FOOTPRINT_PARAMETERS, uint rank, int skips_nan) {
  FOR_CELLS(in, at) {
    KEY low = 0;
    KEY high = LAST_KEY;
    uint count = 2 * rank + 1;  // of which the wanted one would be the median
#if SRC_IS_REAL
    if (skips_nan) {
      const division numbers = divide(in, at, runs, run_count, false, LAST_KEY - 1);
      count = numbers.up_to;
      high = numbers.below;
      if (count == 0) low = high = LAST_KEY;
    }
#endif
    const uint lower_half = (count + 1) / 2;
    KEY pivot = min(key_of(src[offset_of(in, at)]), high - 1);
    while (low < high) {
      const division found = divide(in, at, runs, run_count, false, pivot);
      if (found.up_to == lower_half) {
        low = found.below;
        high = count % 2 == 0 ? found.above : low;
        break;
      }
      if (found.up_to > lower_half) {
        high = found.below;
      } else {
        low = found.above;
      }
      pivot = low + (high - low) / 2;
    }
    SRC middle = pixel_of(low);
#if SRC_IS_REAL
    if (low != high) middle = middle / 2 + pixel_of(high) / 2;
#endif
    dst[offset_of(in, at)] = middle;
  }
}

// Steps through the values that occur, from the least, while one of them could still win.
KERNEL mode_by_counting(STENCIL_PARAMETERS, FOOTPRINT_PARAMETERS) {
  FOR_CELLS(in, at) {
    KEY winner = 0;
    uint most = 0;
    division found = {1, 0, 0, 0};
    while (found.pixels - found.up_to > most) {
      const uint before = found.up_to;
      found = divide(in, at, runs, run_count, true, found.above);
      if (found.up_to - before > most) {
        most = found.up_to - before;
        winner = found.below;
      }
    }
    dst[offset_of(in, at)] = pixel_of(winner);
  }
}
