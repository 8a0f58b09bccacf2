// Joins touching runs by union-find, and paints each with its component's number. A parent always
// has a lower number than its child, so a root is its component's first run, on every device.

#define NOT_A_ROOT UINT_MAX

#define RUN_TABLES global const uint2 *restrict runs, global const uint *restrict run_totals

// The run that holds a foreground pixel.
INLINE uint run_at(ulong pixel, RUN_TABLES) {
  const ulong word = pixel / 32;
  const uint2 entry = runs[word];
  return run_totals[word / SCAN_BLOCK] + entry.y + popcount(entry.x & LOW_BITS(pixel % 32 + 1)) - 1;
}

INLINE uint bit_at(global const uint* restrict bits, ulong pixel) {
  return bits[pixel / 32] >> (pixel % 32) & 1;
}

// From 1 to 32 bits, starting anywhere.
INLINE uint bits_at(global const uint* restrict bits, ulong pixel, int length) {
  const int shift = pixel % 32;
  uint found = bits[pixel / 32] >> shift;
  if (shift + length > 32) found |= bits[pixel / 32 + 1] << (32 - shift);
  return found & LOW_BITS(length);
}

// A run's root, or what was its root a moment ago. The path is halved on the way.
INLINE uint climb(global uint* parents, uint run) {
  uint above = GLANCE(parents + run);
  while (above != run) {
    const uint next = GLANCE(parents + above);
    if (next == above) break;
    POKE(parents + run, next);
    run = above;
    above = next;
  }
  return above;
}

void unite(global uint* parents, uint a, uint b) {
  a = climb(parents, a);
  b = climb(parents, b);
  while (a != b) {
    const uint later = max(a, b);
    b = min(a, b);
    a = atomic_cmpxchg(parents + later, later, b);
    if (a == later) return;
  }
}

KERNEL separate_runs(global uint* parents, uint count) {
  FOR_ITEMS(i, SCAN_BLOCK) {
    const uint run = BLOCK * SCAN_BLOCK + i;
    if (run < count) parents[run] = run;
  }
}

// Up to 32 pixels of one row.
typedef struct {
  ulong first;
  int length;
  uint bits;
  uint starts;
  bool has_left;
  bool has_right;
} segment;

// Unites the segment's runs with those of the row `back` pixels earlier, and returns that row's
// bits. Each pair of touching runs is seen once, where the later of the two starts. Pixels in
// `bridged` are skipped: a nearer neighbour already connects them to whatever they touch here.
uint join_row(segment own, ulong back, bool diagonal, uint bridged, global const uint* restrict bits,
              RUN_TABLES, global uint* parents) {
  const ulong first = own.first - back;
  const uint row = bits_at(bits, first, own.length);
  const uint open = own.bits & ~bridged;
  const uint last = 1U << (own.length - 1);
  const uint left = row << 1 | (own.has_left && (open & 1) != 0 ? bit_at(bits, first - 1) : 0);
  uint at_left = 0;
  uint at_right = 0;
  uint straight = open & row & (own.starts | ~left);
  if (diagonal) {
    const bool beyond = own.has_right && (open & last) != 0 && bit_at(bits, first + own.length);
    straight = open & row & own.starts;
    at_left = open & ~row & left & own.starts;
    at_right = open & ~row & (row >> 1 | (beyond ? last : 0));
  }
  while ((straight | at_left | at_right) != 0) {
    const int aside = straight != 0 ? 0 : at_left != 0 ? -1 : 1;
    const uint from = aside == 0 ? straight : aside < 0 ? at_left : at_right;
    const int x = LOWEST_BIT(from);
    straight &= aside == 0 ? from - 1 : ~0U;
    at_left &= aside < 0 ? from - 1 : ~0U;
    at_right &= aside > 0 ? from - 1 : ~0U;
    unite(parents, run_at(own.first + x, runs, run_totals),
          run_at(first + x + aside, runs, run_totals));
  }
  return row;
}

