// Weighs the splits of a frame's table, and either sets its level or plans another pass.
// Follows otsu_plan.cl and otsu_variance.cl. Each item takes a run of neighbouring cells, which are
// the table's places or bins.

INLINE ulong total_before(ulong value, local ulong* scratch) {
  SYNC_GROUP();
  scratch[ITEM] = value;
  SYNC_GROUP();
  ROLLED for (int reach = 1; reach < GROUP; reach *= 2) {
    if (ITEM >= reach) value += scratch[ITEM - reach];
    SYNC_GROUP();
    scratch[ITEM] = value;
    SYNC_GROUP();
  }
  return ITEM > 0 ? scratch[ITEM - 1] : 0;
}

INLINE uint first_place_of(int cell, int stage, global const plan* own) {
  return stage == BY_VALUE ? cell
         : stage == CHOSEN ? own->chosen[cell / BIN_PLACES] * BIN_PLACES + cell % BIN_PLACES
                           : cell * BIN_PLACES;
}

// Around the mean, places count as their middles, in 2^-13 of the first pass's places. So that the
// sums of very many pixels fit, they may drop some bits.
INLINE pixel_class cell_at(int cell, int stage, global const plan* own, global const ulong* table) {
  const bool has_bins = stage == COARSE || stage == AROUND_MEAN;
  const uint place = first_place_of(cell, stage, own);
  pixel_class found = {table[has_bins ? 2 * cell : cell], has_bins ? table[2 * cell + 1] : 0};
  if (SRC_BYTES > 2 && stage == AROUND_MEAN) {
    const uint steps = place >= 65536 ? place - 65536 : 65535 - place;
    const uint octave = steps >> 12;
    const ulong distance = ((2 * (4096 + steps % 4096) + 1) << octave) - 8192;
    const ulong middle = place >= 65536 ? (1UL << 29) + distance : (1UL << 29) - distance;
    const int dropped = max(31 - (int)clz(own->all.count), 0);
    found.sum = found.count * (middle >> dropped) + (found.sum >> dropped << (octave + 1));
  } else {
    found.sum += found.count * place;
  }
  return found;
}

// `slack` is 1 if each pixel may lie up to a place further up.
INLINE ulong score_with(pixel_class lower, pixel_class all, ulong slack, bool rounds_sizes) {
  const ulong upper = all.count - lower.count;
  return score_of(lower.count, lower.sum, upper, all.sum - lower.sum + slack * upper, rounds_sizes);
}

// No split within or just after a bin scores more than if its pixels lay at its two ends.
INLINE ulong bound_of(pixel_class before, pixel_class bin, ulong low, pixel_class all, ulong slack) {
  const ulong high = low + BIN_PLACES - 1;
  const ulong at_low = (bin.count * high - bin.sum) / (BIN_PLACES - 1);
  ulong bound = 0;
  ROLLED for (int turn = 0; turn < 4; ++turn) {
    const ulong taken = turn == 0 ? 1 : turn == 3 ? bin.count : clamp(at_low + turn - 1, 1UL, bin.count);
    const ulong sum = taken <= at_low ? taken * low : bin.sum - (bin.count - taken) * high;
    const pixel_class lower = {before.count + taken, before.sum + sum};
    bound = max(bound, score_with(lower, all, slack, false));
  }
  return bound;
}

