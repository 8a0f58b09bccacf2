// The peaks of detect_maxima() and detect_minima(). Follows stencil.cl, with a constant border.
// A top is a pixel that equals the extreme of its footprint. Without an equal neighbour it is a
// peak. The other tops go into a mask, whose connected parts, the plateaus, are then numbered.

// The mask and the numbers have a gap after each pixel along the axes that are not compared.
INLINE ulong spaced(int4 at, int4 size, int4 gaps) {
  const ulong4 place = convert_ulong4(at) * convert_ulong4(gaps + 1);
  const ulong4 extents = convert_ulong4(size) * convert_ulong4(gaps + 1);
  return (place.z * extents.y + place.y) * extents.x + place.x;
}

// Runs the statement that follows with each neighbour inside the image as `other`.
#define FOR_OTHERS(in, at, reach, other)                                                       \
  FOR_NEIGHBORS(reach, dz, dy, dx) if (there = beside(in, at, dz, dy, dx),                     \
                                       other = src[there.offset], !there.filled && other == other)

INLINE void raise_word(global uint* word, uint value) {
  if (PEEK(word) < value) atomic_max(word, value);
}

// status[0] becomes 1 if there is a plateau, and 2 if one has an edge and so could be a peak.
// Without `keeps_plateaus` there is no mask.
KERNEL mark_tops(STENCIL_PARAMETERS, global const SRC* restrict extremes, int4 reach, int4 gaps,
                 int keeps_plateaus, global uchar* mask, global uint* status) {
  FOR_CELLS(in, at) {
    const ulong here = offset_of(in, at);
    const SRC centre = src[here];
    const bool is_top = centre == extremes[here];
    bool has_equal = false;
    bool has_edge = false;
    if (is_top) {
      place there;
      SRC other;
      FOR_OTHERS(in, at, reach, other) {
        has_equal |= other == centre;
        has_edge |= other != centre;
      }
    }
    dst[here] = is_top && !has_equal;
    if (keeps_plateaus && has_equal) {
      mask[spaced(at, size, gaps)] = 1;
      raise_word(status, has_edge ? 2 : 1);
    }
  }
}

// What is known of a plateau. It starts as zeros and only rises, so minima are kept inverted.
#define HAS_EDGE 0
#define GOES_ON 1  // to an equal pixel that is no top: it is a shoulder of something higher
#define LOWEST 2   // these have a word for each of x, y and z
#define HIGHEST 5
#define NEAREST 8
#define PLATEAU_WORDS 11
// GOES_ON is 1 if that shows only near the cut of a tile, outside sure_from to sure_to.
#define SURELY 2

KERNEL measure_plateaus(STENCIL_PARAMETERS, global const uint* restrict labels, int4 reach,
                        int4 gaps, int4 sure_from, int4 sure_to, global uint* table) {
  FOR_CELLS(in, at) {
    const uint label = labels[spaced(at, size, gaps)];
    if (label == 0) continue;
    global uint* const plateau = table + (ulong)(label - 1) * PLATEAU_WORDS;
    if (GLANCE(plateau + GOES_ON) == SURELY) continue;
    const SRC centre = src[offset_of(in, at)];
    bool has_edge = false;
    bool goes_on = false;
    place there;
    SRC other;
    FOR_OTHERS(in, at, reach, other) {
      has_edge |= other != centre;
      goes_on |= other == centre && labels[spaced(at + (int4)(dx, dy, dz, 0), size, gaps)] == 0;
    }
    raise_word(plateau + HAS_EDGE, has_edge);
    const bool is_sure = all(at.xyz >= sure_from.xyz) && all(at.xyz <= sure_to.xyz);
    if (goes_on) raise_word(plateau + GOES_ON, is_sure ? SURELY : 1);
    const uint position[3] = {at.x, at.y, at.z};
    for (int axis = 0; axis < 3; ++axis) {
      raise_word(plateau + LOWEST + axis, ~position[axis]);
      raise_word(plateau + HIGHEST + axis, position[axis]);
    }
  }
}

// Chooses the pixel of each plateau that is nearest the middle of its bounds along z, of those the
// nearest along y, and then along x: one launch for each `axis`. That with -1 marks the pixels.
KERNEL center_plateaus(STENCIL_PARAMETERS, global const uint* restrict labels, int4 gaps, int axis,
                       global uint* table) {
  FOR_CELLS(in, at) {
    const uint label = labels[spaced(at, size, gaps)];
    if (label == 0) continue;
    global uint* const plateau = table + (ulong)(label - 1) * PLATEAU_WORDS;
    if (plateau[HAS_EDGE] == 0 || plateau[GOES_ON] != 0) continue;
    const uint position[3] = {at.x, at.y, at.z};
    bool is_nearest = true;
    for (int k = 2; k >= max(axis, 0) && is_nearest; --k) {
      if (~plateau[LOWEST + k] == plateau[HIGHEST + k]) continue;
      const uint middle = (~plateau[LOWEST + k] + plateau[HIGHEST + k]) / 2;
      const uint nearness = ~(2 * abs_diff(position[k], middle) + (position[k] > middle));
      if (k == axis) {
        raise_word(plateau + NEAREST + k, nearness);
      } else {
        is_nearest = nearness == plateau[NEAREST + k];
      }
    }
    if (axis < 0 && is_nearest) dst[offset_of(in, at)] = 1;
  }
}

// What a tile must hold: raises status[1] to status[3] to the lengths of its plateaus along x, y
// and z. One without an edge, or that only seems to go on, may or may not be part of a peak. If it
// spans more than the limit it is taken for background. That is safe, because a tile that meets
// such a span on a peak sets status[4] to the limit, and the work is refused.
KERNEL size_plateaus(STENCIL_PARAMETERS, global const uint* restrict labels, int4 gaps,
                     int4 sure_from, int4 sure_to, global const uint* restrict table,
                     int heeds_doubts, uint usual_limit, uint limit_at_zero, global uint* status) {
  FOR_CELLS(in, at) {
    // Pixels further out are in no core.
    if (any(at.xyz + 1 < sure_from.xyz) || any(at.xyz - 1 > sure_to.xyz)) continue;
    const uint label = labels[spaced(at, size, gaps)];
    if (label == 0) continue;
    global const uint* const plateau = table + (ulong)(label - 1) * PLATEAU_WORDS;
    if (plateau[GOES_ON] == SURELY) continue;
    const uint3 lengths = vload3(0, plateau + HIGHEST) - ~vload3(0, plateau + LOWEST);
    const uint limit = src[offset_of(in, at)] == 0 ? limit_at_zero : usual_limit;
    const bool is_long = max(lengths.x, max(lengths.y, lengths.z)) >= limit;
    const bool is_in_doubt = plateau[HAS_EDGE] == 0 || plateau[GOES_ON] != 0;
    if (is_in_doubt && (is_long || !heeds_doubts)) continue;
    raise_word(status + 1, max(lengths.x, 1U));  // so that the host sees a single pixel too
    raise_word(status + 2, lengths.y);
    raise_word(status + 3, lengths.z);
    if (is_long) raise_word(status + 4, limit);
  }
}
