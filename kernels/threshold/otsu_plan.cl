// Otsu's threshold of each frame, found without the host, in at most two passes over the pixels.
// Follows keys.cl. Nothing in it depends on the order of the pixels or on a device's rounding.
//
// A pixel's place is a whole number below 65536: for most integers its distance from the least,
// and else that distance scaled by a power of two. Where there are few places, each is counted.
// Otherwise 64 of them share a bin, with a count and a sum, so that the variance of a split between
// bins is known, and that of a split within one is bounded. A second pass may then take
//
//   CHOSEN       each value in the 64 bins of the highest bounds, if places are values
//   AROUND_MEAN  bins whose width is 1/64 of their distance from the mean, if the first ones cannot
//                prove 0.1%. The best threshold is midway between the classes' means, and the mean
//                of all lies between those too. So its bin is narrow beside the gap between them,
//                and the variance lost is of the order of the square of that ratio.

#define DONE 0
#define BY_VALUE 1
#define COARSE 2
#define CHOSEN 3
#define AROUND_MEAN 4

#define TABLE_WORDS 4096  // a count for each place, or a count and a sum for each bin
#define BIN_BITS 6
#define BIN_PLACES (1 << BIN_BITS)
#define COARSE_BINS 1024
#define CHOSEN_BINS (TABLE_WORDS / BIN_PLACES)
#define NOT_CHOSEN 255

#if SRC_IS_REAL
#define SCALE SRC
#define IS_COUNTED(pixel) (fabs(pixel) < INFINITY)
#else
#define SCALE float
#define IS_COUNTED(pixel) true
#endif

typedef struct {
  ulong count;
  ulong sum;  // of the places
} pixel_class;

typedef struct {
  ulong stage;
  ulong least;  // this and the next two are keys
  ulong greatest;
  ulong origin;
  int first_exponent;  // of a factor that keeps the differences of reals finite and normal
  int exponent;
  ulong unused;
  pixel_class all;
  pixel_class before_chosen[CHOSEN_BINS];
  uint chosen[CHOSEN_BINS];
  uchar rank_of_bin[COARSE_BINS];
} plan;

// What finds the places of a pass.
typedef struct {
  SRC origin;
  SCALE first_scale;
  SCALE scale;
} ruler;

INLINE ruler ruler_of(global const plan* own) {
  const ruler found = {value_of(own->origin), ldexp((SCALE)1, own->first_exponent),
                       ldexp((SCALE)1, own->exponent)};
  return found;
}

// It never falls as the pixel rises, and is rounded once.
INLINE float distance_of(SRC pixel, ruler by) {
#if SRC_IS_REAL
  return (float)((pixel * by.first_scale - by.origin * by.first_scale) * by.scale);
#else
  const key_type own = key_of(pixel);
  const key_type origin = key_of(by.origin);
  return (own >= origin ? (float)(own - origin) : -(float)(origin - own)) * by.scale;
#endif
}

INLINE uint place_of(SRC pixel, ruler by) {
#if SRC_BYTES <= 2
  return (ushort)(pixel - by.origin);
#else
  const float distance = distance_of(pixel, by);
  return (int)(distance < 65535 ? distance : 65535);
#endif
}

// Below 131072: on either side, the 16 octaves and 12 leading digits of 1 more than the distance.
INLINE uint place_around_mean(SRC pixel, ruler by) {
  const float distance = distance_of(pixel, by);
  const uint steps = min((as_uint(fabs(distance) + 1) - as_uint(1.0f)) >> 11, 65535U);
  return distance > 0 ? 65536 + steps : 65535 - steps;
}

INLINE ulong greatest_in_group(ulong value, local ulong* scratch) {
  SYNC_GROUP();
  scratch[ITEM] = value;
  ROLLED for (int apart = GROUP / 2; apart > 0; apart /= 2) {
    SYNC_GROUP();
    if (ITEM < apart) scratch[ITEM] = value = max(value, scratch[ITEM + apart]);
  }
  SYNC_GROUP();
  return scratch[0];
}

