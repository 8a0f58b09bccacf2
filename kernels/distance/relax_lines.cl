// Lowers each distance, of type STEPS, to that of any pixel in line with it plus the steps between.
//
// Lines lead along y or z, and with each step they move by `slant.x` along x and by `slant.y` along
// the remaining axis. One that leaves the array starts afresh on the other side, so all are equally
// long. `size` and `strides` are for x, the remaining axis and the leading one.

#define UNREACHED ((STEPS)-1)
#define FURTHER(distance, steps) min(add_sat((uint)(distance), (uint)(steps)), (uint)UNREACHED)

#define LINE_PARAMETERS global STEPS *distances, int4 size, ulong4 strides, int2 slant

// Moves a coordinate, and says whether it had to wrap around.
INLINE bool wraps(int* place, int step, int extent) {
  *place += step;
  if ((uint)*place < (uint)extent) return false;
  *place -= step * extent;
  return true;
}

#if FOR_CPU

INLINE void relax_row(global STEPS* row, int width) {
  long offered = UNREACHED;
  for (int x = 0; x < width; ++x) row[x] = offered = min(offered + 1, (long)row[x]);
  for (int x = width - 1; x >= 0; --x) row[x] = offered = min(offered + 1, (long)row[x]);
}

// A group takes whole rows, which follow one another through a plane or a slanted one. Here lines
// may also lead along x, and a group then takes one.
KERNEL relax_lines(LINE_PARAMETERS) {
  if (strides.z == 1) {
    relax_row(distances + (ulong)BLOCK * size.x, size.x);
    return;
  }
  int middle = BLOCK;
  int lead = 0;
  for (int way = 1; way >= -1; way -= 2) {
    const int step = way * slant.x;
    for (int done = 1; done < size.z; ++done) {
      global const STEPS* restrict const before = distances + lead * strides.z + middle * strides.y;
      lead += way;
      if (wraps(&middle, way * slant.y, size.y)) continue;
      global STEPS* restrict const row = distances + lead * strides.z + middle * strides.y;
      for (int x = max(step, 0); x < size.x + min(step, 0); ++x) {
        const STEPS beside = before[x - step];
        row[x] = beside < row[x] ? beside + 1 : row[x];
      }
    }
  }
}

#else

#define AT_ONCE 8  // loads in flight for each item

// Walks `count` pixels from `at` on, which ends on the last. `offered` is a distance for the first,
// and that of the last is returned.
INLINE uint walk(LINE_PARAMETERS, int4* at, int way, int count, uint offered, bool writes) {
  uint last = offered;
  for (int left = count; left > 0; left -= AT_ONCE) {
    ulong places[AT_ONCE];
    uint found[AT_ONCE];
    uint breaks = 0;
    UNROLL for (int k = 0; k < AT_ONCE; ++k) {
      places[k] = (uint)at->z * strides.z + (uint)at->y * strides.y + (uint)at->x;
      found[k] = distances[places[k]];
      if (k + 1 >= left) continue;
      int x = at->x;
      int y = at->y;
      breaks |= (uint)(wraps(&x, way * slant.x, size.x) | wraps(&y, way * slant.y, size.y)) << k;
      *at = (int4)(x, y, at->z + way, 0);
    }
    UNROLL for (int k = 0; k < AT_ONCE; ++k) {
      if (k >= left) continue;
      if (writes && offered < found[k]) distances[places[k]] = offered;
      last = min(offered, found[k]);
      offered = (breaks >> k & 1) != 0 ? UNREACHED : FURTHER(last, 1);
    }
  }
  return last;
}

// How many steps can be taken from a coordinate within its axis.
INLINE int room(int place, int step, int extent) {
  return step == 0 ? INT_MAX : step > 0 ? extent - 1 - place : place;
}

// The least distance that the bands before `at`, seen along `way`, offer to that pixel.
INLINE uint offer(int4 size, int2 slant, int4 at, int way, global const uint2* ends, long lines,
                  int bands_before, int band_length) {
  const int within = min(room(at.x, -way * slant.x, size.x), room(at.y, -way * slant.y, size.y));
  uint least = UNREACHED;
  for (int k = 0; k < bands_before; ++k) {
    const uint gap = k * band_length + 1;
    if (gap > within || gap >= least) break;
    const uint2 end = ends[-way * (k + 1) * lines];
    least = min(least, FURTHER(way > 0 ? end.y : end.x, gap));
  }
  return least;
}

INLINE int slanted(int place, int step, int steps, int extent) {
  const uint shift = step == 0 ? 0 : (uint)steps % (uint)extent;
  const uint moved = place + (step < 0 ? extent - shift : shift);
  return moved >= extent ? moved - extent : moved;
}

// An item takes a band of one line. If there are several, a first launch with `ends_only` notes
// what each finds by itself at its first and last pixel.
KERNEL relax_lines(LINE_PARAMETERS, global uint2* ends, int bands, int band_length, int ends_only) {
  const ulong lines = (ulong)size.x * size.y;
  const ulong task = (ulong)BLOCK * GROUP + ITEM;
  if (task >= lines * bands) return;
  const uint row = task / (uint)size.x;
  const int band = row / (uint)size.y;
  const int first = band * band_length;
  const int count = min(band_length, size.z - first);
  int4 at = (int4)(slanted(task - (ulong)row * size.x, slant.x, first, size.x),
                   slanted(row - band * size.y, slant.y, first, size.y), first, 0);
  uint2 found;
  ROLLED for (int way = 1; way >= -1; way -= 2) {
    const int before = ends_only ? 0 : way > 0 ? band : bands - 1 - band;
    const uint offered = offer(size, slant, at, way, ends + task, lines, before, band_length);
    found.x = walk(distances, size, strides, slant, &at, way, count, offered, !ends_only);
    if (way > 0) found.y = found.x;
  }
  if (ends_only) ends[task] = found;
}

#endif
