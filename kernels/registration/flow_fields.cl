// Images and flows on the levels of a pyramid. The host defines AXES, which is 2 or 3, and STRETCH.
// A vector field is one image for each axis, z first. Pixels that are missing are NaN.

// A group takes STRETCH pixels of one row, or size.w shorter rows.
#if FOR_CPU
#define FOR_BLOCK(at, first, count)                                    \
  for (int4 at = first; at.y < first.y + count.y; ++at.y)              \
    for (at.x = first.x; at.x < first.x + count.x; ++at.x)
#else
#define FOR_BLOCK(at, first, count)                                                     \
  for (int4 at = first + (int4)(ITEM % count.x, ITEM / count.x, 0, ITEM);               \
       at.w < count.x * count.y;                                                        \
       at = first + (int4)((at.w + GROUP) % count.x, (at.w + GROUP) / count.x, 0, at.w + GROUP))
#endif
#define FOR_PIXELS(at, size)                                                                    \
  const uint stretches = (size.x - 1) / STRETCH + 1, bands = (size.y - 1) / size.w + 1;         \
  const int4 first = (int4)(BLOCK % stretches * STRETCH, BLOCK / stretches % bands * size.w,    \
                            BLOCK / stretches / bands, 0);                                      \
  const int2 count = min((int2)(STRETCH, size.w), size.xy - first.xy);                          \
  FOR_BLOCK(at, first, count)

INLINE long plane_of(int4 size) { return (long)size.x * size.y; }
INLINE long pixels_of(int4 size) { return plane_of(size) * size.z; }
INLINE long index_of(int4 at, int4 size) { return ((long)at.z * size.y + at.y) * size.x + at.x; }
INLINE float4 point_of(int4 at) { return (float4)(at.x, at.y, at.z, 0); }
INLINE float dot_of(float4 a, float4 b) { return a.x * b.x + a.y * b.y + (AXES == 3 ? a.z * b.z : 0); }

INLINE float4 load_vector(global const float* field, int4 size) {
  const long n = pixels_of(size);
  return (float4)(field[(AXES - 1) * n], field[(AXES - 2) * n], AXES == 3 ? field[0] : 0, 0);
}

INLINE void store_vector(float4 v, global float* field, int4 size) {
  const long n = pixels_of(size);
  if (AXES == 3) field[0] = v.z;
  field[(AXES - 2) * n] = v.y;
  field[(AXES - 1) * n] = v.x;
}

// No flow leads further than the image is long, and none is NaN.
INLINE float4 bounded(float4 flow, int4 size) {
  const float4 most = point_of(size - 1);
  return fmin(fmax(flow, -most), most);
}

INLINE float between(float a, float b, float share) { return a + (b - a) * share; }

// Linear between the pixels around at + by, which is moved into the image.
INLINE float sample_at(global const float* image, int4 size, int4 at, float4 by) {
  const int4 last = size - 1;
  by = fmin(fmax(by, -point_of(at)), point_of(last - at));
  const float4 whole = floor(by);
  const float4 t = by - whole;
  const int4 low = clamp(at + convert_int4(whole), (int4)(0), last);
  const int right = low.x < last.x;
  const int down = low.y < last.y ? size.x : 0;
  global const float* p = image + index_of(low, size);
  const float front =
      between(between(p[0], p[right], t.x), between(p[down], (p + down)[right], t.x), t.y);
  if (AXES == 2) return front;
  if (low.z < last.z) p += plane_of(size);
  const float back =
      between(between(p[0], p[right], t.x), between(p[down], (p + down)[right], t.x), t.y);
  return between(front, back, t.z);
}

// The moving image where the flow leads, or NaN if that is outside.
INLINE float warped_at(global const float* moving, int4 size, int4 at, float4 flow) {
  const float4 beyond = fmax(-point_of(at) - flow, flow - point_of(size - 1 - at));
  const bool is_inside = fmax(fmax(beyond.x, beyond.y), beyond.z) <= 0.05f;
  return is_inside ? sample_at(moving, size, at, flow) : NAN;
}

INLINE float slope_at(global const float* pixel, int index, int length, long stride) {
  const bool has_before = index > 0, has_after = index < length - 1;
  const float rise = pixel[has_after ? stride : 0] - pixel[has_before ? -stride : 0];
  return has_before && has_after ? rise / 2 : rise;
}

// Central differences, and one-sided ones at the edge; 0 next to a missing pixel.
INLINE float4 gradient_at(global const float* pixel, int4 size, int4 at) {
  const float4 g = (float4)(slope_at(pixel, at.x, size.x, 1), slope_at(pixel, at.y, size.y, size.x),
                            AXES == 3 ? slope_at(pixel, at.z, size.z, plane_of(size)) : 0, 0);
  return isfinite(g.x + g.y + g.z) ? g : (float4)(0);
}

constant float halving_weights[6] = {1, 5, 10, 10, 5, 1};

// Pixel i of an axis that is halved lies at 2 i + 1 / 2 of the finer one.
KERNEL halve_flow_images(int4 size, global const float* reference, global const float* moving,
                         int4 fine, global float* half_reference, global float* half_moving) {
  const int4 is_halved = size != fine;
  const int4 taps = select((int4)(1), (int4)(6), is_halved);
  FOR_PIXELS(at, size) {
    const int4 corner = select(at, 2 * at - 2, is_halved);
    float2 sums = 0, weights = 0;
    for (int z = 0; z < taps.z; ++z) {
      for (int y = 0; y < taps.y; ++y) {
        const long row = index_of(clamp(corner + (int4)(0, y, z, 0), (int4)(0), fine - 1) *
                                      (int4)(0, 1, 1, 0), fine);
        for (int x = 0; x < taps.x; ++x) {
          const long i = row + clamp(corner.x + x, 0, fine.x - 1);
          const float2 pair = (float2)(reference[i], moving[i]);
          const float2 weight = halving_weights[z] * halving_weights[y] * halving_weights[x];
          sums += select((float2)(0), weight * pair, pair == pair);
          weights += select((float2)(0), weight, pair == pair);
        }
      }
    }
    half_reference[index_of(at, size)] = sums.x / weights.x;
    half_moving[index_of(at, size)] = sums.y / weights.y;
  }
}

KERNEL enlarge_flow(int4 size, global const float* coarse_flow, int4 coarse, global float* flow) {
  const int4 is_halved = size != coarse;
  const long n = pixels_of(coarse);
  FOR_PIXELS(at, size) {
    const int4 from = select(at, at >> 1, is_halved);
    const float4 by = select((float4)(0), point_of(at & 1) / 2 - 0.25f, is_halved);
    const float4 v = (float4)(sample_at(coarse_flow + (AXES - 1) * n, coarse, from, by),
                              sample_at(coarse_flow + (AXES - 2) * n, coarse, from, by),
                              AXES == 3 ? sample_at(coarse_flow, coarse, from, by) : 0, 0);
    store_vector(select(v, 2 * v, is_halved), flow + index_of(at, size), size);
  }
}