// Runs VISIT(pixel) on the pixels from `begin` up to `end`, evenly over the items.
#define LANES (16 / SRC_BYTES)
#define AT_ONCE (SRC_BYTES == 1 ? 1 : SRC_BYTES == 2 ? 2 : 4)
#define VISIT_STRETCH(src, begin, end, VISIT)                                           \
  {                                                                                     \
    global const SRC* const from = (src) + (begin);                                     \
    const long length = (end) - (begin);                                                \
    const int head = FOR_CPU ? 0 : min((long)(-(begin) % LANES), length);               \
    const int packs = FOR_CPU ? 0 : (length - head) / LANES;                            \
    ROLLED for (int next = ITEM; next < packs; next += AT_ONCE * GROUP) {               \
      PACK_OF(SRC, 16) loaded[AT_ONCE];                                                 \
      UNROLL for (int k = 0; k < AT_ONCE; ++k) {                                        \
        loaded[k].bits = LOAD_PACK(16, from + head, min(next + k * GROUP, packs - 1));  \
      }                                                                                 \
      UNROLL for (int k = 0; k < AT_ONCE; ++k) {                                        \
        if (next + k * GROUP >= packs) continue;                                        \
        UNROLL for (int lane = 0; lane < LANES; ++lane) VISIT(loaded[k].at[lane]);      \
      }                                                                                 \
    }                                                                                   \
    ROLLED_ON_GPU FOR_ITEMS(i, (int)(length - packs * LANES)) {                         \
      VISIT(from[i < head ? i : i + packs * LANES]);                                    \
    }                                                                                   \
  }

// The keys of the least and greatest finite pixel; in the wrong order if there is none.
INLINE ulong2 finite_range(global const SRC* restrict src, ulong begin, ulong end,
                           local ulong* scratch) {
  key_type least = ~(key_type)0;
  key_type greatest = 0;
#define WIDEN(pixel)                                                      \
  {                                                                       \
    const SRC value = (pixel);                                            \
    least = min(least, IS_COUNTED(value) ? key_of(value) : ~(key_type)0); \
    greatest = max(greatest, IS_COUNTED(value) ? key_of(value) : 0);      \
  }
  VISIT_STRETCH(src, begin, end, WIDEN)
  const ulong first = ~greatest_in_group(~(ulong)least, scratch);
  return (ulong2)(first, greatest_in_group(greatest, scratch));
}

// Two values for each of the `parts` of each frame. The keys of no pixels are those of NaN.
KERNEL find_extremes(global const SRC* restrict src, ulong size, ulong share, uint parts,
                     global SRC* restrict extremes) {
  local ulong scratch[GROUP];
  const ulong frame = BLOCK / parts * size;
  const ulong begin = BLOCK % parts * share;
  const ulong2 keys = finite_range(src, frame + begin, frame + min(begin + share, size), scratch);
  if (ITEM == 0) {
    extremes[2 * (size_t)BLOCK] = value_of(keys.x);
    extremes[2 * (size_t)BLOCK + 1] = value_of(keys.y);
  }
}

KERNEL begin_otsu(global const SRC* restrict values, ulong first, ulong size, global plan* plans,
                  global ulong* restrict tables, global SRC* restrict levels, ulong first_frame) {
  local ulong scratch[GROUP];
  FOR_ITEMS(i, TABLE_WORDS) tables[(size_t)BLOCK * TABLE_WORDS + i] = 0;
  first += BLOCK * size;
  const ulong2 keys = finite_range(values, first, first + size, scratch);
  if (ITEM != 0) return;
  global plan* const own = plans + BLOCK;
  own->least = own->origin = keys.x;
  own->greatest = keys.y;
#if SRC_IS_REAL
  const bool is_small = fabs(value_of(keys.x)) < 1 && fabs(value_of(keys.y)) < 1;
  own->first_exponent = is_small ? (SRC_BYTES == 4 ? 60 : 200) : -1;
  const SRC factor = ldexp((SRC)1, own->first_exponent);
  const SRC span = value_of(keys.y) * factor - value_of(keys.x) * factor;
  own->exponent = span > 0 ? 15 - ilogb(span) : 0;
  own->stage = span > 0 ? COARSE : DONE;
#else
  const ulong span = keys.y - keys.x;
  own->first_exponent = 0;
  own->exponent = span < 65536 ? 0 : 15 - ilogb((float)span);
  own->stage = span == 0 ? DONE : span < TABLE_WORDS ? BY_VALUE : COARSE;
#endif
  levels[first_frame + BLOCK] = keys.x <= keys.y ? value_of(keys.y) : 0;
}
