// The coefficients of the spline through the pixels of each line and its border, or zeros: a
// convolution with GAIN * POLE^|k| out to REACH, plus the like of a SECOND_POLE if there is one.
// The host defines those, REAL, and the STRETCH of a work-group.

#ifdef POLE

#ifndef SECOND_POLE
#define SECOND_POLE 0
#define SECOND_GAIN 0
#define SECOND_REACH 0
#endif

// Defines `name`, the coefficient at `at` of the line at `pixels`, or those of lines side by side.
#define DEFINE_COEFFICIENT(name, T, space, PIXEL)                                   \
  INLINE T name(space const REAL* pixels, long stride, int extent, int at) {        \
    T sum = 0;                                                                      \
    T second = 0;                                                                   \
    UNROLL for (int k = REACH; k > 0; --k) {                                        \
      const T before = PIXEL(at - k);                                               \
      const T after = PIXEL(at + k);                                                \
      sum = (sum + before + after) * POLE;                                          \
      if (k <= SECOND_REACH) second = (second + before + after) * SECOND_POLE;      \
    }                                                                               \
    const T own = PIXEL(at);                                                        \
    sum = (sum + own) * GAIN;                                                       \
    return SECOND_REACH > 0 ? sum + (second + own) * SECOND_GAIN : sum;             \
  }

#define IS_ZERO(index) (BORDER == BORDER_CONSTANT && (uint)(index) >= (uint)extent)
#define ONE_PIXEL(index) (IS_ZERO(index) ? 0 : pixels[border_index(index, extent) * stride])
DEFINE_COEFFICIENT(coefficient, REAL, global, ONE_PIXEL)

#if FOR_CPU && GROUP == 1
#define LANES 8
typedef JOIN(REAL, LANES) lanes;
#define ACROSS_LINES(index) \
  (IS_ZERO(index) ? (lanes)0 : vload8(0, pixels + border_index(index, extent) * stride))
DEFINE_COEFFICIENT(across_lines, lanes, global, ACROSS_LINES)
#define ALONG_COPY(index) vload8(0, pixels + (index))
DEFINE_COEFFICIENT(along_copy, lanes, private, ALONG_COPY)

// Of neighbours in one row.
INLINE lanes along_row(global const REAL* pixels, int extent, int at) {
  const long stride = 1;
  if (at >= REACH && at <= extent - REACH - LANES) return across_lines(pixels, stride, extent, at);
  REAL copy[LANES + 2 * REACH];
  for (int k = 0; k < LANES + 2 * REACH; ++k) copy[k] = ONE_PIXEL(at - REACH + k);
  return along_copy(copy, stride, extent, REACH);
}
#endif

// The lines have `extent` pixels, `stride` apart, and in dst a `margin` more at each end.
KERNEL spline_coefficients(global const REAL* restrict src, global REAL* restrict dst, long count,
                           long stride, int extent, int margin) {
  const uint length = extent + 2 * margin;
  FOR_ITEMS(item, STRETCH) {
    const long i = (long)BLOCK * STRETCH + item;
    if (i >= count) break;
    const long step = count <= UINT_MAX ? (uint)i / (uint)stride : i / stride;
    const long line = count <= UINT_MAX ? (uint)step / length : step / length;
    const int at = (int)(step - line * length) - margin;
    global const REAL* pixels = src + i + (line * extent - step) * stride;
#ifdef LANES
    const long left = stride == 1 ? (long)extent + margin - at : (step + 1) * stride - i;
    if (left >= LANES && item + LANES <= STRETCH) {
      vstore8(stride == 1 ? along_row(pixels, extent, at) : across_lines(pixels, stride, extent, at),
              0, dst + i);
      item += LANES - 1;
      continue;
    }
#endif
    dst[i] = coefficient(pixels, stride, extent, at);
  }
}

#endif
