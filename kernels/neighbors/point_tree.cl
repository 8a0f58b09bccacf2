// Searches a balanced tree of boxes over points. Node 1 is the root, and node k has the children
// 2k and 2k + 1, which halve its share of the points. A point is three fixed-point coordinates and
// its rank. Their differences are exact, so a box's bounds hold for its points to the last bit.

#pragma OPENCL FP_CONTRACT OFF

#define TREE \
  global const long4 *points, global const long4 *corners, uint count, uint first_leaf, float4 scale

INLINE float squared_length(long4 difference, float4 scale) {
  const float3 step = convert_float3(difference.xyz) * scale.xyz;
  return step.x * step.x + step.y * step.y + step.z * step.z;
}

// To the nearest and to the farthest place in a node's box.
INLINE float squared_gap(long4 point, global const long4* corners, uint node, float4 scale) {
  return squared_length(point - clamp(point, corners[2 * node], corners[2 * node + 1]), scale);
}

INLINE float squared_reach(long4 point, global const long4* corners, uint node, float4 scale) {
  return squared_length(max(point - corners[2 * node], corners[2 * node + 1] - point), scale);
}

// Where a node's points begin and end.
INLINE uint2 share_of(uint node, uint count) {
  const uint level = 31 - clz(node);
  const ulong before = (ulong)(node - (1U << level)) * count;
  return (uint2)((uint)(before >> level), (uint)((before + count) >> level));
}

// A walk needs no stack: x is the node, or 0 at the end, and y has a bit for each level at which
// the sibling is yet to be visited.
INLINE uint2 walk_into(uint2 walk, uint child) { return (uint2)(child, 2 * walk.y + 1); }

INLINE uint2 walk_past(uint2 walk) {
  return walk.y == 0 ? (uint2)0 : (walk >> (uint)LOWEST_BIT(walk.y)) ^ 1U;
}

// The other points at a squared distance from `least` to `most`. Without `keys` this counts, and
// does not open a box that lies wholly in range.
KERNEL list_within_range(RANGE, TREE, float least, float most, global uint* counts,
                         global const uint* offsets, global ulong* keys) {
  FOR_RANGE(own) {
    const long4 point = points[own];
    uint found = 0;
    for (uint2 walk = (uint2)(1, 0); walk.x != 0;) {
      const float gap = squared_gap(point, corners, walk.x, scale);
      const float reach = squared_reach(point, corners, walk.x, scale);
      const uint2 share = share_of(walk.x, count);
      if (gap > most || reach < least) {
        walk = walk_past(walk);
      } else if (!keys && gap >= least && reach <= most) {
        found += share.y - share.x - (own >= share.x && own < share.y);
        walk = walk_past(walk);
      } else if (walk.x < first_leaf) {
        walk = walk_into(walk, 2 * walk.x);
      } else {
        for (uint other = share.x; other < share.y; ++other) {
          const float squared = squared_length(points[other] - point, scale);
          if (other == own || squared < least || squared > most) continue;
          if (keys) keys[offsets[point.w] + found] = points[other].w;
          ++found;
        }
        walk = walk_past(walk);
      }
    }
    if (!keys) counts[point.w] = found;
  }
}

// The least key that a point in the node's box can have. A box bounds the ranks too, so points that
// tie need not all be visited.
INLINE ulong best_key(long4 point, global const long4* corners, uint node, float4 scale,
                      uint flip) {
  const uint score = flip ^ as_uint(flip != 0 ? squared_reach(point, corners, node, scale)
                                              : squared_gap(point, corners, node, scale));
  return upsample(score, (uint)corners[2 * node].w);
}

// The `n` other points of least score, in no order. A score is the bits of the squared distance,
// exclusive-or `flip`; a key is that above the rank, or the rank alone unless `with_scores`.
KERNEL list_best_points(RANGE, TREE, uint n, uint flip, int with_scores, global ulong* keys) {
  FOR_RANGE(own) {
    const long4 point = points[own];
    global ulong* const heap = keys + (point.w - 1) * n;
    for (uint i = 0; i < n; ++i) heap[i] = NO_KEY;
    ulong worst = NO_KEY;
    for (uint2 walk = (uint2)(1, 0); walk.x != 0;) {
      if (best_key(point, corners, walk.x, scale, flip) >= worst) {
        walk = walk_past(walk);
      } else if (walk.x < first_leaf) {
        const uint left = 2 * walk.x;
        walk = walk_into(walk, left + (best_key(point, corners, left + 1, scale, flip) <
                                       best_key(point, corners, left, scale, flip)));
      } else {
        const uint2 share = share_of(walk.x, count);
        for (uint other = share.x; other < share.y; ++other) {
          const uint score = flip ^ as_uint(squared_length(points[other] - point, scale));
          const ulong key = upsample(score, (uint)points[other].w);
          if (other != own && key < worst) worst = replace_greatest(heap, n, key);
        }
        walk = walk_past(walk);
      }
    }
    for (uint i = 0; i < n && !with_scores; ++i) heap[i] &= UINT_MAX;
  }
}
