#pragma once

#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
void pick_planes(call& user, const term& position);

template <class Array>
const Array& as_plane(const Array& array) {
  static_assert(Array::rank() == 2, "clespan: the positions in a stack are an array of rank 2");
  return array;
}
}  // namespace detail

/// `src(position(y, x), y, x)`. Positions are truncated, and kept within the stack. Throws
/// shape_error unless `position` and `dst` have the shape of a plane.
CLESPAN_OPERATION(z_position_projection, (const Src& src, const readable_or_frames auto& position),
                  (), returns<pixel_of<Src>, 2>, pick_planes, as_stack(src), as_plane(position));

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/projection/impl/height_map.ipp>
#endif
