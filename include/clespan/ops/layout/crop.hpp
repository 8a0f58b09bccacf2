#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include <clespan/ops/layout/remap.hpp>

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
inline std::int64_t bounded_offset(std::int64_t offset) {
  constexpr std::int64_t far_away = std::int64_t{1} << 61;
  return std::clamp(offset, -far_away, far_away);
}

CLESPAN_HOST_CONTROL inline index_map crop_map(const dims& extents,
                                               std::span<const std::int64_t> start,
                                               const dims& result) {
  index_map map("crop", extents);
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    map.axes[axis] = {axis, result[axis], bounded_offset(start[axis])};
  }
  return map;
}

CLESPAN_HOST_CONTROL inline index_map crop_border_map(const dims& extents,
                                                      std::span<const std::int64_t> border) {
  index_map map("crop_border", extents);
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    const auto width = static_cast<std::size_t>(border[axis]);
    if (border[axis] < 0 || width > extents[axis] / 2) {
      fail<shape_error>({"crop_border: border_size is ", border[axis], " on axis ", axis,
                         ", but must be from 0 to ", extents[axis] / 2, " for shape ", extents});
    }
    map.axes[axis] = {axis, extents[axis] - (2 * width), border[axis]};
  }
  return map;
}

CLESPAN_HOST_CONTROL inline index_map pad_map(const dims& extents, const dims& result,
                                              const pad_options& options) {
  index_map map("pad", extents);
  map.outside = outside_rule::constant;
  map.value = options.value;
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    if (result[axis] < extents[axis]) {
      fail<shape_error>({"pad: size ", result, " cannot hold src, of shape ", extents});
    }
    const std::size_t before = options.center ? divide_up(result[axis] - extents[axis], 2) : 0;
    map.axes[axis] = {axis, result[axis], -static_cast<std::int64_t>(before)};
  }
  return map;
}

CLESPAN_HOST_CONTROL inline index_map unpad_map(const dims& extents, const dims& result,
                                                const unpad_options& options) {
  index_map map("unpad", extents);
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    if (result[axis] > extents[axis]) {
      fail<shape_error>({"unpad: size ", result, " is larger than src, of shape ", extents});
    }
    const std::size_t before = options.center ? divide_up(extents[axis] - result[axis], 2) : 0;
    map.axes[axis] = {axis, result[axis], static_cast<std::int64_t>(before)};
  }
  return map;
}

CLESPAN_HOST_CONTROL inline index_map range_map(const dims& extents,
                                                std::span<const axis_range> ranges) {
  index_map map("range", extents);
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    const auto extent = static_cast<std::int64_t>(extents[axis]);
    if (ranges[axis].step == 0) fail<argument_error>({"range: step is 0 on axis ", axis});
    const std::int64_t step = std::clamp(ranges[axis].step, -extent - 1, extent + 1);
    const std::int64_t lowest = step > 0 ? 0 : -1;
    const std::int64_t highest = lowest + extent;
    const auto resolve = [&](const std::optional<std::int64_t>& index, std::int64_t otherwise) {
      return index ? std::clamp(*index < 0 ? *index + extent : *index, lowest, highest) : otherwise;
    };
    const std::int64_t start = resolve(ranges[axis].start, step > 0 ? lowest : highest);
    const std::int64_t stop = resolve(ranges[axis].stop, step > 0 ? highest : lowest);
    const std::int64_t count = (stop - start + step + (step > 0 ? -1 : 1)) / step;
    map.axes[axis] = {axis, count > 0 ? static_cast<std::size_t>(count) : 0, start, step};
  }
  return map;
}

inline void require_plane(std::string_view operation, std::string_view name, std::int64_t index,
                          const dims& extents, std::size_t axis) {
  if (index < 0 || static_cast<std::size_t>(index) >= extents[axis]) {
    fail<shape_error>({operation, ": ", name, " is ", index, ", which is outside axis ", axis,
                       " of shape ", extents});
  }
}

CLESPAN_HOST_CONTROL inline index_map sub_stack_map(const dims& extents, std::int64_t start_z,
                                                    std::int64_t end_z) {
  index_map map("sub_stack", extents);
  require_plane(map.name, "start_z", start_z, extents, 0);
  require_plane(map.name, "end_z", end_z, extents, 0);
  if (end_z < start_z) {
    fail<shape_error>({"sub_stack: end_z is ", end_z, ", which is before start_z, ", start_z});
  }
  map.axes[0] = {0, static_cast<std::size_t>(end_z - start_z) + 1, start_z};
  return map;
}

CLESPAN_HOST_CONTROL inline index_map reduce_stack_map(const dims& extents, std::int64_t factor,
                                                       const reduce_stack_options& options) {
  index_map map("reduce_stack", extents);
  if (factor < 1) {
    fail<argument_error>({"reduce_stack: reduction_factor is ", factor, ", but must be positive"});
  }
  if (options.offset != 0) require_plane(map.name, "offset", options.offset, extents, 0);
  map.axes[0] = {0, extents[0] / static_cast<std::size_t>(factor), options.offset, factor};
  return map;
}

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
