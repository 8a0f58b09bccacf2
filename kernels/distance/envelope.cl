// The later passes of the search for each pixel's nearest feature: along y, then along z.
//
// A pixel of a line that knows a feature is a site. Over the line, the squared distance to that
// feature is a parabola, and the lowest parabola at each pixel names its nearest feature. Squared
// distances are integers (COST), with the spacing in their weights, so every comparison is exact.
//
// The sites on the lower envelope are kept as a bit each. A line is cut into bands of up to 32
// words of them, and a band's summary has a bit for each word that holds a site; the other words
// mean nothing. Neighbouring items take neighbouring lines. Each step is linear in the length:
//   trace_bands  finds the envelope of each band alone
//   join_bands   drops the sites that other bands hide
//   pass_on or write_results  walks the envelope, band by band

#define NO_SITE (-1)

// The lines of a pass: `lines` of `length` pixels, which lie `step` apart.
#define LINE_PARAMETERS                                                                       \
  global const OFFSET *offsets, global uint *words, global uint *summaries,                   \
      global int *sites_below, ulong lines, int length, ulong step, int band_shift,           \
      long x_weight, long y_weight, long weight

typedef struct {
  global const OFFSET* offsets;
  global uint* words;
  global uint* summaries;
  global int* sites_below;  // the last site before each band
  ulong start;
  ulong step;
  ulong lines;  // also the step through the three tables
  int length;
  int band_shift;
  COST x_weight;
  COST y_weight;
  COST weight;
} pixel_line;

#define OPEN_LINE(name, index)                                                                \
  const ulong name##_start = (index) / step * step * (length - 1) + (index);                  \
  const pixel_line name = {offsets + name##_start, words + (index), summaries + (index),      \
                           sites_below + (index),  name##_start,    step,                     \
                           lines,                  length,          band_shift,               \
                           (COST)x_weight,         (COST)y_weight,  (COST)weight}

#define OFFSET_AT(line, at) (line)->offsets[(uint)(at) * (line)->step]
#define WORD_AT(line, at) (line)->words[((uint)(at) >> 5) * (line)->lines]
#define SUMMARY_AT(line, at) (line)->summaries[((uint)(at) >> (line)->band_shift) * (line)->lines]
#define SITE_BELOW_BAND(line, at) \
  (line)->sites_below[((uint)(at) >> (line)->band_shift) * (line)->lines]
#define BAND_START(line, at) ((at) >> (line)->band_shift << (line)->band_shift)
#define WORD_IN_BAND(line, at) (((at) - BAND_START(line, at)) >> 5)

INLINE COST cost_of(const pixel_line* line, OFFSET offset) {
  return line->x_weight * ((COST)offset.x * offset.x) + line->y_weight * ((COST)offset.y * offset.y);
}

INLINE COST cost_along(const pixel_line* line, int steps) {
  return line->weight * ((COST)steps * steps);
}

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
  const long run = b.at - a.at;
  const long next_run = c.at - b.at;
#if COST_BYTES == 8
  const long high = mul_hi(rise, next_run);
  const long next_high = mul_hi(next_rise, run);
  return high != next_high ? high > next_high
                           : (ulong)rise * (ulong)next_run >= (ulong)next_rise * (ulong)run;
#else
  return rise * next_run >= next_rise * run;
#endif
}

// The last site of `at`'s band that is in `mask` of `at`'s word, or in an earlier word.
INLINE int last_in_band(const pixel_line* line, uint summary, int at, uint mask) {
  const int word = WORD_IN_BAND(line, at);
  const uint bits = (summary >> word & 1) != 0 ? WORD_AT(line, at) & mask : 0;
  if (bits != 0) return (at & ~31) + HIGHEST_BIT(bits);
  summary &= BITS_BELOW(word);
  if (summary == 0) return NO_SITE;
  at = BAND_START(line, at) + 32 * HIGHEST_BIT(summary);
  return at + HIGHEST_BIT(WORD_AT(line, at));
}

