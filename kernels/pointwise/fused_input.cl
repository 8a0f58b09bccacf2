// Reads an expression, one value or one pack at a time. The host prints the macros that are not
// defined here, and documents the interface, in fused_input.hpp.

typedef struct {
  EXPR_MEMBERS
  ulong first;
} expr_pack;

INLINE EXPR expr_at(ulong i EXPR_PARAMETERS) { EXPR_PIXEL_READS EXPR_STEPS }

INLINE expr_pack expr_load(ulong i EXPR_PARAMETERS) {
  expr_pack pack;
  pack.first = i;
  EXPR_LOADS
  return pack;
}

INLINE EXPR expr_lane(const expr_pack* pack, int lane EXPR_PARAMETERS) {
  const ulong i = pack->first + lane;
  EXPR_LANE_READS EXPR_STEPS
}

#define EXPR_AT(i) expr_at((i)EXPR_ARGUMENTS)
#define EXPR_LOAD(i) expr_load((i)EXPR_ARGUMENTS)
#define EXPR_LANE(pack, lane) expr_lane(&(pack), (lane)EXPR_ARGUMENTS)
