#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <clespan/engines/remap.hpp>

namespace clespan {
namespace detail {

index_map flip_map(const dims& extents, std::span<const bool> axes);

index_map circular_shift_map(const dims& extents, std::span<const std::int64_t> shift);

index_map transpose_map(std::string_view name, const dims& extents, std::size_t axis,
                        std::size_t other);

/// Swaps two axes, counted from x, of an array that gains leading axes if it lacks one of them.
template <std::size_t Near, std::size_t Far, class Src>
index_map transpose_map(std::string_view name, const Src& src) {
  const dims extents = spatial_extents<Far + 1>(src);
  return transpose_map(name, extents, extents.size() - 1 - Near, extents.size() - 1 - Far);
}

template <std::size_t Near, std::size_t Far, class Src, class Dst>
void transpose_into(std::string_view name, const Src& src, const Dst& dst) {
  static_assert(Dst::rank() == (std::max)(Src::rank(), Far + 1),
                "clespan: the output of a transposition has the input's rank, and both its axes");
  remap(ref_of(src), ref_of(dst), transpose_map<Near, Far>(name, src));
}

}  // namespace detail

/// Reverses the axes for which `axes` is true: by default, all. Throws shape_error.
template <readable Src, writable Dst>
void flip(const Src& src, Dst&& dst, const per_axis<bool, Src::rank()>& axes = true) {
  detail::remap_into(src, dst, detail::flip_map(detail::spatial_extents(src), axes.values()));
}
/// As above, into a new array.
template <readable Src>
[[nodiscard]] auto flip(const Src& src, const per_axis<bool, Src::rank()>& axes = true) {
  return detail::remapped(src, detail::flip_map(detail::spatial_extents(src), axes.values()));
}

/// Moves pixels by `shift` toward higher indices; what leaves at one end enters at the other.
/// Throws shape_error.
template <readable Src, writable Dst>
void circular_shift(const Src& src, Dst&& dst, const per_axis<std::int64_t, Src::rank()>& shift) {
  detail::remap_into(src, dst,
                     detail::circular_shift_map(detail::spatial_extents(src), shift.values()));
}
/// As above, into a new array.
template <readable Src>
[[nodiscard]] auto circular_shift(const Src& src,
                                  const per_axis<std::int64_t, Src::rank()>& shift) {
  return detail::remapped(src,
                          detail::circular_shift_map(detail::spatial_extents(src), shift.values()));
}

/// dst(z, x, y) = src(z, y, x). A row becomes a column of rank 2. Throws shape_error.
template <readable Src, writable Dst>
void transpose_xy(const Src& src, Dst&& dst) {
  detail::transpose_into<0, 1>("transpose_xy", src, dst);
}
/// As above, into a new array.
template <readable Src>
[[nodiscard]] auto transpose_xy(const Src& src) {
  return detail::remapped<2>(src, detail::transpose_map<0, 1>("transpose_xy", src));
}

/// dst(x, y, z) = src(z, y, x). The result has rank 3. Throws shape_error.
template <readable Src, writable Dst>
void transpose_xz(const Src& src, Dst&& dst) {
  detail::transpose_into<0, 2>("transpose_xz", src, dst);
}
/// As above, into a new array.
template <readable Src>
[[nodiscard]] auto transpose_xz(const Src& src) {
  return detail::remapped<3>(src, detail::transpose_map<0, 2>("transpose_xz", src));
}

/// dst(y, z, x) = src(z, y, x). The result has rank 3. Throws shape_error.
template <readable Src, writable Dst>
void transpose_yz(const Src& src, Dst&& dst) {
  detail::transpose_into<1, 2>("transpose_yz", src, dst);
}
/// As above, into a new array.
template <readable Src>
[[nodiscard]] auto transpose_yz(const Src& src) {
  return detail::remapped<3>(src, detail::transpose_map<1, 2>("transpose_yz", src));
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/layout/impl/reorder.ipp>
#endif