KERNEL join_runs(global const uint* restrict bits, RUN_TABLES, int width, int height, int diagonal,
                 global uint* parents) {
  const ulong plane = (ulong)width * height;
  FOR_ITEMS(i, JOIN_BLOCK) {
    const ulong word = (ulong)BLOCK * JOIN_BLOCK + i;
    const uint all = bits[word];
    if (all == 0) continue;
    const uint starts = runs[word].x;
    const ulong row = word * 32 / (uint)width;
    int x = word * 32 - row * width;
    int y = row % (uint)height;
    // A word may hold the end of one row and the start of others.
    for (int done = 0; done < 32 && all >> done != 0; x = 0, y = y + 1 == height ? 0 : y + 1) {
      segment own;
      own.first = word * 32 + done;
      own.length = min(32 - done, width - x);
      own.bits = all >> done & LOW_BITS(own.length);
      own.starts = starts >> done;
      own.has_left = x > 0;
      own.has_right = x + own.length < width;
      done += own.length;

#define JOIN_ROW(back, bridged) \
  join_row(own, back, diagonal, diagonal ? (bridged) : 0, bits, runs, run_totals, parents)
      const uint above = y > 0 ? JOIN_ROW(width, 0) : 0;
      if (own.first < plane) continue;
      const uint behind = JOIN_ROW(plane, above);
      if (diagonal && y > 0) JOIN_ROW(plane + width, above | behind);
      if (diagonal && y + 1 < height) JOIN_ROW(plane - width, behind);
    }
  }
}

// ranks[run] is the number of roots before a root in its block.
KERNEL rank_roots(global const uint* restrict parents, uint count, global uint* restrict ranks,
                  global uint* restrict totals) {
  local uint scratch[GROUP];
  const uint begin = min(count, BLOCK * SCAN_BLOCK + ITEM * SCAN_SHARE);
  const uint end = min(count, begin + SCAN_SHARE);
  uint found = 0;
  for (uint run = begin; run < end; ++run) found += parents[run] == run;
  uint before = sum_before(found, scratch);
  for (uint run = begin; run < end; ++run) ranks[run] = parents[run] == run ? before++ : NOT_A_ROOT;
  if (ITEM == GROUP - 1) totals[BLOCK] = before;
}

// Each run publishes how far it has climbed, so a chain of n runs takes about log n steps.
KERNEL name_runs(global uint* parents, uint count, global const uint* restrict ranks,
                 global const uint* restrict root_totals, global uint* restrict names) {
  FOR_ITEMS(i, JOIN_BLOCK) {
    const uint run = BLOCK * JOIN_BLOCK + i;
    if (run >= count) break;
    uint root = run;
    while (ranks[root] == NOT_A_ROOT) {
      root = PEEK(parents + root);
      POKE(parents + run, root);
    }
    names[run] = root_totals[root / SCAN_BLOCK] + ranks[root] + 1;
  }
}

#define PAINT_LANES (16 / DST_BYTES)

KERNEL paint_runs(global const uint* restrict bits, RUN_TABLES, global const uint* restrict names,
                  global DST* restrict dst, ulong count) {
  UNROLL_ON_GPU for (int k = 0; k < PAINT_BLOCK / GROUP; ++k) {
    const ulong pack = (ulong)BLOCK * PAINT_BLOCK + k * GROUP + ITEM;
    const ulong first = pack * PAINT_LANES;
    const uint set = first < count ? bits[first / 32] >> (first % 32) & LOW_BITS(PAINT_LANES) : 0;
    PACK_OF(DST, 16) out;
    out.bits = 0;
    if (set != 0) {
      UNROLL for (int lane = 0; lane < PAINT_LANES; ++lane) {
        if ((set >> lane & 1) != 0) out.at[lane] = names[run_at(first + lane, runs, run_totals)];
      }
    }
    if (first + PAINT_LANES <= count) {
      STORE_PACK(16, dst, pack, out);
    } else {
      UNROLL for (int lane = 0; lane < PAINT_LANES; ++lane) {
        if (first + lane < count) dst[first + lane] = out.at[lane];
      }
    }
  }
}
