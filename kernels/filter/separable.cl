// Passes of a separable filter with the weights 0 to `last`, of which number `own` lies on the
// pixel. These are arguments, so one program serves them all; but `last` may be odd only with
// EVEN_TAPS. `fill` is a constant border's value after the passes so far.
// The first pass reads SRC; all passes write REAL. The weights along x come first in their table.
// Follows settle.cl. A program holds the one kernel that the host names, as in WITH_filter_rows.

// With DIFFERENCES the weights sum to 0, and are applied to each pixel minus the output's own. An
// offset then costs no precision.
#if DIFFERENCES
#define RELATIVE(value, centre) ((value) - (centre))
#define DECLARE_CENTRES(T, LOAD, own) \
  T centres[SPAN];                    \
  UNROLL for (int u = 0; u < SPAN; ++u) centres[u] = LOAD((own) + u);
#else
#define RELATIVE(value, centre) (value)
#define DECLARE_CENTRES(T, LOAD, own)
#endif
#define IN_WINDOW(u, j) RELATIVE(window[(u) + (j)], centres[u])

// Adds to sums[u] each weights[k] * LOAD(u + k) in turn, for SPAN neighbouring outputs.
// The inputs slide through registers, so each is loaded once and used up to SPAN times.
#define ADD_SPAN(T, sums, weights, last, LOAD)                                                \
  {                                                                                           \
    T window[2 * SPAN];                                                                       \
    UNROLL for (int j = 0; j < SPAN; ++j) window[j] = LOAD(j);                                \
    int done = 0;                                                                             \
    do {                                                                                      \
      const int left = (last) - done;                                                         \
      UNROLL for (int j = 0; j < SPAN; ++j) {                                                 \
        window[SPAN + j] = (EVEN_TAPS ? j : j & ~1) < left ? LOAD(done + SPAN + j) : (T)0;    \
      }                                                                                       \
      if (done == 0) {                                                                        \
        UNROLL for (int u = 0; u < SPAN; ++u) sums[u] += (weights)[0] * IN_WINDOW(u, 0);      \
      }                                                                                       \
      UNROLL for (int j = 1; j < SPAN; j += 2) {                                              \
        if (j < left) {                                                                       \
          const REAL weight = (weights)[done + j];                                            \
          const REAL next_weight = (weights)[done + j + 1];                                   \
          UNROLL for (int u = 0; u < SPAN; ++u) {                                             \
            sums[u] += weight * IN_WINDOW(u, j);                                              \
            sums[u] += next_weight * IN_WINDOW(u, j + 1);                                     \
          }                                                                                   \
        } else if (EVEN_TAPS && j == left) {                                                  \
          UNROLL for (int u = 0; u < SPAN; ++u) sums[u] += (weights)[last] * IN_WINDOW(u, j); \
        }                                                                                     \
      }                                                                                       \
      UNROLL for (int j = 0; j < SPAN; ++j) window[j] = window[SPAN + j];                     \
      done += SPAN;                                                                           \
    } while (done < (last));                                                                  \
  }

// Adding to -0 changes no number, not even a zero.
#define DECLARE_SUMS(T, sums) \
  T sums[SPAN];               \
  UNROLL for (int u = 0; u < SPAN; ++u) sums[u] = (T)(-0.0f);

#define FILTER_SPAN(T, sums, weights, own, last, LOAD) \
  DECLARE_SUMS(T, sums) DECLARE_CENTRES(T, LOAD, own) ADD_SPAN(T, sums, weights, last, LOAD)

#define REAL16 JOIN(REAL, 16)

// After earlier passes the original is far away in memory, and is read only if the sum is near what
// those made of it. With `always` it is read in any case, which gives the very results of sweep.cl.
INLINE REAL settled_later(REAL sum, REAL before, global const SRC* original, int slack, int always) {
  return always || IS_NEAR(WORD, sum, before, 2 * slack) ? settled(sum, *original, slack) : sum;
}

