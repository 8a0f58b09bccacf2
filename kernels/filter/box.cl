// The minimum, maximum or mean of `window` pixels along one axis, `before` of them ahead of the
// output's own, at a cost that does not depend on their number (van Herk; Gil and Werman). The axis
// is cut into segments as long as the window, so any window is the tail of one segment and the head
// of the next. Nothing is ever subtracted, so a mean does not drift and NaN stays local.

#if IS_MEAN
#define COMBINE(a, b) ((a) + (b))
#define FINISH(value) ((value) / divisor)
#else
#if PIXEL_IS_REAL
#define COMBINE(a, b) (IS_MAXIMUM ? fmax(a, b) : fmin(a, b))
#else
#define COMBINE(a, b) (IS_MAXIMUM ? max(a, b) : min(a, b))
#endif
#define FINISH(value) (value)
#endif

// Pixels of `lanes` neighbouring lines, where `lanes` is the constant 1 or LANES.
#if LANES > 1
typedef JOIN(PIXEL, LANES) pack;
#define LOAD(from, at) (lanes > 1 ? ((global const pack*)(from))[at] : (pack)((from)[at]))
#define STORE(to, at, value) \
  (lanes > 1 ? (void)(((global pack*)(to))[at] = (value)) : (void)((to)[at] = (value).s0))
#else
typedef PIXEL pack;
#define LOAD(from, at) (from)[at]
#define STORE(to, at, value) ((to)[at] = (value))
#endif

#define LINES_PARAMETERS                                                                \
  global const PIXEL *restrict src, global PIXEL *restrict dst, int length, ulong step, \
      ulong lines, int before, int window, PIXEL neutral, PIXEL fill, PIXEL divisor
#define LINES_ARGUMENTS src, dst, length, step, lines, before, window, neutral, fill, divisor

// Along an axis whose neighbours lie `step` packs apart. An item takes one segment of LINES lines,
// and leaves the tails in dst until it has the heads. `neutral` changes nothing when combined.
INLINE void filter_lines(const int lanes, LINES_PARAMETERS) {
  const uint segments = (length - 1) / window + 1;
  const int first = BLOCK % segments * window;
  const int count = min(window, length - first);
  const ulong stacks_on = step > GROUP ? 0 : GROUP / (uint)step;
  const ulong columns_on = GROUP - stacks_on * step;

  ulong line = (ulong)(BLOCK / segments) * (ROUNDS * LINES * GROUP) + ITEM;
  ulong stack = line / step;
  ulong column = line - stack * step;
#define FOR_LINES(k) UNROLL for (int k = 0; k < LINES; ++k)
  for (int round = 0; round < ROUNDS && line < lines; ++round) {
    ulong origin[LINES];
    bool exists[LINES];
    pack running[LINES];
    FOR_LINES(k) {
      exists[k] = line < lines;
      origin[k] = exists[k] ? stack * length * step + column : 0;
      running[k] = (pack)neutral;
      line += GROUP;
      column += columns_on;
      stack += stacks_on + (column >= step);
      column -= column >= step ? step : 0;
    }

#define TAKE(index)                                                                          \
  {                                                                                          \
    global const PIXEL* const from = src + (uint)border_index(index, length) * step * lanes; \
    FOR_LINES(k) {                                                                           \
      const pack loaded = LOAD(from, origin[k]);                                             \
      const pack value = IS_FILLED(index, length) ? (pack)fill : loaded;                     \
      running[k] = COMBINE(running[k], value);                                               \
    }                                                                                        \
  }
#if !FOR_CPU
#pragma unroll 4
#endif
    for (int i = window - 1; i >= 0; --i) {
      TAKE(first + i - before)
      global PIXEL* const to = dst + (uint)(first + i) * step * lanes;
      FOR_LINES(k) {
        const pack tail = i == 0 ? FINISH(running[k]) : running[k];
        if (i < count && exists[k]) STORE(to, origin[k], tail);
      }
    }
    FOR_LINES(k) running[k] = (pack)neutral;
    for (int i = 1; i < count; ++i) {
      global PIXEL* const to = dst + (uint)(first + i) * step * lanes;
      pack tail[LINES];
      FOR_LINES(k) tail[k] = exists[k] ? LOAD(to, origin[k]) : (pack)neutral;
      TAKE(first + i + window - 1 - before)
      FOR_LINES(k) {
        if (exists[k]) STORE(to, origin[k], FINISH(COMBINE(tail[k], running[k])));
      }
    }
  }
}

KERNEL box_lines(LINES_PARAMETERS) { filter_lines(1, LINES_ARGUMENTS); }
#if LANES > 1
KERNEL box_packed_lines(LINES_PARAMETERS) { filter_lines(LANES, LINES_ARGUMENTS); }
#endif

#if TILE > 0
// Along x, in local memory. A tile is `tile_rows` stretches of `stretch` pixels, each with its
// border, one after another.
KERNEL box_rows(global const PIXEL* restrict src, global PIXEL* restrict dst, int width, ulong rows,
                int stretch, int tile_rows, int before, int window, PIXEL neutral, PIXEL fill,
                PIXEL divisor) {
  local PIXEL heads[TILE + 1];
  local PIXEL tails[TILE];
  const int pitch = stretch + window - 1;
  const uint per_pitch = UINT_MAX / pitch + 1;  // to divide by multiplying
  const uint stretches = (width - 1) / stretch + 1;
  const int x0 = BLOCK % stretches * stretch;
  const ulong first_row = (ulong)(BLOCK / stretches) * tile_rows;
  const int used = (int)min(rows - first_row, (ulong)tile_rows) * pitch;
  src += first_row * width;
  dst += first_row * width;

  UNROLL_ON_GPU for (int k = 0; k < TILE / GROUP; ++k) {
    const int i = min(k * GROUP + ITEM, used - 1);
    const int row = mul_hi((uint)i, per_pitch);
    const int x = x0 + i - row * pitch - before;
    const PIXEL value = src[row * width + border_index(x, width)];
    heads[k * GROUP + ITEM] = IS_FILLED(x, width) ? fill : value;
  }
  SYNC_GROUP();

  for (int first = ITEM * window; first <= used; first += GROUP * window) {
    const int end = min(first + window, used);
    PIXEL running = neutral;
    for (int i = end - 1; i >= first; --i) tails[i] = running = COMBINE(running, heads[i]);
    running = neutral;
    for (int i = first; i < end; ++i) {
      const PIXEL value = heads[i];
      heads[i] = running;
      running = COMBINE(running, value);
    }
    if (end < first + window) heads[end] = running;
  }
  SYNC_GROUP();

  FOR_ITEMS(i, used) {
    const int row = mul_hi((uint)i, per_pitch);
    const int x = i - row * pitch;
    if (x < stretch && x0 + x < width) {
      dst[row * width + x0 + x] = FINISH(COMBINE(tails[i], heads[i + window]));
    }
  }
}
#endif
