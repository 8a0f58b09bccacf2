// The running statistic of values of shape (outer, length, inner) along the middle axis. Follows
// statistic.cl. Where there are too few lines to fill the device, each is cut into `parts` of
// `share` values: a first launch with `totals_only` finds the state of each part, accumulate_parts
// runs through those, and a second launch starts each part from the state before it.

#define ACCUMULATE_PARAMETERS                                                                    \
  global DST *restrict dst, global state *restrict states, ulong lines, ulong length, int share, \
      uint parts, int totals_only

INLINE DST result_of(state s) {
  DST result;
  finish(s, 0, 0, &result);
  return result;
}

// Merges the states of so many `earlier` items into an item's own, and leaves each in `all`.
INLINE state with_earlier(state own, local state* all, int earlier) {
  all[ITEM] = own;
  SYNC_GROUP();
  ROLLED for (int reach = 1; reach < GROUP; reach *= 2) {
    if (reach <= earlier) own = merged(all[ITEM - reach], own);
    SYNC_GROUP();
    all[ITEM] = own;
    SYNC_GROUP();
  }
  return own;
}

// A `team` of items, a power of two, takes the parts of one line.
KERNEL accumulate_parts(global state* states, ulong lines, uint parts, int team) {
  local state all[GROUP];
  const int member = ITEM & (team - 1);
  const ulong line = (ulong)BLOCK * (GROUP / team) + ITEM / team;
  const uint share = (parts - 1) / team + 1;
  const uint begin = member * share;
  const uint end = line < lines ? min(begin + share, parts) : 0;
  states += min(line, lines - 1) * parts;
  state own = states[min(begin, parts - 1)];
  for (uint part = begin + 1; part < end; ++part) own = merged(own, states[part]);
  with_earlier(own, all, member);
  SYNC_GLOBAL();
  if (member > 0) own = all[ITEM - 1];
  for (uint part = begin; part < end; ++part) {
    states[part] = own = part > 0 ? merged(own, states[part]) : states[0];
  }
}

#if !ALONG_COLUMNS

#define TILE (GROUP * RUN)
#define SLOT(i) ((i) + (i) / 32)  // skewed against bank conflicts

// `inner` is 1. A group takes one part, or else `together` whole lines, which lie in one stretch.
KERNEL accumulate_rows(ACCUMULATE_PARAMETERS, int together EXPR_PARAMETERS) {
  const uint part = BLOCK % parts;
  const ulong line = (ulong)(BLOCK / parts) * together;
  const ulong origin = line * length + (ulong)part * share;
  const int period = (int)min(length - (ulong)part * share, (ulong)share);
  const int count = period * (int)min(lines - line, (ulong)together);
  const bool continues = part > 0 && !totals_only;
  // Mesa's llvmpipe loads from an address that all items share even in a branch that none takes.
  state carried = continues ? states[max(BLOCK, 1U) - 1] : started(EXPR_AT(origin));
  dst += origin;

#if FOR_CPU
  if (totals_only) {
    for (int i = 0; i < count; ++i) carried = taken(carried, EXPR_AT(origin + i), 0);
  } else {
    for (int first = 0; first < count; first += period) {
      if (first > 0) carried = started(EXPR_AT(origin + first));
      for (int i = first; i < first + period; ++i) {
        carried = taken(carried, EXPR_AT(origin + i), 0);
        dst[i] = result_of(carried);
      }
    }
  }
  if (totals_only) states[BLOCK] = carried;
#else
  // Each item takes a RUN of neighbours. They pass through local memory, so that accesses coalesce.
  local union {
    EXPR value;
    DST result;
  } tile[SLOT(TILE)];
  local state all[GROUP];
  for (int first = 0; first < count; first += TILE) {
    EXPR values[RUN];
    UNROLL for (int k = 0; k < RUN; ++k) {
      values[k] = EXPR_AT(origin + min(first + k * GROUP + ITEM, count - 1));
    }
    UNROLL for (int k = 0; k < RUN; ++k) tile[SLOT(k * GROUP + ITEM)].value = values[k];
    SYNC_GROUP();
    UNROLL for (int k = 0; k < RUN; ++k) values[k] = tile[SLOT(ITEM * RUN + k)].value;

    // The state of the run's values in its last line. Runs past `count` affect no result.
    const int begin = first + ITEM * RUN;
    const int first_place = (uint)begin % (uint)period;
    int place = first_place;
    state own = ITEM == 0 && (place > 0 || first == 0) ? carried : started(values[0]);
    state running = own;
    UNROLL for (int k = 0; k < RUN; ++k, ++place) {
      if (place == period && begin + k < count) own = started(values[k]), place = 0;
      if (begin + k < count) own = taken(own, values[k], 0);
    }
    own = with_earlier(own, all, min(ITEM, (place - 1) / RUN));
    carried = all[GROUP - 1];
    if (ITEM > 0 && first_place > 0) running = all[ITEM - 1];

    if (totals_only) {
      if (begin < count && begin + RUN >= count) states[BLOCK] = own;
    } else {
      place = first_place;
      UNROLL for (int k = 0; k < RUN; ++k, ++place) {
        if (place == period) running = started(values[k]), place = 0;
        running = taken(running, values[k], 0);
        tile[SLOT(ITEM * RUN + k)].result = result_of(running);
      }
    }
    SYNC_GROUP();
    UNROLL for (int k = 0; k < RUN; ++k) {
      const int i = k * GROUP + ITEM;
      if (!totals_only && first + i < count) dst[first + i] = tile[SLOT(i)].result;
    }
  }
#endif
}

