#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <clespan/expr/promotion.hpp>
#include <clespan/ops/layout/crop.hpp>

namespace clespan {
namespace detail {

void paste(const array_ref& src, const array_ref& dst, std::span<const std::int64_t> destination);

dims joined_extents(std::string_view name, const array_ref& first, const array_ref& second,
                    std::size_t rank, std::size_t axis);

void join(std::string_view name, const array_ref& first, const array_ref& second,
          const array_ref& dst, std::size_t axis);

template <std::size_t Least, class First, class Second>
inline constexpr std::size_t joined_rank = (std::max)({Least, First::rank(), Second::rank()});

template <std::size_t Least, class First, class Second, class Dst>
void join_into(std::string_view name, const First& first, const Second& second, const Dst& dst,
               std::size_t axis) {
  require_spatial<Dst>();
  static_assert(
      Dst::rank() == joined_rank<Least, First, Second>,
      "clespan: the output has the inputs' rank, and the axis that they are joined along");
  join(name, ref_of(first), ref_of(second), ref_of(dst), axis);
}

template <std::size_t Least, class First, class Second>
auto joined(std::string_view name, const First& first, const Second& second, std::size_t axis) {
  require_spatial<First>();
  require_spatial<Second>();
  constexpr std::size_t rank = joined_rank<Least, First, Second>;
  const array_ref& head = ref_of(first);
  const array_ref& tail = ref_of(second);
  constexpr pixel_type type =
      common_type({pixel_type_of<pixel_of<First>>}, {pixel_type_of<pixel_of<Second>>});
  auto dst = create_result<type_named<type>, rank>(name, head,
                                                   joined_extents(name, head, tail, rank, axis));
  join(name, head, tail, ref_of(dst), axis);
  return dst;
}

/// The map that takes one plane out of a stack.
index_map plane_map(std::string_view name, const dims& extents, std::size_t axis,
                    std::int64_t index);

void insert_plane(std::string_view name, const array_ref& src, const array_ref& dst,
                  std::size_t axis, std::int64_t index);

template <class Src, class Dst>
void slice_into(std::string_view name, const Src& src, const Dst& dst, std::size_t axis,
                std::int64_t index) {
  static_assert(Src::rank() * Dst::rank() == 6 && Src::rank() + Dst::rank() == 5,
                "clespan: a slice is copied between an array of rank 3 and one of rank 2");
  if constexpr (Src::rank() == 3) {
    remap(ref_of(src), ref_of(dst), plane_map(name, stack_extents(src), axis, index));
  } else {
    insert_plane(name, ref_of(src), ref_of(dst), axis, index);
  }
}

template <class Src>
auto sliced(std::string_view name, const Src& src, std::size_t axis, std::int64_t index) {
  const index_map map = plane_map(name, stack_extents(src), axis, index);
  const array_ref& in = ref_of(src);
  auto dst = create_result<pixel_of<Src>, 2>(name, in, map.result());
  remap(in, ref_of(dst), map);
  return dst;
}

}  // namespace detail

/// Writes `src` into `dst` from `destination` on. What hangs over is dropped, and the other pixels
/// of `dst` stay as they are.
template <readable Src, writable Dst>
void paste(const Src& src, Dst&& dst, const per_axis<std::int64_t, Src::rank()>& destination) {
  detail::require_spatial<Src>();
  detail::require_same_rank<Src, Dst>();
  detail::paste(detail::ref_of(src), detail::ref_of(dst), destination.values());
}
/// As above, into a new array of zeros, of the shape of `src`.
template <readable Src>
[[nodiscard]] auto paste(const Src& src, const per_axis<std::int64_t, Src::rank()>& destination) {
  detail::index_map map("paste", detail::spatial_extents(src));
  map.outside = detail::outside_rule::constant;
  for (detail::axis_map& axis : map.axes) {
    axis.start = -detail::bounded_offset(destination.values()[axis.source_axis]);
  }
  return detail::remapped(src, map);
}

/// Joins two arrays along `axis`, where 0 is the slowest. Throws argument_error if there is no such
/// axis, and shape_error if they differ on another.
template <readable First, readable Second, writable Dst>
void concatenate(const First& src0, const Second& src1, Dst&& dst, std::size_t axis) {
  detail::join_into<1>("concatenate", src0, src1, dst, axis);
}
/// As above, into a new array of a pixel type that holds both.
template <readable First, readable Second>
[[nodiscard]] auto concatenate(const First& src0, const Second& src1, std::size_t axis) {
  return detail::joined<1>("concatenate", src0, src1, axis);
}

/// Joins two arrays side by side.
template <readable First, readable Second, writable Dst>
void concatenate_along_x(const First& src0, const Second& src1, Dst&& dst) {
  detail::join_into<1>("concatenate_along_x", src0, src1, dst, detail::rank_of<Dst> - 1);
}
/// As above, into a new array of a pixel type that holds both.
template <readable First, readable Second>
[[nodiscard]] auto concatenate_along_x(const First& src0, const Second& src1) {
  return detail::joined<1>("concatenate_along_x", src0, src1,
                           detail::joined_rank<1, First, Second> - 1);
}

/// Joins two arrays one below the other. Arrays of fewer than 2 axes gain leading ones.
template <readable First, readable Second, writable Dst>
void concatenate_along_y(const First& src0, const Second& src1, Dst&& dst) {
  detail::join_into<2>("concatenate_along_y", src0, src1, dst, detail::rank_of<Dst> - 2);
}
/// As above, into a new array of a pixel type that holds both.
template <readable First, readable Second>
[[nodiscard]] auto concatenate_along_y(const First& src0, const Second& src1) {
  return detail::joined<2>("concatenate_along_y", src0, src1,
                           detail::joined_rank<2, First, Second> - 2);
}

/// Joins two arrays one behind the other. Arrays of fewer than 3 axes gain leading ones.
template <readable First, readable Second, writable Dst>
void concatenate_along_z(const First& src0, const Second& src1, Dst&& dst) {
  detail::join_into<3>("concatenate_along_z", src0, src1, dst, detail::rank_of<Dst> - 3);
}
/// As above, into a new array of a pixel type that holds both.
template <readable First, readable Second>
[[nodiscard]] auto concatenate_along_z(const First& src0, const Second& src1) {
  return detail::joined<3>("concatenate_along_z", src0, src1,
                           detail::joined_rank<3, First, Second> - 3);
}

/// Copies the plane at z = `slice_index` out of a stack, or, if `src` is the plane, into one. The
/// plane keeps the order of the other two axes. Throws shape_error.
template <readable Src, writable Dst>
void copy_slice(const Src& src, Dst&& dst, std::int64_t slice_index) {
  detail::slice_into("copy_slice", src, dst, 0, slice_index);
}
/// As above, out of a stack into a new array.
template <readable Src>
[[nodiscard]] auto copy_slice(const Src& src, std::int64_t slice_index) {
  return detail::sliced("copy_slice", src, 0, slice_index);
}

/// Copies the plane at y = `slice_index` out of a stack, or, if `src` is the plane, into one. The
/// plane keeps the order of the other two axes. Throws shape_error.
template <readable Src, writable Dst>
void copy_horizontal_slice(const Src& src, Dst&& dst, std::int64_t slice_index) {
  detail::slice_into("copy_horizontal_slice", src, dst, 1, slice_index);
}
/// As above, out of a stack into a new array.
template <readable Src>
[[nodiscard]] auto copy_horizontal_slice(const Src& src, std::int64_t slice_index) {
  return detail::sliced("copy_horizontal_slice", src, 1, slice_index);
}

/// Copies the plane at x = `slice_index` out of a stack, or, if `src` is the plane, into one. The
/// plane keeps the order of the other two axes. Throws shape_error.
template <readable Src, writable Dst>
void copy_vertical_slice(const Src& src, Dst&& dst, std::int64_t slice_index) {
  detail::slice_into("copy_vertical_slice", src, dst, 2, slice_index);
}
/// As above, out of a stack into a new array.
template <readable Src>
[[nodiscard]] auto copy_vertical_slice(const Src& src, std::int64_t slice_index) {
  return detail::sliced("copy_vertical_slice", src, 2, slice_index);
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/layout/impl/assemble.ipp>
#endif
