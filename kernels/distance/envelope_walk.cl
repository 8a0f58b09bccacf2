// Gives each pixel its nearest feature, by walking the envelopes of envelope.cl band by band.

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
  int width;  // 0 if src holds the label of each site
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
      const long aside = out->width > 0 ? (long)offset.y * out->width + offset.x : 0;
      write_result(out, pixel, found, cost, in_line + aside);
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