// The first site of `at`'s band that is in `mask` of `at`'s word, or in a later word.
INLINE int first_in_band(const pixel_line* line, uint summary, int at, uint mask) {
  const int word = WORD_IN_BAND(line, at);
  uint bits = (summary >> word & 1) != 0 ? WORD_AT(line, at) & mask : 0;
  if (bits == 0) {
    summary &= ~BITS_UP_TO(word);
    if (summary == 0) return NO_SITE;
    at = BAND_START(line, at) + 32 * LOWEST_BIT(summary);
    bits = WORD_AT(line, at);
  }
  return (at & ~31) + LOWEST_BIT(bits);
}

INLINE int last_in_line(const pixel_line* line, int at, uint mask) {
  const int site = last_in_band(line, SUMMARY_AT(line, at), at, mask);
  return site != NO_SITE || BAND_START(line, at) == 0 ? site : SITE_BELOW_BAND(line, at);
}

INLINE int site_up_to(const pixel_line* line, int at) {
  return last_in_line(line, at, BITS_UP_TO(at));
}

INLINE int site_before(const pixel_line* line, int at) {
  return at == NO_SITE ? NO_SITE : last_in_line(line, at, BITS_BELOW(at));
}

INLINE int last_of_band(const pixel_line* line, int first) {
  return min(first + (1 << line->band_shift), line->length) - 1;
}

