// From the correlation of two images to their shift. The host defines SLOTS_EACH, for an item.

// Value i of the grid belongs to slot i % slots. Each slot gets its highest value, and i / slots.
KERNEL fold_correlation(global const float* grid, long count, int4 size, global float2* best,
                        int slots) {
  const int first = (BLOCK * GROUP + ITEM) * SLOTS_EACH;
  if (first >= slots) return;
  const int own = min(SLOTS_EACH, slots - first);
  float2 found[SLOTS_EACH];
  for (int k = 0; k < SLOTS_EACH; ++k) found[k] = (float2)(-INFINITY, 0);
  const int advance = slots % size.w;
  int column = first % size.w;
  float turn = 0;
  for (long i = first; i < count; i += slots, ++turn) {
    for (int k = 0, x = column; k < SLOTS_EACH; ++k, x = x + 1 < size.w ? x + 1 : 0) {
      const float value = grid[min(i + k, count - 1)];
      if (x < size.x && i + k < count && value > found[k].x) found[k] = (float2)(value, turn);
    }
    column += column < size.w - advance ? advance : advance - size.w;
  }
  for (int k = 0; k < SLOTS_EACH; ++k) {
    if (k < own) best[first + k] = found[k];
  }
}

// Pixels of the reference, and the step from each to its partner in the moving image.
typedef struct {
  int4 first;
  int4 count;
  int4 stride;
  int4 offset;
} overlap;

// Each of `parts` groups takes its share of the rows.
#define FOR_OVERLAP_ROWS(row, box, part, parts)                                              \
  for (long rows = (long)box.count.y * box.count.z, row = rows * (part) / (parts),           \
            end = rows * ((part) + 1) / (parts);                                             \
       row < end; ++row)

INLINE int4 row_start(overlap box, long row) {
  return box.first + box.stride * (int4)(0, (int)(row % box.count.y), (int)(row / box.count.y), 0);
}

INLINE void store_group_sum(float4 own, local float4* sums, global float4* out) {
  sums[ITEM] = own;
  for (int apart = GROUP / 2; apart > 0; apart /= 2) {
    SYNC_GROUP();
    if (ITEM < apart) sums[ITEM] += sums[ITEM + apart];
  }
  if (ITEM == 0) *out = sums[0];
  SYNC_GROUP();
}

INLINE float4 rise_at(global const float* image, int4 size, int4 at) {
  const long plane = (long)size.x * size.y;
  global const float* const p = image + at.z * plane + (long)at.y * size.x + at.x;
  return (float4)(p[at.x < size.x - 1] - p[-(at.x > 0)],
                  p[at.y < size.y - 1 ? size.x : 0] - p[at.y > 0 ? -size.x : 0],
                  size.z > 1 ? p[at.z < size.z - 1 ? plane : 0] - p[at.z > 0 ? -plane : 0] : 0, 0);
}

// For each part of each overlap, with the gradients g and h of the two images: the sums of g, of h,
// and of (g g, h h, g h, 1).
KERNEL sum_overlap_gradients(global const float* reference, global const float* moving, int4 size,
                             global const int4* boxes, int parts, global float4* out) {
  local float4 shared_sums[GROUP];
  boxes += BLOCK / parts * 4;
  const overlap box = {boxes[0], boxes[1], boxes[2], boxes[3]};
  float4 totals[3] = {(float4)(0), (float4)(0), (float4)(0)};
  FOR_OVERLAP_ROWS(row, box, BLOCK % parts, parts) {
    const int4 start = row_start(box, row);
    float4 sums[3] = {(float4)(0), (float4)(0), (float4)(0)};
    FOR_ITEMS(x, box.count.x) {
      const int4 at = start + (int4)(x * box.stride.x, 0, 0, 0);
      const float4 g = rise_at(reference, size, at);
      const float4 h = rise_at(moving, size, at + box.offset);
      const float both = dot(g, h);
      if (isnan(both)) continue;
      sums[0] += g, sums[1] += h, sums[2] += (float4)(dot(g, g), dot(h, h), both, 1);
    }
    UNROLL for (int k = 0; k < 3; ++k) totals[k] += sums[k];
  }
  UNROLL for (int k = 0; k < 3; ++k) store_group_sum(totals[k], shared_sums, out + 3 * BLOCK + k);
}

