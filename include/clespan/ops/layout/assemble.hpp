#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
void paste(call& user, std::span<const std::int64_t> destination);
void concatenate(call& user, const term& src1, std::int64_t axis);
void concatenate_along(call& user, const term& src1, std::size_t from_x);
void copy_plane(call& user, std::size_t axis, std::int64_t index);

template <std::size_t LeastRank, class A, class B>
inline constexpr auto returns_joined =
    returns<common_for<A, B>, (std::max)({LeastRank, rank_of<A>, rank_of<B>})>;

template <class Src, class Dst>
auto run_slice(std::string_view name, const Src& src, const Dst& dst, std::size_t axis,
               whole<std::int64_t> index) {
  static_assert(Src::rank() == 2 || Src::rank() == 3,
                "clespan: a slice is copied between an array of rank 3 and one of rank 2");
  return run_operation(name, dst, returns<pixel_of<Src>, (Src::rank() == 3 ? 2 : 3)>, copy_plane,
                       src, axis, index);
}
}  // namespace detail

/// Writes `src` into `dst` from `destination` on. What hangs over is dropped, and the other pixels
/// of `dst` stay as they are. Without `dst`, it goes into new zeros of the shape of `src`.
CLESPAN_OPERATION(paste, (const Src& src), (const per_axis<std::int64_t, Src::rank()>& destination),
                  returns<pixel_of<Src>>, detail::paste, spatial(src), destination);

/// Joins two arrays along `axis`, where 0 is the slowest. Throws argument_error if there is no such
/// axis, and shape_error if they differ on another. A new array has a pixel type that holds both.
CLESPAN_OPERATION(concatenate, (const Src& src0, const readable_or_frames auto& src1),
                  (whole<std::int64_t> axis), returns_joined<1, Src, decltype(src1)>,
                  detail::concatenate, spatial(src0), spatial(src1), axis);

/// Joins two arrays side by side.
CLESPAN_OPERATION(concatenate_along_x, (const Src& src0, const readable_or_frames auto& src1), (),
                  returns_joined<1, Src, decltype(src1)>, concatenate_along, spatial(src0),
                  spatial(src1), std::size_t{0});

/// Joins two arrays one below the other. Arrays of fewer than 2 axes gain leading ones.
CLESPAN_OPERATION(concatenate_along_y, (const Src& src0, const readable_or_frames auto& src1), (),
                  returns_joined<2, Src, decltype(src1)>, concatenate_along, spatial(src0),
                  spatial(src1), std::size_t{1});

/// Joins two arrays one behind the other. Arrays of fewer than 3 axes gain leading ones.
CLESPAN_OPERATION(concatenate_along_z, (const Src& src0, const readable_or_frames auto& src1), (),
                  returns_joined<3, Src, decltype(src1)>, concatenate_along, spatial(src0),
                  spatial(src1), std::size_t{2});

/// Copies the plane at z = `slice_index` out of a stack, or, if `src` is the plane, into one. The
/// plane keeps the order of the other two axes. Throws shape_error.
template <readable Src, writable Dst>
void copy_slice(const Src& src, Dst&& dst, whole<std::int64_t> slice_index) {
  detail::run_slice("copy_slice", src, dst, 0, slice_index);
}
/// As above, out of a stack into a new array.
template <readable Src>
[[nodiscard]] auto copy_slice(const Src& src, whole<std::int64_t> slice_index) {
  return detail::run_slice("copy_slice", detail::as_stack(src), detail::new_array(), 0,
                           slice_index);
}
CLESPAN_EXPLAIN_MISTAKES(copy_slice);

/// Copies the plane at y = `slice_index` out of a stack, or, if `src` is the plane, into one. The
/// plane keeps the order of the other two axes. Throws shape_error.
template <readable Src, writable Dst>
void copy_horizontal_slice(const Src& src, Dst&& dst, whole<std::int64_t> slice_index) {
  detail::run_slice("copy_horizontal_slice", src, dst, 1, slice_index);
}
/// As above, out of a stack into a new array.
template <readable Src>
[[nodiscard]] auto copy_horizontal_slice(const Src& src, whole<std::int64_t> slice_index) {
  return detail::run_slice("copy_horizontal_slice", detail::as_stack(src), detail::new_array(), 1,
                           slice_index);
}
CLESPAN_EXPLAIN_MISTAKES(copy_horizontal_slice);

/// Copies the plane at x = `slice_index` out of a stack, or, if `src` is the plane, into one. The
/// plane keeps the order of the other two axes. Throws shape_error.
template <readable Src, writable Dst>
void copy_vertical_slice(const Src& src, Dst&& dst, whole<std::int64_t> slice_index) {
  detail::run_slice("copy_vertical_slice", src, dst, 2, slice_index);
}
/// As above, out of a stack into a new array.
template <readable Src>
[[nodiscard]] auto copy_vertical_slice(const Src& src, whole<std::int64_t> slice_index) {
  return detail::run_slice("copy_vertical_slice", detail::as_stack(src), detail::new_array(), 2,
                           slice_index);
}
CLESPAN_EXPLAIN_MISTAKES(copy_vertical_slice);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/layout/impl/assemble.ipp>
#endif
