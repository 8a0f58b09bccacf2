#pragma once

#include <string_view>

#include <clespan/ops/projection/axis.hpp>

namespace clespan {
namespace detail {

/// Picks from the plain stack `src` the plane that `heights` names at each pixel.
void pick_planes(const operation& op, const array_ref& src, const term& heights,
                 const array_ref& dst);

template <class Src, class... Planes>
constexpr void require_stack_and_planes() {
  static_assert(rank_of<Src> == 3 && ((rank_of<Planes> == 2) && ...),
                "clespan: this projection turns a stack of 3 axes into a plane of 2");
}

/// A new plane of the type, width and height of a stack.
template <readable Src>
auto create_plane(std::string_view name, const Src& src) {
  const term values = term_of(src);
  return create_result<pixel_of<Src>, 2>(name, values.anchor(),
                                         projected_extents(values.extents(), 2));
}

}  // namespace detail

/// `src(position(y, x), y, x)`. Positions are truncated, and kept within the stack. Throws
/// shape_error unless `position` and `dst` have the shape of a plane.
template <readable Src, readable Position, writable Dst>
void z_position_projection(const Src& src, const Position& position, Dst&& dst) {
  detail::require_stack_and_planes<Src, Position, Dst>();
  const detail::array_ref& out = detail::ref_of(dst);
  const detail::operation op("z_position_projection", out);
  detail::pick_planes(op, op.input("src", detail::ref_of(src)), detail::term_of(position), out);
}

/// As above, into a new array of the input's type.
template <readable Src, readable Position>
[[nodiscard]] auto z_position_projection(const Src& src, const Position& position) {
  auto dst = detail::create_plane("z_position_projection", src);
  clespan::z_position_projection(src, position, dst);
  return dst;
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/projection/impl/height_map.ipp>
#endif