// The weights of the cubic B-spline for the pixels from -1 to 2, and those of its slope.
INLINE float8 spline_weights(float t) {
  const float s = 1 - t;
  return (float8)((float4)(s * s * s, 4 - 3 * t * t * (1 + s), 4 - 3 * s * s * (1 + t), t * t * t) / 6,
                  (float4)(-s * s, t * (3 * t - 4), s * (4 - 3 * s), t * t) / 2);
}

// The gradient and the value of the smooth function whose spline coefficients are the pixels.
INLINE float4 spline_at(global const float* image, int4 size, int4 at, float8 x, float8 y, float8 z) {
  const int4 around = (int4)(-1, 0, 1, 2);
  const int4 columns = clamp(at.x + around, (int4)(0), (int4)(size.x - 1));
  float4 total = 0;
  for (int dz = 0; dz < (size.z > 1 ? 4 : 1); ++dz, z = z.s12305674) {
    const long plane = (long)clamp(at.z + dz - 1, 0, size.z - 1) * size.y;
    float4 values = 0, slopes = 0;  // of each column
    UNROLL for (int dy = 0; dy < 4; ++dy, y = y.s12305674) {
      global const float* const p = image + (plane + clamp(at.y + dy - 1, 0, size.y - 1)) * size.x;
      const float4 row = (float4)(p[columns.x], p[columns.y], p[columns.z], p[columns.w]);
      values += y.s0 * row, slopes += y.s4 * row;
    }
    const float value = dot(values, x.lo);
    const float4 own = (float4)(dot(values, x.hi), dot(slopes, x.lo), value, value);
    total += own * (size.z > 1 ? z.s0040 : (float4)(1, 1, 0, 1));
  }
  return total;
}

// With u and v the gradient and value of each image, the moving one at `fraction` past the offset:
// the sums of u[j] v for each j, of u.w u, of u, of v, and of (v.w v.w, 1).
KERNEL sum_overlap_products(global const float* reference, global const float* moving, int4 size,
                            global const int4* boxes, int parts, global float4* out,
                            float4 fraction) {
  local float4 shared_sums[GROUP];
  const overlap box = {boxes[0], boxes[1], boxes[2], boxes[3]};
  const float8 whole = spline_weights(0);
  const float8 along_x = spline_weights(fraction.x);
  const float8 along_y = spline_weights(fraction.y);
  const float8 along_z = spline_weights(fraction.z);
  float4 totals[8];
  UNROLL for (int k = 0; k < 8; ++k) totals[k] = 0;
  FOR_OVERLAP_ROWS(row, box, BLOCK, parts) {
    const int4 start = row_start(box, row);
    float4 sums[8];
    UNROLL for (int k = 0; k < 8; ++k) sums[k] = 0;
    FOR_ITEMS(x, box.count.x) {
      const int4 at = start + (int4)(x * box.stride.x, 0, 0, 0);
      const float4 u = spline_at(reference, size, at, whole, whole, whole);
      const float4 v = spline_at(moving, size, at + box.offset, along_x, along_y, along_z);
      if (isnan(u.w + v.w)) continue;
      sums[0] += u.x * v, sums[1] += u.y * v, sums[2] += u.z * v, sums[3] += u.w * v;
      sums[4] += u.w * u, sums[5] += u, sums[6] += v, sums[7] += (float4)(v.w * v.w, 1, 0, 0);
    }
    UNROLL for (int k = 0; k < 8; ++k) totals[k] += sums[k];
  }
  UNROLL for (int k = 0; k < 8; ++k) store_group_sum(totals[k], shared_sums, out + 8 * BLOCK + k);
}
