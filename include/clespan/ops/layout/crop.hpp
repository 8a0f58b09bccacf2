#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include <clespan/engines/remap.hpp>

namespace clespan {

/// The options of pad().
struct pad_options {
  double value = 0;     ///< Of the new pixels, converted as by copy().
  bool center = false;  ///< Puts half of them, rounded up, before the source.
};

/// The options of unpad().
struct unpad_options {
  bool center = false;  ///< Drops half of the surplus, rounded up, from the start.
};

/// The options of reduce_stack().
struct reduce_stack_options {
  std::int64_t offset = 0;  ///< The first plane to keep.
};

/// `start:stop:step` along one axis, as in NumPy: negative indices count from the end, and what is
/// left out reaches to the end.
struct axis_range {
  std::optional<std::int64_t> start{};  ///< The first index.
  std::optional<std::int64_t> stop{};   ///< The first index that is not taken.
  std::int64_t step = 1;                ///< Negative to go backwards.
};

namespace detail {

/// An offset so large that no two arrays meet acts like any larger one, and cannot overflow.
std::int64_t bounded_offset(std::int64_t offset);

index_map crop_map(const dims& extents, std::span<const std::int64_t> start, const dims& result);

index_map crop_border_map(const dims& extents, std::span<const std::int64_t> border);

index_map pad_map(const dims& extents, const dims& result, const pad_options& options);

index_map unpad_map(const dims& extents, const dims& result, const unpad_options& options);

index_map range_map(const dims& extents, std::span<const axis_range> ranges);

void require_plane(std::string_view operation, std::string_view name, std::int64_t index,
                   const dims& extents, std::size_t axis);

index_map sub_stack_map(const dims& extents, std::int64_t start_z, std::int64_t end_z);

index_map reduce_stack_map(const dims& extents, std::int64_t factor,
                           const reduce_stack_options& options);

template <class Src>
dims stack_extents(const Src& src) {
  static_assert(Src::rank() == 3, "clespan: this operation takes a stack: an array of rank 3");
  return dims_of(src.shape());
}

}  // namespace detail

/// The box of `size` at `start`. Where it reaches outside `src`, it repeats the edge pixel.
/// Throws shape_error.
template <readable Src, writable Dst>
void crop(const Src& src, Dst&& dst, const per_axis<std::int64_t, Src::rank()>& start,
          const shape<Src::rank()>& size) {
  detail::remap_into(
      src, dst,
      detail::crop_map(detail::spatial_extents(src), start.values(), detail::dims_of(size)));
}
/// As above, into a new array.
template <readable Src>
[[nodiscard]] auto crop(const Src& src, const per_axis<std::int64_t, Src::rank()>& start,
                        const shape<Src::rank()>& size) {
  return detail::remapped(
      src, detail::crop_map(detail::spatial_extents(src), start.values(), detail::dims_of(size)));
}

/// Drops `border_size` pixels from both ends of each axis. Throws shape_error if there are fewer.
template <readable Src, writable Dst>
void crop_border(const Src& src, Dst&& dst,
                 const per_axis<std::int64_t, Src::rank()>& border_size = 1) {
  detail::remap_into(src, dst,
                     detail::crop_border_map(detail::spatial_extents(src), border_size.values()));
}
/// As above, into a new array.
template <readable Src>
[[nodiscard]] auto crop_border(const Src& src,
                               const per_axis<std::int64_t, Src::rank()>& border_size = 1) {
  return detail::remapped(
      src, detail::crop_border_map(detail::spatial_extents(src), border_size.values()));
}

/// Extends `src` to `size` with a constant. Throws shape_error if `size` is smaller than `src`.
template <readable Src, writable Dst>
void pad(const Src& src, Dst&& dst, const shape<Src::rank()>& size,
         const pad_options& options = {}) {
  detail::remap_into(src, dst,
                     detail::pad_map(detail::spatial_extents(src), detail::dims_of(size), options));
}
/// As above, into a new array.
template <readable Src>
[[nodiscard]] auto pad(const Src& src, const shape<Src::rank()>& size,
                       const pad_options& options = {}) {
  return detail::remapped(
      src, detail::pad_map(detail::spatial_extents(src), detail::dims_of(size), options));
}

/// Undoes pad(): cuts `src` down to `size`. Throws shape_error if `size` is larger than `src`.
template <readable Src, writable Dst>
void unpad(const Src& src, Dst&& dst, const shape<Src::rank()>& size,
           const unpad_options& options = {}) {
  detail::remap_into(
      src, dst, detail::unpad_map(detail::spatial_extents(src), detail::dims_of(size), options));
}
/// As above, into a new array.
template <readable Src>
[[nodiscard]] auto unpad(const Src& src, const shape<Src::rank()>& size,
                         const unpad_options& options = {}) {
  return detail::remapped(
      src, detail::unpad_map(detail::spatial_extents(src), detail::dims_of(size), options));
}

/// NumPy's slicing: `range(src, dst, {{1, 5}, {}, {.step = -2}})` is `src[1:5, :, ::-2]`.
/// Throws argument_error for a step of 0, and shape_error.
template <readable Src, writable Dst>
void range(const Src& src, Dst&& dst, const axis_range (&ranges)[Src::rank()]) {
  detail::remap_into(src, dst, detail::range_map(detail::spatial_extents(src), ranges));
}
/// As above, into a new array.
template <readable Src>
[[nodiscard]] auto range(const Src& src, const axis_range (&ranges)[Src::rank()]) {
  return detail::remapped(src, detail::range_map(detail::spatial_extents(src), ranges));
}

/// The planes from `start_z` to `end_z`, both included. Throws shape_error if one is missing.
template <readable Src, writable Dst>
void sub_stack(const Src& src, Dst&& dst, std::int64_t start_z, std::int64_t end_z) {
  detail::remap_into(src, dst, detail::sub_stack_map(detail::stack_extents(src), start_z, end_z));
}
/// As above, into a new array.
template <readable Src>
[[nodiscard]] auto sub_stack(const Src& src, std::int64_t start_z, std::int64_t end_z) {
  return detail::remapped(src, detail::sub_stack_map(detail::stack_extents(src), start_z, end_z));
}

/// Keeps floor(depth / reduction_factor) planes, `reduction_factor` apart; past the end, the last
/// plane repeats. Throws argument_error for a factor below 1, and shape_error.
template <readable Src, writable Dst>
void reduce_stack(const Src& src, Dst&& dst, std::int64_t reduction_factor = 2,
                  const reduce_stack_options& options = {}) {
  detail::remap_into(
      src, dst, detail::reduce_stack_map(detail::stack_extents(src), reduction_factor, options));
}
/// As above, into a new array.
template <readable Src>
[[nodiscard]] auto reduce_stack(const Src& src, std::int64_t reduction_factor = 2,
                                const reduce_stack_options& options = {}) {
  return detail::remapped(
      src, detail::reduce_stack_map(detail::stack_extents(src), reduction_factor, options));
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/layout/impl/crop.ipp>
#endif