INLINE void trace_band(const pixel_line* line, int first) {
  const int last = last_of_band(line, first);
  hull_point top = {NO_SITE, 0};
  hull_point second = top;
  uint summary = 0;
  for (int base = first; base <= last; base += 32) {
    uint word = 0;
    int kept = NO_SITE;  // the last site that is left before this word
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
          const uint earlier = word & BITS_BELOW(top.at);
          int at = earlier != 0 ? base + HIGHEST_BIT(earlier) : kept;
          if (top.at < base) at = last_in_band(line, summary, top.at, BITS_BELOW(top.at));
          second = point_at(line, at);
        }
        if (top.at < base) kept = top.at;
        word = (top.at < base ? 0 : word & BITS_UP_TO(top.at)) | 1U << (next.at & 31);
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

// Runs the statement for each of this item's lines and bands, the latter given by `first`.
#define FOR_BANDS(bands, statement)                     \
  FOR_ITEMS(i, BLOCK_LINES) {                           \
    const ulong task = (ulong)BLOCK * BLOCK_LINES + i;  \
    if (task >= lines * (bands)) return;                \
    const int first = (int)(task / lines) << band_shift; \
    OPEN_LINE(line, task % lines);                      \
    statement;                                          \
  }
#define ALL_BANDS (((length - 1) >> band_shift) + 1)

KERNEL trace_bands(LINE_PARAMETERS) { FOR_BANDS(ALL_BANDS, trace_band(&line, first)) }

// Joins a band to the envelope that ends at the site `end`, and returns the new end.
INLINE int join_band(const pixel_line* line, int end, int first) {
  const uint summary = SUMMARY_AT(line, first);
  if (summary == 0) return end;
  if (end != NO_SITE) {
    hull_point left = point_at(line, end);
    hull_point before = point_at(line, site_before(line, end));
    hull_point right = point_at(line, first_in_band(line, summary, first, ~0U));
    hull_point after = point_at(line, first_in_band(line, summary, right.at, ~BITS_UP_TO(right.at)));
    for (;;) {
      if (before.at != NO_SITE && is_hidden(before, left, right)) {
        if (before.at < BAND_START(line, left.at)) SUMMARY_AT(line, left.at) = 0;
        left = before;
        before = point_at(line, site_before(line, left.at));
      } else if (after.at != NO_SITE && is_hidden(left, right, after)) {
        right = after;
        after = point_at(line, first_in_band(line, summary, right.at, ~BITS_UP_TO(right.at)));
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

INLINE COST cost_from(const pixel_line* line, int site, int at) {
  return cost_of(line, OFFSET_AT(line, site)) + cost_along(line, site - at);
}

// The site nearest to `at`. Along the envelope, costs fall until that one and rise after it.
INLINE int search_nearest(const pixel_line* line, int at) {
  int low = 0;
  int high = line->length - 1;
  while (low < high) {
    const int middle = high - (high - low) / 2;
    const int site = site_up_to(line, middle);
    const int before = site_before(line, site);
    if (before == NO_SITE || cost_from(line, site, at) < cost_from(line, before, at)) {
      low = middle;
    } else {
      high = site - 1;
    }
  }
  return site_up_to(line, low);
}

// Where a band's pixels go: into `next`, or after the last pass into the others.
typedef struct {
  global OFFSET* next;
  global DISTANCE* distances;
  global long* positions;
  global const SRC* src;
  global LABEL* labels;
  int width;
  REAL unit;
} pass_outputs;

// One step of Newton's method makes up for the error that OpenCL allows sqrt.
INLINE REAL rounded_root(REAL square) {
  const REAL root = sqrt(square);
  return root == 0 ? 0 : fma(fma(-root, root, square), (REAL)0.5f / root, root);
}

INLINE void write_result(const pass_outputs* out, ulong pixel, bool found, COST cost, long feature) {
#if WRITES_DISTANCES
  const REAL distance = found ? out->unit * rounded_root((REAL)cost) : INFINITY;
  out->distances[pixel] = ROUND_TO(DISTANCE, distance);
#endif
#if WRITES_POSITIONS
  out->positions[pixel] = found ? feature : -1;
#endif
#if WRITES_LABELS
  out->labels[pixel] = found ? out->src[feature] : 0;
#endif
}

// Walks a band backwards. Of two equally near sites, the earlier one wins.
INLINE void fill_band(const pixel_line* line, int first, COST limit, const pass_outputs* out,
                      bool is_last_pass) {
  const int last = last_of_band(line, first);
  int rival = last == line->length - 1 ? site_up_to(line, last) : search_nearest(line, last);
  OFFSET rival_offset = rival == NO_SITE ? (OFFSET)0 : OFFSET_AT(line, rival);
  COST rival_cost = cost_of(line, rival_offset);
  uint earlier = 0;  // the sites before the rival in its word, once they are known
  int site = 0;
  OFFSET offset = 0;
  COST site_cost = rival == NO_SITE ? -1 : rival_cost;
  if (rival != NO_SITE) site = rival;
  for (int at = last; at >= first; --at) {
    COST cost = site_cost + cost_along(line, site - at);
    while (rival != NO_SITE) {
      const COST challenge = rival_cost + cost_along(line, rival - at);
      if (challenge > cost) break;
      site = rival;
      offset = rival_offset;
      site_cost = rival_cost;
      cost = challenge;
      if (earlier != 0) {
        rival = (rival & ~31) + HIGHEST_BIT(earlier);
      } else {
        rival = site_before(line, rival);
        if (rival == NO_SITE) break;
        earlier = WORD_AT(line, rival);
      }
      earlier &= BITS_BELOW(rival);
      rival_offset = OFFSET_AT(line, rival);
      rival_cost = cost_of(line, rival_offset);
    }
    const bool found = site_cost >= 0 && cost <= limit;
    const ulong pixel = line->start + (uint)at * line->step;
    if (is_last_pass) {
      const long in_line = line->start + (uint)site * line->step;
      write_result(out, pixel, found, cost, in_line + (long)offset.y * out->width + offset.x);
    } else {
      out->next[pixel] = found ? (OFFSET)(offset.x, (OFFSET_PART)(site - at)) : NO_FEATURE;
    }
  }
}

// Features whose cost is above `limit` do not count.
KERNEL pass_on(LINE_PARAMETERS, long limit, global OFFSET* next) {
  const pass_outputs out = {next, 0, 0, 0, 0, 0, 0};
  FOR_BANDS(ALL_BANDS, fill_band(&line, first, (COST)limit, &out, false))
}

// A distance is `unit` times the root of the cost.
KERNEL write_results(LINE_PARAMETERS, long limit, global DISTANCE* distances,
                     global long* positions, global const SRC* src, global LABEL* labels, int width,
                     REAL unit) {
  const pass_outputs out = {0, distances, positions, src, labels, width, unit};
  FOR_BANDS(ALL_BANDS, fill_band(&line, first, (COST)limit, &out, true))
}
