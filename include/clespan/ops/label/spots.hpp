#pragma once

#include <cstddef>
#include <cstdint>

#include <clespan/engines/scatter.hpp>
#include <clespan/expr/expression.hpp>
#include <clespan/expr/store.hpp>
#include <clespan/launch/sized_output.hpp>

namespace clespan {
namespace detail {

void number_spots(const operation& op, const term& src, const array_ref& dst);

array_ref list_first_pixels(const operation& op, const array_ref& labels,
                            const sized_output& output);

array_ref list_spots(const term& src, const sized_output& output);

/// Paints into `dst`, or if that is null into a new array that reaches to the largest coordinates.
array_ref paint_spots(const array_ref& points, std::size_t rank, const array_ref* dst);

}  // namespace detail

/// Gives each non-zero pixel a label of its own, from 1 on with x fastest. Throws shape_error if
/// the shapes differ, and argument_error if `dst`'s type cannot hold their number.
template <readable Src, writable Dst>
void label_spots(const Src& src, Dst&& dst) {
  detail::require_spatial<Src>();
  detail::require_same_rank<Src, Dst>();
  const detail::array_ref& out = detail::ref_of(dst);
  detail::number_spots(detail::operation("label_spots", out), detail::term_of(src), out);
}
/// As above, into new uint32 labels.
template <readable Src>
[[nodiscard]] auto label_spots(const Src& src) {
  auto dst = detail::create_result<std::uint32_t>("label_spots", src);
  clespan::label_spots(src, dst);
  return dst;
}

/// The positions of the n non-zero pixels with x fastest, one in each row in the order of the
/// shape, into `dst` or a new (n, Rank) array of uint32. Throws shape_error.
template <readable Src, writable... Dst>
[[nodiscard]] auto spots_to_pointlist(const Src& src, Dst&&... dst) {
  detail::require_spatial<Src>();
  return detail::with_sized_output<std::uint32_t, 2>(
      [&](const detail::sized_output& output) {
        return detail::list_spots(detail::term_of(src), output);
      },
      dst...);
}

/// Row id - 1 is the position of the label's first pixel, or 0 if the id does not occur, in `dst`
/// or a new (highest id, Rank) array of uint32. Throws as flag_existing_labels() does.
template <readable Labels, writable... Dst>
[[nodiscard]] auto labelled_spots_to_pointlist(const Labels& labels, Dst&&... dst) {
  detail::require_labels<Labels>();
  return detail::with_sized_output<std::uint32_t, 2>(
      [&](const detail::sized_output& output) {
        const detail::array_ref& in = detail::ref_of(labels);
        return detail::list_first_pixels({"labelled_spots_to_pointlist", output.anchor(in)}, in,
                                         output);
      },
      dst...);
}

/// Sets `dst` to 0, but for i + 1 at the position in row i, which is truncated. Points outside are
/// skipped, and of several on one pixel the last wins. Throws shape_error unless `points` is
/// (n, Rank), and argument_error if `dst`'s type cannot hold n.
template <readable Points, writable Dst>
void pointlist_to_labelled_spots(const Points& points, Dst&& dst) {
  static_assert(Points::rank() == 2, "clespan: a point list has one row for each point");
  detail::require_spatial<Dst>();
  detail::paint_spots(detail::ref_of(points), detail::rank_of<Dst>, &detail::ref_of(dst));
}
/// As above, into new uint32 labels that reach to the largest coordinates.
template <std::size_t Rank, readable Points>
[[nodiscard]] auto pointlist_to_labelled_spots(const Points& points) {
  static_assert(Points::rank() == 2, "clespan: a point list has one row for each point");
  using result = device_array<std::uint32_t, Rank>;
  detail::require_spatial<result>();
  return detail::access::make<result>(detail::paint_spots(detail::ref_of(points), Rank, nullptr));
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/label/impl/spots.ipp>
#endif