// The greatest key whose place is at most `place`, which that of the least pixel is.
OUTLINE key_type key_up_to(uint place, int stage, global const plan* own) {
  const ruler by = ruler_of(own);
  key_type low = own->least;
  key_type high = own->greatest;
  while (low < high) {
    const key_type middle = high - (high - low) / 2;
    const SRC value = value_of(middle);
    if ((stage == AROUND_MEAN ? place_around_mean(value, by) : place_of(value, by)) <= place) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  return low;
}

KERNEL weigh_splits(global plan* plans, global ulong* tables, global SRC* restrict levels,
                    ulong first_frame) {
  local ulong scratch[GROUP];
  local ulong bounds[COARSE_BINS];
  global plan* const own = plans + BLOCK;
  global ulong* const table = tables + (size_t)BLOCK * TABLE_WORDS;
  const int stage = own->stage;
  if (stage == DONE) return;
  const bool is_exact = !SRC_IS_REAL && own->exponent == 0;
  const int cells = stage == BY_VALUE ? own->greatest - own->least + 1
                    : stage == COARSE ? COARSE_BINS
                    : stage == CHOSEN ? TABLE_WORDS
                                      : TABLE_WORDS / 2;
  const int share = (cells - 1) / GROUP + 1;
  const int begin = min(ITEM * share, cells);
  const int end = min(begin + share, cells);
#define ADD(to, more) ((to).count += (more).count, (to).sum += (more).sum)

  // The cells ahead of this item's: of all, or else of its first bin.
  const bool is_chosen = !SRC_IS_REAL && stage == CHOSEN;
  pixel_class ahead = {0, 0};
  ROLLED for (int cell = is_chosen ? begin & -BIN_PLACES : begin; cell < (is_chosen ? begin : end); ++cell) {
    const pixel_class more = cell_at(cell, stage, own, table);
    ADD(ahead, more);
  }
  pixel_class before;
  pixel_class all;
  before.count = total_before(ahead.count, scratch);
  all.count = scratch[GROUP - 1];
  before.sum = total_before(ahead.sum, scratch);
  all.sum = scratch[GROUP - 1];
  if (is_chosen) {
    all = own->all;
    before = own->before_chosen[begin / BIN_PLACES];
    ADD(before, ahead);
  }

  // After the first pass over reals, a split counts with the least variance that it can have.
  const ulong slack = stage == COARSE && !is_exact;
  ulong best = 0;
  uint best_place = 0;
  ulong bound = 0;
  pixel_class lower = before;
  ROLLED for (int cell = begin; cell < end; ++cell) {
    if (is_chosen && cell % BIN_PLACES == 0) lower = own->before_chosen[cell / BIN_PLACES];
    const pixel_class more = cell_at(cell, stage, own, table);
    const uint place = first_place_of(cell, stage, own);
    if (SRC_BYTES > 1 && stage == COARSE) {
      bounds[cell] = more.count == 0 ? 0 : bound_of(lower, more, place, all, slack);
      bound = max(bound, bounds[cell]);
    }
    if (more.count == 0) continue;
    ADD(lower, more);
    const ulong score = score_of(lower.count, lower.sum + slack * lower.count, all.count - lower.count,
                                 all.sum - lower.sum, is_exact && stage != COARSE);
    if (score > best || (score == best && place < best_place)) {
      best = score;
      best_place = place;
    }
  }
  const ulong greatest = greatest_in_group(best, scratch);
  best_place = ~greatest_in_group(best == greatest ? ~best_place : 0, scratch);
  bound = greatest_in_group(bound, scratch);

  const int next = stage != COARSE                            ? DONE
                   : is_exact                                 ? CHOSEN
                   : bound <= greatest + SCORE_STEPS(0.00099f) ? DONE
                                                              : AROUND_MEAN;
  if (!SRC_IS_REAL && next == CHOSEN) {
    lower = before;
    ROLLED for (int bin = begin; bin < end; ++bin) {
      uint rank = NOT_CHOSEN;
      if (bounds[bin] + SCORE_STEPS(0x1p-20f) >= greatest) {
        rank = 0;
        for (int other = 0; other < COARSE_BINS; ++other) {
          rank += bounds[other] + (other < bin) > bounds[bin];
        }
      }
      own->rank_of_bin[bin] = rank < CHOSEN_BINS ? rank : NOT_CHOSEN;
      if (rank < CHOSEN_BINS) {
        own->chosen[rank] = bin;
        own->before_chosen[rank] = lower;
      }
      const pixel_class more = cell_at(bin, stage, own, table);
      ADD(lower, more);
    }
  }
  SYNC_GLOBAL();
  ROLLED FOR_ITEMS(i, next == DONE ? 0 : TABLE_WORDS) table[i] = 0;
  if (ITEM != 0) return;
  if (next == AROUND_MEAN) {
    own->origin = key_up_to(all.sum / max(all.count, 1UL), stage, own);
  } else if (next == DONE && greatest > 0) {
    levels[first_frame + BLOCK] =
        value_of(is_exact ? own->least + best_place : key_up_to(best_place + BIN_PLACES - 1, stage, own));
  }
  own->all = all;
  own->stage = next;
}
