// Reduces values of shape (outer, length, inner) along the middle axis, in an order that only the
// shape and the device decide. Each line is cut into `parts` of `share` values, and a `team` of
// items (a power of two) works on each part. A line in one part is finished at once; otherwise
// merge_parts follows, or with KEEPS_PARTS each part is finished for the host to merge.

#define AT_ONCE 4  // loads in flight for each item

// Leaves the state of the whole team with its first member.
INLINE state of_team(state own, local state* all, int member, int team) {
#if GROUP > 1
  for (int step = team / 2; step > 0; step /= 2) {
    if (member >= step && member < 2 * step) all[ITEM] = own;
    SYNC_GROUP();
    if (member < step) own = merged(own, all[ITEM + step]);
  }
#endif
  return own;
}

#define REDUCE_PARAMETERS                                                                  \
  global DST *dst, global state *states, ulong lines, ulong length, ulong share, uint parts, \
      int team, ulong ddof, ulong inner, ulong bundles

#define DELIVER(own, line, part)                                     \
  if (KEEPS_PARTS || parts == 1) {                                   \
    finish(own, length, ddof, dst + ((line)*parts + part) * RESULTS); \
  } else {                                                           \
    states[(line)*parts + part] = own;                               \
  }

#if !ALONG_COLUMNS

// `inner` is 1. Packs are aligned in the whole array, so a part may start and end with stragglers.
KERNEL reduce_rows(REDUCE_PARAMETERS EXPR_PARAMETERS) {
  local state all[GROUP];
  const int member = ITEM & (team - 1);
  const uint part = BLOCK % parts;
  const ulong line = (ulong)(BLOCK / parts) * (GROUP / team) + ITEM / team;
  const ulong origin = min(line, lines - 1) * length;
  const ulong begin = origin + part * share;
  const ulong end = line < lines ? min(begin + share, origin + length) : begin;
  state own = started(EXPR_AT(origin));

#if FOR_CPU
  for (ulong i = begin; i < end; ++i) own = taken(own, EXPR_AT(i), i - origin);
#else
  const ulong packs_begin = min(end, (begin + EXPR_LANES - 1) / EXPR_LANES * EXPR_LANES);
  const ulong packs_end = max(packs_begin, end / EXPR_LANES * EXPR_LANES);
  const int step = team * EXPR_LANES;
  for (ulong i = begin + member; i < packs_begin; i += team) {
    own = taken(own, EXPR_AT(i), i - origin);
  }
  ulong next = packs_begin + member * EXPR_LANES;
  for (; next + (AT_ONCE - 1) * step < packs_end; next += AT_ONCE * step) {
    expr_pack packs[AT_ONCE];
    UNROLL for (int k = 0; k < AT_ONCE; ++k) packs[k] = EXPR_LOAD(next + k * step);
    UNROLL for (int k = 0; k < AT_ONCE; ++k) {
      UNROLL for (int lane = 0; lane < EXPR_LANES; ++lane) {
        own = taken(own, EXPR_LANE(packs[k], lane), next - origin + k * step + lane);
      }
    }
  }
  for (; next < packs_end; next += step) {
    const expr_pack pack = EXPR_LOAD(next);
    UNROLL for (int lane = 0; lane < EXPR_LANES; ++lane) {
      own = taken(own, EXPR_LANE(pack, lane), next - origin + lane);
    }
  }
  for (ulong i = packs_end + member; i < end; i += team) own = taken(own, EXPR_AT(i), i - origin);
#endif

  own = of_team(own, all, member, team);
  if (member == 0 && line < lines) DELIVER(own, line, part)
}

#else

#define BATCH (COLUMNS < 4 ? COLUMNS : 4)

// An item reduces COLUMNS lines at once, and `bundles` items cover the `inner` axis. `lines` counts
// such bundles.
KERNEL reduce_columns(REDUCE_PARAMETERS EXPR_PARAMETERS) {
  const int across = GROUP / team;
  const int member = ITEM / across;
  const uint part = BLOCK % parts;
  const ulong wanted = (ulong)(BLOCK / parts) * across + (ITEM & (across - 1));
  const ulong outer = min(wanted, lines - 1) / bundles;
  const ulong bundle = min(wanted, lines - 1) - outer * bundles;
  const ulong end = wanted < lines ? min((part + 1) * share, length) : 0;
  ulong place = part * share + member;

  // Where rows are not whole packs, an item's columns lie apart, so that a team's loads coalesce.
  const bool adjacent = FOR_CPU || inner % COLUMNS == 0;
  const ulong first = adjacent ? bundle * COLUMNS : bundle;
  const ulong gap = adjacent ? 1 : bundles;
  const ulong origin = outer * length * inner;
#if FOR_CPU
  const int columns = min((ulong)COLUMNS, inner - first);
#define FOR_COLUMNS(k) for (int k = 0; k < columns; ++k)
#define COLUMN(k) (first + (k))
#else
#define FOR_COLUMNS(k) UNROLL for (int k = 0; k < COLUMNS; ++k)
#define COLUMN(k) min(first + (k)*gap, inner - 1)
#endif

  state own[COLUMNS];
  FOR_COLUMNS(k) own[k] = started(EXPR_AT(origin + COLUMN(k)));
#if !FOR_CPU
  for (; adjacent && place + (AT_ONCE - 1) * team < end; place += AT_ONCE * team) {
    expr_pack packs[AT_ONCE];
    UNROLL for (int row = 0; row < AT_ONCE; ++row) {
      packs[row] = EXPR_LOAD(origin + first + (place + row * team) * inner);
    }
    UNROLL for (int row = 0; row < AT_ONCE; ++row) {
      FOR_COLUMNS(k) own[k] = taken(own[k], EXPR_LANE(packs[row], k), place + row * team);
    }
  }
#endif
  for (; place < end; place += team) {
    FOR_COLUMNS(k) own[k] = taken(own[k], EXPR_AT(origin + place * inner + COLUMN(k)), place);
  }

#if GROUP > 1
  // As of_team(), for as many columns at once as local memory holds.
  local state all[BATCH][GROUP / 2];
  for (int step = team / 2; step > 0; step /= 2) {
    UNROLL for (int batch = 0; batch < COLUMNS; batch += BATCH) {
      if (member >= step && member < 2 * step) {
        UNROLL for (int k = 0; k < BATCH; ++k) all[k][ITEM - step * across] = own[batch + k];
      }
      SYNC_GROUP();
      if (member < step) {
        UNROLL for (int k = 0; k < BATCH; ++k) {
          own[batch + k] = merged(own[batch + k], all[k][ITEM]);
        }
      }
      SYNC_GROUP();
    }
  }
#endif
  FOR_COLUMNS(k) {
    if (member == 0 && wanted < lines && first + k * gap < inner) {
      DELIVER(own[k], outer * inner + first + k * gap, part)
    }
  }
}

#endif

#if !KEEPS_PARTS

KERNEL merge_parts(global DST* dst, global const state* states, ulong lines, ulong length,
                   uint parts, int team, ulong ddof) {
  local state all[GROUP];
  const int member = ITEM & (team - 1);
  const ulong line = (ulong)BLOCK * (GROUP / team) + ITEM / team;
  states += min(line, lines - 1) * parts;
  state own = states[member];
  for (uint part = member + team; part < parts; part += team) own = merged(own, states[part]);
  own = of_team(own, all, member, team);
  if (member == 0 && line < lines) finish(own, length, ddof, dst + line * RESULTS);
}

#endif