#if FOR_CPU
INLINE REAL16 settled_later16(REAL16 sums, REAL16 before, global const SRC* originals, int slack) {
  if (!any(IS_NEAR(JOIN(WORD, 16), sums, before, 2 * slack))) return sums;
  const REAL16 pixels = JOIN(convert_, REAL16)(vload16(0, originals));
  return IS_NEAR(JOIN(WORD, 16), sums, before, 2 * slack) &
                 IS_NEAR(JOIN(WORD, 16), sums, pixels, slack)
             ? pixels
             : sums;
}
#endif

#define OR_FILL(T, index, length, value) (IS_FILLED(index, length) ? (T)fill : (T)(value))

#ifdef WITH_filter_rows
// Along x, for any device and radius. A block is a stretch of one row.
KERNEL filter_rows(global const SRC* restrict src, global REAL* restrict dst, int width,
                   global const REAL* restrict weights, int own, int last, REAL fill,
                   int slack) {
  const uint blocks_per_row = (width - 1) / STRETCH + 1;
  const ulong row = (ulong)(BLOCK / blocks_per_row) * width;
  const int begin = BLOCK % blocks_per_row * STRETCH;
  const int end = min(width, begin + STRETCH);
  src += row;
  dst += row;
#define LOAD_PIXEL(i) OR_FILL(REAL, i, width, src[border_index(i, width)])
#if FOR_CPU
  // A converted copy with its border lets every pixel use vector instructions.
  if (last <= STRETCH) {
    REAL line[2 * STRETCH + 32];
    const int first = begin - own;
    const int inside = max(first, 0);
    const int beyond = min(end + last - own, width);
    for (int x = first; x < inside; ++x) line[x - first] = LOAD_PIXEL(x);
    for (int x = inside; x < beyond; ++x) line[x - first] = src[x];
    for (int x = beyond; x < end + last - own + 31; ++x) line[x - first] = LOAD_PIXEL(x);
    for (int i = 0; i < end - begin; i += 32) {
#define IN_LINE(part, k) RELATIVE(vload16(part, line + i + (k)), vload16(part, line + i + own))
      REAL16 left = weights[0] * IN_LINE(0, 0);
      REAL16 right = weights[0] * IN_LINE(1, 0);
      for (int k = 1; k <= last; ++k) {
        left += weights[k] * IN_LINE(0, k);
        right += weights[k] * IN_LINE(1, k);
      }
      vstore16(left, 0, line + i);
      vstore16(right, 1, line + i);
    }
    for (int x = begin; x < end; ++x) dst[x] = settled(line[x - begin], src[x], slack);
    return;
  }
#endif
  for (int x = begin + ITEM; x < end; x += GROUP) {
#define IN_ROW(k) RELATIVE(LOAD_PIXEL(x - own + (k)), (REAL)src[x])
    REAL sum = weights[0] * IN_ROW(0);
    for (int k = 1; k <= last; ++k) sum += weights[k] * IN_ROW(k);
    dst[x] = settled(sum, src[x], slack);
  }
}
#endif