#else

// A task is one part of COLUMNS neighbouring lines, and `bundles` tasks cover the `inner` axis.
// `lines` counts all tasks, of which a group takes so many `together`.
KERNEL accumulate_columns(ACCUMULATE_PARAMETERS, int together, ulong inner,
                          ulong bundles EXPR_PARAMETERS) {
  FOR_ITEMS(item, together) {
    const ulong task = (ulong)BLOCK * together + item;
    if (task >= lines) break;
    const ulong band = task / bundles;
    const ulong outer = parts == 1 ? band : (uint)band / parts;
    const ulong part = band - outer * parts;
    const ulong column = (task - band * bundles) * COLUMNS;
    const int count = (int)min(length - part * share, (ulong)share);
    global state* const kept = states + (outer * inner + column) * parts + part;
    const bool continues = part > 0 && !totals_only;
    ulong at = (outer * length + part * share) * inner + column;
#if FOR_CPU
    const int columns = (int)min(inner - column, (ulong)COLUMNS);
    state own[COLUMNS];
    for (int k = 0; k < columns; ++k) {
      own[k] = continues ? kept[(long)k * parts - 1] : started(EXPR_AT(at + k));
    }
    for (int done = 0; done < count; ++done, at += inner) {
      for (int k = 0; k < columns; ++k) own[k] = taken(own[k], EXPR_AT(at + k), 0);
      if (totals_only) continue;
      for (int k = 0; k < columns; ++k) dst[at + k] = result_of(own[k]);
    }
    for (int k = 0; totals_only && k < columns; ++k) kept[(long)k * parts] = own[k];
#else
    state own = continues ? kept[-1] : started(EXPR_AT(at));
    for (int left = count; left > 0; left -= RUN) {
      EXPR values[RUN];
      UNROLL for (int k = 0; k < RUN; ++k) values[k] = k < left ? EXPR_AT(at + k * inner) : 0;
      UNROLL for (int k = 0; k < RUN; ++k, at += inner) {
        if (k >= left) continue;
        own = taken(own, values[k], 0);
        if (!totals_only) dst[at] = result_of(own);
      }
    }
    if (totals_only) *kept = own;
#endif
  }
}

#endif
