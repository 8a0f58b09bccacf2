// Finds the lower envelope of each line of line_sites.cl:
//   trace_bands  finds the envelope of each band alone
//   join_bands   drops the sites that other bands hide

// A site, with its parabola's value at position 0. The envelope is the convex hull of these points.
typedef struct {
  int at;
  COST height;
} hull_point;

INLINE hull_point point_of(const pixel_line* line, int at, OFFSET offset) {
  const hull_point point = {at, cost_of(line, offset) + cost_along(line, at)};
  return point;
}

INLINE hull_point point_at(const pixel_line* line, int at) {
  const hull_point none = {NO_SITE, 0};
  return at == NO_SITE ? none : point_of(line, at, OFFSET_AT(line, at));
}

// Whether the middle one of three sites is nowhere nearer than both others.
INLINE bool is_hidden(hull_point a, hull_point b, hull_point c) {
  const long rise = b.height - a.height;
  const long next_rise = c.height - b.height;
  const int run = b.at - a.at;
  const int next_run = c.at - b.at;
#if COST_BYTES == 8  // the products have 96 bits
  const ulong low = (ulong)(uint)rise * (uint)next_run;
  const ulong next_low = (ulong)(uint)next_rise * (uint)run;
  const long high = (long)(int)(rise >> 32) * next_run + (long)(low >> 32);
  const long next_high = (long)(int)(next_rise >> 32) * run + (long)(next_low >> 32);
  return high - next_high >= ((uint)low < (uint)next_low);
#else
  return rise * next_run >= next_rise * run;
#endif
}

INLINE void trace_band(const pixel_line* line, int first) {
  const int last = last_of_band(line, first);
  hull_point top = {NO_SITE, 0};
  hull_point second = top;
  uint summary = 0;
  for (int base = first; base <= last; base += 32) {
    uint word = 0;
    int kept = top.at;  // the last site that is left before this word
    for (int batch = base; batch <= min(base + 31, last); batch += LOADS_AT_ONCE) {
      OFFSET loaded[LOADS_AT_ONCE];
      UNROLL for (int k = 0; k < LOADS_AT_ONCE; ++k) {
        loaded[k] = batch + k <= last ? OFFSET_AT(line, batch + k) : NO_FEATURE;
      }
      UNROLL for (int k = 0; k < LOADS_AT_ONCE; ++k) {
        if (loaded[k].x == NO_OFFSET) continue;
        const hull_point next = point_of(line, batch + k, loaded[k]);
        while (second.at != NO_SITE && is_hidden(second, top, next)) {
          top = second;
          int at;
          if (top.at >= base) {
            const uint earlier = word & BITS_BELOW(top.at);
            word &= BITS_UP_TO(top.at);
            at = earlier != 0 ? base + HIGHEST_BIT(earlier) : kept;
          } else {
            word = 0;
            kept = top.at;
            at = last_in_band(line, summary, kept, BITS_BELOW(kept));
          }
          second = point_at(line, at);
        }
        word |= 1U << (next.at & 31);
        second = top;
        top = next;
      }
    }
    if (word == 0) continue;
    if (kept != NO_SITE) {
      WORD_AT(line, kept) &= BITS_UP_TO(kept);
      summary &= BITS_UP_TO(WORD_IN_BAND(line, kept));
    }
    WORD_AT(line, base) = word;
    summary |= 1U << WORD_IN_BAND(line, base);
  }
  SUMMARY_AT(line, first) = summary;
}

KERNEL trace_bands(LINE_PARAMETERS) { FOR_BANDS(ALL_BANDS, trace_band(&line, first)) }

INLINE hull_point point_after(const pixel_line* line, uint summary, int at) {
  return point_at(line, first_in_band(line, summary, at, ~BITS_UP_TO(at)));
}

// Joins a band to the envelope that ends at the site `end`, and returns the new end.
INLINE int join_band(const pixel_line* line, int end, int first) {
  const uint summary = SUMMARY_AT(line, first);
  if (summary == 0) return end;
  if (end != NO_SITE) {
    hull_point left = point_at(line, end);
    hull_point before = point_at(line, site_before(line, end));
    hull_point right = point_at(line, first_in_band(line, summary, first, ~0U));
    hull_point after = point_after(line, summary, right.at);
    for (;;) {
      if (before.at != NO_SITE && is_hidden(before, left, right)) {
        if (before.at < BAND_START(line, left.at)) SUMMARY_AT(line, left.at) = 0;
        left = before;
        before = point_at(line, site_before(line, left.at));
      } else if (after.at != NO_SITE && is_hidden(left, right, after)) {
        right = after;
        after = point_after(line, summary, right.at);
      } else {
        break;
      }
    }
    WORD_AT(line, left.at) &= BITS_UP_TO(left.at);
    SUMMARY_AT(line, left.at) &= BITS_UP_TO(WORD_IN_BAND(line, left.at));
    WORD_AT(line, right.at) &= ~BITS_BELOW(right.at);
    SUMMARY_AT(line, right.at) = summary & ~BITS_BELOW(WORD_IN_BAND(line, right.at));
    end = left.at;
  }
  SITE_BELOW_BAND(line, first) = end;
  return site_up_to(line, last_of_band(line, first));
}

INLINE void join_line(const pixel_line* line) {
  int end = NO_SITE;
  for (int first = 0; first < line->length; first += 1 << line->band_shift) {
    end = join_band(line, end, first);
  }
  // Bands without sites are linked last, when no more sites can drop out.
  end = NO_SITE;
  for (int first = 0; first < line->length; first += 1 << line->band_shift) {
    SITE_BELOW_BAND(line, first) = end;
    if (SUMMARY_AT(line, first) != 0) end = site_up_to(line, last_of_band(line, first));
  }
}

KERNEL join_bands(LINE_PARAMETERS) { FOR_BANDS(1, join_line(&line)) }
