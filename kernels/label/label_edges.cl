// Where a face neighbour differs, or with `inner` where none does: the label if `keeps`, or else 1.
// Follows stencil.cl.
KERNEL mark_label_edges(STENCIL_PARAMETERS, int4 reach, int keeps, int inner) {
  reach.w = 1;  // lets the compiler drop the other neighbours
  FOR_CELLS(in, at) {
    const SRC centre = src[offset_of(in, at)];
    bool differs = false;
    FOR_NEIGHBORS(reach, dz, dy, dx) differs |= pixel_at(in, beside(in, at, dz, dy, dx)) != centre;
    dst[offset_of(in, at)] = differs == inner ? 0 : keeps ? centre : 1;
  }
}