#ifdef WITH_filter_columns
// Along an axis of `length` whose neighbours lie `step` pixels apart. A block is SPAN indices of a
// stretch of columns. Blocks that share inputs are numbered in a row, to meet in the cache.
// Only `spans` spans after the first `skipped` indices are filled. FROM is SRC or REAL.
KERNEL filter_columns(global const FROM* restrict src, global REAL* restrict dst, int length,
                      ulong step, uint stretches, global const REAL* restrict weights,
                      int first_weight, int own, int last, REAL fill,
                      global const SRC* restrict originals, int slack, int always, int skipped,
                      uint spans) {
  const int first = skipped + BLOCK % spans * SPAN;
  const ulong begin = (ulong)(BLOCK / spans % stretches) * STRETCH;
  const ulong origin = (ulong)(BLOCK / spans / stretches) * length * step + begin;
  const int columns = (int)min(step - begin, (ulong)STRETCH);
  weights += first_weight;
#define ALONG(j) (origin + column + (uint)border_index(first - own + (j), length) * step)
  int column = ITEM;
#if FOR_CPU
#define LOAD16(at) JOIN(convert_, REAL16)(vload16(0, src + (at)))
#define LOAD_COLUMNS(j) OR_FILL(REAL16, first - own + (j), length, LOAD16(ALONG(j)))
  for (; column + 16 <= columns; column += 16) {
    FILTER_SPAN(REAL16, sums, weights, own, last, LOAD_COLUMNS)
    UNROLL for (int u = 0; u < SPAN; ++u) {
      const ulong at = origin + column + (first + u) * step;
      if (first + u >= length) continue;
      if (slack > 0) sums[u] = settled_later16(sums[u], LOAD16(at), originals + at, slack);
      vstore16(sums[u], 0, dst + at);
    }
  }
#endif
#define LOAD_COLUMN(j) OR_FILL(REAL, first - own + (j), length, src[ALONG(j)])
  for (; column < columns; column += GROUP) {
    FILTER_SPAN(REAL, sums, weights, own, last, LOAD_COLUMN)
    const ulong start = origin + column + (uint)first * step;
    if (slack > 0) {
      REAL before[SPAN];  // all loads go ahead of the first test, to be in flight together
      UNROLL for (int u = 0; u < SPAN; ++u) before[u] = first + u < length ? src[start + u * step] : 0;
      UNROLL for (int u = 0; u < SPAN; ++u) {
        if (first + u >= length) continue;
        sums[u] = settled_later(sums[u], before[u], originals + start + u * step, slack, always);
      }
    }
    global REAL* out = dst + start;
    UNROLL for (int u = 0; u < SPAN; ++u, out += step) {
      if (first + u < length) *out = sums[u];
    }
  }
}
#endif

#ifdef WITH_filter_row_tiles
// As filter_rows(), for a tile of GROUP spans in TILE_HEIGHT rows. The weights are taken up to
// TILE_WIDTH at a time, so that any radius fits local memory.
#define ACROSS (GROUP / TILE_HEIGHT * SPAN)
KERNEL filter_row_tiles(global const SRC* restrict src, global REAL* restrict dst, int width,
                        ulong rows, global const REAL* restrict weights, int own, int last,
                        REAL fill, int slack) {
  local REAL tile[TILE_HEIGHT][ACROSS + TILE_WIDTH + 1];
  const uint tiles_x = (width - 1) / ACROSS + 1;
  const int x0 = BLOCK % tiles_x * ACROSS;
  const ulong top = (ulong)(BLOCK / tiles_x) * TILE_HEIGHT;
  const int height = min(rows - top, (ulong)TILE_HEIGHT);
  src += top * width;
  dst += top * width;
  local REAL* const span = &tile[ITEM % TILE_HEIGHT][ITEM / TILE_HEIGHT * SPAN];
  DECLARE_SUMS(REAL, totals)
#define LOAD_CENTRE(x) \
  src[(ulong)min(ITEM % TILE_HEIGHT, height - 1) * (uint)width + min(x, width - 1)]
  DECLARE_CENTRES(REAL, LOAD_CENTRE, x0 + ITEM / TILE_HEIGHT * SPAN)
  for (int taken = 0; taken <= last;) {
    const int more = min(last - taken, TILE_WIDTH) & (EVEN_TAPS ? ~0 : ~1);
    FOR_ITEMS(x, ACROSS + more) {
      const int at = x0 + x + taken - own;
      global const SRC* const column = src + border_index(at, width);
      _Pragma("unroll 8") for (int y = 0; y < TILE_HEIGHT; ++y) {
        tile[y][x] = OR_FILL(REAL, at, width, column[(ulong)min(y, height - 1) * (uint)width]);
      }
    }
    SYNC_GROUP();
#define LOAD_OWN(j) span[j]
    ADD_SPAN(REAL, totals, weights + taken, more, LOAD_OWN)
    SYNC_GROUP();
    taken += more + 1;
  }
  UNROLL for (int u = 0; u < SPAN; ++u) span[u] = totals[u];
  SYNC_GROUP();
  FOR_ITEMS(i, ACROSS * height) {
    const int x = x0 + i % ACROSS;
    const ulong at = (ulong)(i / ACROSS) * (uint)width + x;
    if (x < width) dst[at] = settled(tile[i / ACROSS][i % ACROSS], src[at], slack);
  }
}
#endif

