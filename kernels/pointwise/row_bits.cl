// Turns 32 pixels of a row of an expression into bits.

// The pixels from `first` on that are 2, and those that are 1. Beyond `length` there are none.
INLINE uint2 row_bits(ulong first, int length, ulong pixels EXPR_PARAMETERS) {
  // Rows start anywhere, so loads begin up to a pack early.
  const int early = first % EXPR_LANES;
  const ulong start = first - early;
  ulong twos = 0;
  ulong ones = 0;
  if (start + 32 + EXPR_LANES <= pixels) {
    UNROLL for (int at = 0; at <= 32; at += EXPR_LANES) {
      if (at == 32 && early == 0) continue;
      const expr_pack pack = EXPR_LOAD(start + at);
      uint2 lanes = 0;
      UNROLL for (int lane = 0; lane < EXPR_LANES; ++lane) {
        const EXPR value = EXPR_LANE(pack, lane);
        lanes.x |= (uint)(value == 2) << lane;
        lanes.y |= (uint)(value == 1) << lane;
      }
      twos |= (ulong)lanes.x << at;
      ones |= (ulong)lanes.y << at;
    }
  } else {
    for (int at = early; at < early + length; ++at) {
      const EXPR value = EXPR_AT(start + at);
      twos |= (ulong)(value == 2) << at;
      ones |= (ulong)(value == 1) << at;
    }
  }
  return (uint2)((uint)(twos >> early), (uint)(ones >> early)) & LOW_BITS(length);
}
