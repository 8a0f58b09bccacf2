#pragma once

#include <string_view>

#include <clespan/ops/projection/axis.hpp>

namespace clespan {
namespace detail {

/// Picks from the plain stack `src` the plane that `heights` names at each pixel.
CLESPAN_HOST_CONTROL inline void pick_planes(const operation& op, const array_ref& src,
                                             const term& heights, const array_ref& dst) {
  const dims plane = projected_extents(src.extents, 2);
  require_shape(op.name(), "position", heights.extents(), plane);
  require_shape(op.name(), "dst", dst.extents, plane);
  if (dst.size() == 0) return;
  require_pixels(op, src.extents);
  const term z = convert(heights, pixel_type::int64, rounding::toward_zero);
  store(op,
        formula(src.type, "a[clamp(b, 0L, c) * d + e]",
                {table_term(src), z, constant_term(pixel_type::int64, src.extents[0] - 1),
                 constant_term(pixel_type::int64, dst.size()), index_term()}),
        dst);
}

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
