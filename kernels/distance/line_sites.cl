// What the later passes of the search for each pixel's nearest feature share: along y, then z.
//
// A pixel of a line that knows a feature is a site. Over the line, the squared distance to that
// feature is a parabola, and the lowest parabola at each pixel names its nearest feature. Squared
// distances are integers (COST), with the spacing in their weights, so every comparison is exact.
//
// The sites on the lower envelope are kept as a bit each. A line is cut into bands of up to 32
// words of them, and a band's summary has a bit for each word that holds a site; the other words
// mean nothing. Neighbouring items take neighbouring lines. envelope.cl finds the envelope, and
// envelope_walk.cl reads it, both in time linear in the length.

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
