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

// Stepping in bytes saves a GPU a 64-bit shift for each load.
#define ELEMENT(T, table, index, step) \
  (*(global T*)((global const char*)(table) + (uint)(index) * ((step) * sizeof(T))))
#define OFFSET_AT(line, at) ELEMENT(const OFFSET, (line)->offsets, at, (line)->step)
#define WORD_AT(line, at) ELEMENT(uint, (line)->words, (at) >> 5, (line)->lines)
#define SUMMARY_AT(line, at) \
  ELEMENT(uint, (line)->summaries, (at) >> (line)->band_shift, (line)->lines)
#define SITE_BELOW_BAND(line, at) \
  ELEMENT(int, (line)->sites_below, (at) >> (line)->band_shift, (line)->lines)
#define BAND_START(line, at) ((at) >> (line)->band_shift << (line)->band_shift)
#define WORD_IN_BAND(line, at) (((at) - BAND_START(line, at)) >> 5)

INLINE COST square_of(OFFSET_PART steps) {
  return sizeof(steps) == 2 ? (COST)(uint)(steps * steps) : (COST)steps * steps;
}

INLINE COST cost_of(const pixel_line* line, OFFSET offset) {
  return line->x_weight * square_of(offset.x) + line->y_weight * square_of(offset.y);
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

// Runs the statement for each of this item's lines and bands, the latter given by `first`.
#define FOR_BANDS(bands, statement)                      \
  FOR_ITEMS(i, BLOCK_LINES) {                            \
    const ulong task = (ulong)BLOCK * BLOCK_LINES + i;   \
    if (task >= lines * (bands)) return;                 \
    const int first = (int)(task / lines) << band_shift; \
    OPEN_LINE(line, task % lines);                       \
    statement;                                           \
  }
#define ALL_BANDS (((length - 1) >> band_shift) + 1)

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

// The root of a whole number. A step of Newton's method removes the error that OpenCL allows.
INLINE REAL rounded_root(REAL square) {
  const REAL inverse = rsqrt(max(square, (REAL)1));
  const REAL root = square * inverse;
  return fma(fma(-root, root, square), inverse / 2, root);
}

INLINE void write_result(const pass_outputs* out, ulong pixel, bool found, COST cost,
                         long feature) {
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

// A place on the envelope, from which to walk backwards.
typedef struct {
  int site;
  uint earlier;        // the sites before it in its word
  uint earlier_words;  // the words with sites before that one in its band
} envelope_cursor;

INLINE void place_cursor(const pixel_line* line, envelope_cursor* cursor, int site) {
  cursor->site = site;
  if (site == NO_SITE) return;
  cursor->earlier = WORD_AT(line, site) & BITS_BELOW(site);
  cursor->earlier_words = SUMMARY_AT(line, site) & BITS_BELOW(WORD_IN_BAND(line, site));
}

// Returns whether there was another site.
INLINE bool step_back(const pixel_line* line, envelope_cursor* cursor) {
  if (cursor->earlier == 0) {
    const int band_start = BAND_START(line, cursor->site);
    if (cursor->earlier_words == 0) {
      place_cursor(line, cursor, band_start == 0 ? NO_SITE : SITE_BELOW_BAND(line, band_start));
      return cursor->site != NO_SITE;
    }
    const int word = HIGHEST_BIT(cursor->earlier_words);
    cursor->earlier_words ^= 1U << word;
    cursor->site = band_start + 32 * word;
    cursor->earlier = WORD_AT(line, cursor->site);
  }
  const int bit = HIGHEST_BIT(cursor->earlier);
  cursor->earlier ^= 1U << bit;
  cursor->site = (cursor->site & ~31) | bit;
  return true;
}

// Walks a band backwards. Of two equally near sites, the earlier one wins.
INLINE void fill_band(const pixel_line* line, int first, COST limit, const pass_outputs* out,
                      bool is_last_pass) {
  const int last = last_of_band(line, first);
  envelope_cursor rival;
  place_cursor(line, &rival,
               last == line->length - 1 ? site_up_to(line, last) : search_nearest(line, last));
  if (rival.site == NO_SITE) limit = -1;
  OFFSET rival_offset = rival.site == NO_SITE ? (OFFSET)0 : OFFSET_AT(line, rival.site);
  COST rival_cost = cost_of(line, rival_offset);
  // By how much the site is nearer than its rival, and half of what that falls with each pixel.
  COST lead = rival.site == NO_SITE;
  COST half_fall = 0;
  int site = 0;
  OFFSET offset = 0;
  COST site_cost = 0;
  ulong pixel = line->start + (uint)last * line->step;
  for (int at = last; at >= first; --at, pixel -= line->step) {
    lead = lead - half_fall - half_fall;
    while (lead <= 0) {
      site = rival.site;
      offset = rival_offset;
      site_cost = rival_cost;
      if (!step_back(line, &rival)) {
        lead = 1;
        half_fall = 0;
        break;
      }
      rival_offset = OFFSET_AT(line, rival.site);
      rival_cost = cost_of(line, rival_offset);
      half_fall = line->weight * (site - rival.site);
      lead = rival_cost - site_cost + half_fall * ((at - site) + (COST)(at - rival.site));
    }
    const COST cost = site_cost + cost_along(line, site - at);
    const bool found = cost <= limit;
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
