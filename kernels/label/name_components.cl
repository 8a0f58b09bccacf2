// Numbers the roots of components.cl in order, and paints each run with its root's number.
//
// Runs are taken in blocks of BLOCK_PIXELS numbers. Each has `root_words` words with a bit for each
// root, the count of its roots before each word, and the count of all roots before it.

#define MOST_RUNS (2 * BLOCK_PIXELS / 3 + 4)  // in a block of pixels: rows of three have two

#define ROOT_TABLES \
  global const uint *root_bits, global const ushort *root_ranks, global const uint *root_totals, uint root_words
#define ROOT_ARGUMENTS root_bits, root_ranks, root_totals, root_words

INLINE uint roots_before(uint run, ROOT_TABLES) {
  const uint block = run / BLOCK_PIXELS;
  const uint word = block * root_words + run % BLOCK_PIXELS / 32;
  return root_totals[block] + root_ranks[word] + popcount(root_bits[word] & ((1U << run % 32) - 1));
}

// Points each run at its root. It publishes how far it has climbed, so a chain of n runs takes
// about log n steps.
KERNEL find_roots(global uint* parents, global const uint* restrict run_totals, uint run_count,
                  global uint* restrict root_bits, global ushort* restrict root_ranks,
                  global uint* restrict root_totals, uint root_words) {
  local uint is_root[SCAN_BLOCK];
  local uint scratch[GROUP];
  const uint first = BLOCK * BLOCK_PIXELS;
  const int count = IN_PLACE ? run_totals[BLOCK] : min(run_count - first, (uint)BLOCK_PIXELS);
  FOR_ITEMS(i, SCAN_BLOCK) is_root[i] = 0;
  SYNC_GROUP();
  ROLLED FOR_ITEMS(i, count) {
    const uint run = first + i;
    uint root = PEEK(parents + run);
    if (root == run) {
      atomic_or(is_root + i / 32, 1U << i % 32);
      continue;
    }
    for (uint above = PEEK(parents + root); above != root; above = PEEK(parents + root)) {
      root = above;
      POKE(parents + run, root);
    }
  }
  SYNC_GROUP();
  uint found = 0;
  for (int k = 0; k < SCAN_SHARE; ++k) found += popcount(is_root[ITEM * SCAN_SHARE + k]);
  uint before = sum_before(found, scratch);
  for (int i = ITEM * SCAN_SHARE; i < (ITEM + 1) * SCAN_SHARE; ++i) {
    if (32 * i <= count) {
      root_bits[BLOCK * root_words + i] = is_root[i];
      root_ranks[BLOCK * root_words + i] = before;
    }
    before += popcount(is_root[i]);
  }
  if (ITEM == GROUP - 1) root_totals[BLOCK] = before;
}

// One work-group scans the blocks' totals, and finds how many objects come before each frame.
KERNEL count_roots(global const uint* root_bits, global const ushort* root_ranks,
                   global uint* root_totals, uint root_words, uint blocks, RUN_TABLES,
                   ulong frame_pixels, int frames, global uint* restrict objects_before) {
  local uint scratch[GROUP];
  scan_in_place(root_totals, blocks, scratch);
  SYNC_GLOBAL();
  ROLLED FOR_ITEMS(frame, frames) {
    const ulong pixel = frame * frame_pixels;
    const uint2 entry = runs[pixel / 32];
    const uint earlier = entry.y + popcount(entry.x & ((1U << pixel % 32) - 1));
    objects_before[frame] = roots_before(FIRST_RUN(pixel / BLOCK_PIXELS) + earlier, ROOT_ARGUMENTS);
  }
  if (ITEM == 0) objects_before[frames] = root_totals[blocks];
}

#define PAINT_LANES (16 / DST_BYTES)

#if BY_VALUE  // too many runs for local memory, so their names replace their parents
#define PAINTED_PARENTS global uint* parents
#else
#define PAINTED_PARENTS global const uint* parents
#endif

// IN_PLACE, `dst` may be `parents`, of which a work-group reads only the part that it then writes.
KERNEL paint_runs(global const uint* restrict bits, RUN_TABLES, PAINTED_PARENTS,
                  ROOT_TABLES, global const uint* restrict objects_before, ulong frame_pixels,
                  global DST* dst, ulong count) {
#if BY_VALUE
  global uint* const names = parents + FIRST_RUN(BLOCK);
#else
  local uint names[MOST_RUNS];
#endif
  local uint4 words[SCAN_BLOCK];  // the bits, those that start a run, and the runs before
  const PLACE first_word = (PLACE)BLOCK * SCAN_BLOCK;
  FOR_ITEMS(i, SCAN_BLOCK) words[i] = (uint4)(bits[first_word + i], runs[first_word + i], 0);
  const int run_count = IN_PLACE ? run_totals[BLOCK] : run_totals[BLOCK + 1] - run_totals[BLOCK];
  ROLLED FOR_ITEMS(i, run_count) names[i] = roots_before(parents[FIRST_RUN(BLOCK) + i], ROOT_ARGUMENTS) + 1;
  SYNC_GLOBAL();

  const int left = min(count - first_word * 32, (ulong)BLOCK_PIXELS);
  dst += first_word * 32;
  ROLLED_ON_GPU for (int first = ITEM * PAINT_LANES; first < left; first += GROUP * PAINT_LANES) {
    const uint4 word = words[first / 32];
    const uint set = word.x >> first % 32 & LOW_BITS(PAINT_LANES);
    PACK_OF(DST, 16) out;
    out.bits = 0;
    if (set != 0) {
      UNROLL for (int lane = 0; lane < PAINT_LANES; ++lane) {
        if ((set >> lane & 1) == 0) continue;
        uint name = names[word.z + popcount(word.y & LOW_BITS(first % 32 + lane + 1)) - 1];
        if (HAS_FRAMES) name -= objects_before[(first_word * 32 + first + lane) / (PLACE)frame_pixels];
        out.at[lane] = name;
      }
    }
    if (first + PAINT_LANES <= left) {
      STORE_PACK(16, dst, first / PAINT_LANES, out);
    } else {
      UNROLL for (int lane = 0; lane < PAINT_LANES; ++lane) {
        if (first + lane < left) dst[first + lane] = out.at[lane];
      }
    }
  }
}
