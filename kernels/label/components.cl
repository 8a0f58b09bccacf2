// Joins the touching runs of find_runs.cl by union-find. A parent always has a lower number than
// its child, so a root is its component's first run, on every device.

#define FIRST_RUN(block) (IN_PLACE ? (uint)(block) * BLOCK_PIXELS : run_totals[block])

#define RUN_TABLES global const uint2 *restrict runs, global const uint *restrict run_totals

// Neighbours lie apart along at most `axes` axes. A mask has 1 or 3, which `diagonal` tells.
#if BY_VALUE
#define VALUE_PARAMETERS , global const SRC *restrict values, int axes
#define VALUE_ARGUMENTS , values, axes
#define BELONG_TOGETHER(a, b) is_same(values[a], values[b])
#define HAS_CORNERS (axes == 3)
#else
#define VALUE_PARAMETERS
#define VALUE_ARGUMENTS
#define BELONG_TOGETHER(a, b) true
#define HAS_CORNERS true
#endif

// The run that holds a foreground pixel.
INLINE uint run_at(PLACE pixel, RUN_TABLES) {
  const PLACE word = pixel / 32;
  const uint2 entry = runs[word];
  return FIRST_RUN(word / SCAN_BLOCK) + entry.y + popcount(entry.x & LOW_BITS(pixel % 32 + 1)) - 1;
}

INLINE uint bit_at(global const uint* restrict bits, PLACE pixel) {
  return bits[pixel / 32] >> (pixel % 32) & 1;
}

// From 1 to 32 bits, starting anywhere.
INLINE uint bits_at(global const uint* restrict bits, PLACE pixel, int length) {
  const int shift = pixel % 32;
  uint found = bits[pixel / 32] >> shift;
  if (shift + length > 32) found |= bits[pixel / 32 + 1] << (32 - shift);
  return found & LOW_BITS(length);
}

#if BY_VALUE
// Likewise, of the bits that start a run.
INLINE uint starts_at(global const uint2* restrict runs, PLACE pixel, int length) {
  const int shift = pixel % 32;
  uint found = runs[pixel / 32].x >> shift;
  if (shift + length > 32) found |= runs[pixel / 32 + 1].x << (32 - shift);
  return found & LOW_BITS(length);
}
#endif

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

// Up to 32 pixels of one row.
typedef struct {
  PLACE first;
  int length;
  uint bits;
  uint starts;
  bool has_left;
  bool has_right;
} segment;

// Unites the segment's runs with those of the row `back` pixels earlier, and returns that row's
// bits. Each pair of touching runs is seen once, where the later of the two starts. Pixels in
// `bridged` are skipped: a nearer neighbour already connects them to whatever they touch here.
uint join_row(segment own, PLACE back, bool diagonal, uint bridged, global const uint* restrict bits,
              RUN_TABLES, global uint* parents VALUE_PARAMETERS) {
  const PLACE first = own.first - back;
  const uint row = bits_at(bits, first, own.length);
  const uint open = own.bits & ~bridged;
  const uint last = 1U << (own.length - 1);
  const uint left = row << 1 | (own.has_left && (open & 1) != 0 ? bit_at(bits, first - 1) : 0);
  uint at_left = 0;
  uint at_right = 0;
#if BY_VALUE
  const uint row_begins = starts_at(runs, first, own.length);
  uint straight = open & row & (own.starts | row_begins);
  if (diagonal) {
    const bool beyond = own.has_right && (open & last) != 0 && starts_at(runs, first + own.length, 1);
    const uint ends = own.starts >> 1 | ~open >> 1 | last;
    at_left = open & own.starts & left & (row_begins | ~row);
    at_right = open & ends & (row_begins >> 1 | (beyond ? last : 0));
  }
#else
  uint straight = open & row & (own.starts | ~left);
  if (diagonal) {
    const bool beyond = own.has_right && (open & last) != 0 && bit_at(bits, first + own.length);
    straight = open & row & own.starts;
    at_left = open & ~row & left & own.starts;
    at_right = open & ~row & (row >> 1 | (beyond ? last : 0));
  }
#endif
  while ((straight | at_left | at_right) != 0) {
    const int aside = straight != 0 ? 0 : at_left != 0 ? -1 : 1;
    const uint from = aside == 0 ? straight : aside < 0 ? at_left : at_right;
    const int x = LOWEST_BIT(from);
    straight &= aside == 0 ? from - 1 : ~0U;
    at_left &= aside < 0 ? from - 1 : ~0U;
    at_right &= aside > 0 ? from - 1 : ~0U;
    if (!BELONG_TOGETHER(own.first + x, first + x + aside)) continue;
    unite(parents, run_at(own.first + x, runs, run_totals),
          run_at(first + x + aside, runs, run_totals));
  }
  return row;
}

// Unites the runs of a word that has foreground with those before them. Planes that are frames
// touch no others.
INLINE void join_word(PLACE word, int width, int height, bool diagonal, bool has_frames,
                      global const uint* restrict bits, RUN_TABLES,
                      global uint* parents VALUE_PARAMETERS) {
  const PLACE plane = (PLACE)width * height;
  const uint all = bits[word];
  const uint starts = runs[word].x;
  const PLACE row = word * 32 / (uint)width;
  int x = word * 32 - row * width;
  int y = row % (uint)height;
  if (word % SCAN_BLOCK == 0 && x > 0 && (all & bit_at(bits, word * 32 - 1)) != 0 &&
      BELONG_TOGETHER(word * 32, word * 32 - 1)) {
    unite(parents, run_at(word * 32, runs, run_totals), run_at(word * 32 - 1, runs, run_totals));
  }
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

    // In turn the rows above, behind, above that and below it.
    const int turns = has_frames || own.first < plane ? 1 : diagonal ? 4 : 2;
    uint above = 0;
    uint behind = 0;
    ROLLED_ON_GPU for (int turn = 0; turn < turns; ++turn) {
      if (turn % 2 == 0 ? y == 0 : turn == 3 && y + 1 == height) continue;
      const PLACE back = (turn > 0 ? plane : 0) + (turn % 2 == 0 ? width : turn == 3 ? -width : 0);
      const uint bridged = diagonal && !BY_VALUE ? (turn == 3 ? 0 : above) | behind : 0;
      const uint row = join_row(own, back, diagonal && (turn < 2 || HAS_CORNERS), bridged, bits, runs,
                                run_totals, parents VALUE_ARGUMENTS);
      if (turn == 0) above = row;
      if (turn == 1) behind = row;
    }
  }
}

// The words with foreground are listed first, so that no item idles beside a busy one.
KERNEL join_runs(global const uint* restrict bits, ulong words, RUN_TABLES, int width, int height,
                 int diagonal, int has_frames, global uint* parents VALUE_PARAMETERS) {
  local ushort busy[JOIN_WORDS];
  local int listed;
  const PLACE first = (PLACE)BLOCK * JOIN_WORDS;
  if (ITEM == 0) listed = 0;
  SYNC_GROUP();
  FOR_ITEMS(i, JOIN_WORDS) {
    if (first + i < words && bits[first + i] != 0) busy[GROUP == 1 ? listed++ : atomic_inc(&listed)] = i;
  }
  SYNC_GROUP();
  ROLLED FOR_ITEMS(i, listed) {
    join_word(first + busy[i], width, height, diagonal, has_frames, bits, runs, run_totals,
              parents VALUE_ARGUMENTS);
  }
}
