// Follows stencil.cl. The cells are the pixels of the result.

KERNEL pad_for_runs(STENCIL_PARAMETERS, int4 margin) {
  FOR_CELLS(in, at) {
    const ulong row = (ulong)(uint)at.z * (uint)cells.y + (uint)at.y;
    dst[row * (uint)cells.x + (uint)at.x] =
        work_at(in, beside(in, at, -margin.z, -margin.y, -margin.x));
  }
}