#ifdef WITH_filter_plane
// Along y and then x of one tile, with the values between in local memory. Odd pitches keep items
// that run down a column off each other's banks.
KERNEL filter_plane(global const SRC* restrict src, global REAL* restrict dst, int width, int height,
                    global const REAL* restrict weights, int first_weight_y, int own_y,
                    int last_y, int own_x, int last_x, REAL fill, int slack, local REAL* between) {
  local REAL result[TILE_HEIGHT][TILE_WIDTH + 1];
  const uint tiles_x = (width - 1) / TILE_WIDTH + 1;
  const uint tiles_y = (height - 1) / TILE_HEIGHT + 1;
  const int x0 = BLOCK % tiles_x * TILE_WIDTH;
  const int y0 = BLOCK / tiles_x % tiles_y * TILE_HEIGHT;
  const ulong plane = (ulong)(BLOCK / tiles_x / tiles_y) * width * height;
  const int columns = TILE_WIDTH + last_x;
  const int pitch = columns | 1;

#define LOAD_DOWN(j)                                      \
  (outside ? fill                                         \
           : OR_FILL(REAL, top + (j), height,             \
                     column[(ulong)(uint)border_index(top + (j), height) * (uint)width]))
  FOR_ITEMS(task, columns * (TILE_HEIGHT / SPAN)) {
    const int y = task / columns * SPAN;
    const int x = task % columns;
    const int top = y0 + y - own_y;
    const bool outside = IS_FILLED(x0 + x - own_x, width);
    global const SRC* const column = src + plane + border_index(x0 + x - own_x, width);
    FILTER_SPAN(REAL, sums, weights + first_weight_y, own_y, last_y, LOAD_DOWN)
    UNROLL for (int u = 0; u < SPAN; ++u) between[(y + u) * pitch + x] = sums[u];
  }
  SYNC_GROUP();

#define LOAD_ACROSS(j) row[j]
  FOR_ITEMS(task, TILE_HEIGHT * (TILE_WIDTH / SPAN)) {
    const int y = task % TILE_HEIGHT;
    const int x = task / TILE_HEIGHT * SPAN;
    local const REAL* const row = between + y * pitch + x;
    FILTER_SPAN(REAL, sums, weights, own_x, last_x, LOAD_ACROSS)
    UNROLL for (int u = 0; u < SPAN; ++u) result[y][x + u] = sums[u];
  }
  SYNC_GROUP();

  FOR_ITEMS(task, TILE_WIDTH * (TILE_HEIGHT / SPAN)) {
    const int y = task / TILE_WIDTH * SPAN;
    const int x = task % TILE_WIDTH;
    const int rows = x0 + x < width ? height - y0 - y : 0;
    const ulong start = plane + (ulong)(y0 + y) * width + x0 + x;
    const int settling_rows = slack > 0 ? rows : 0;
    SRC originals[SPAN];
    global const SRC* from = src + start;
    UNROLL for (int u = 0; u < SPAN; ++u, from += width) originals[u] = u < settling_rows ? *from : 0;
    global REAL* out = dst + start;
    UNROLL for (int u = 0; u < SPAN; ++u, out += width) {
      if (u < rows) *out = settled(result[y + u][x], originals[u], slack);
    }
  }
}
#endif
