#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include <clespan/frame/declare.hpp>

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
  std::optional<whole<std::int64_t>> start{};  ///< The first index.
  std::optional<whole<std::int64_t>> stop{};   ///< The first index that is not taken.
  std::int64_t step = 1;                       ///< Negative to go backwards.
};

namespace detail {
void crop(call& user, std::span<const std::int64_t> start, const dims& result);
void crop_border(call& user, std::span<const std::int64_t> border);
void pad(call& user, const dims& result, const pad_options& options);
void unpad(call& user, const dims& result, const unpad_options& options);
void take_ranges(call& user, std::span<const axis_range> ranges);
void sub_stack(call& user, std::int64_t start_z, std::int64_t end_z);
void reduce_stack(call& user, std::int64_t factor, const reduce_stack_options& options);
}  // namespace detail

/// The box of `size` at `start`. Where it reaches outside `src`, it repeats the edge pixel.
/// Throws shape_error.
CLESPAN_OPERATION(crop, (const Src& src),
                  (const per_axis<std::int64_t, Src::rank()>& start,
                   const shape<Src::rank()>& size),
                  returns<pixel_of<Src>>, detail::crop, spatial(src), start, size);

/// Drops `border_size` pixels from both ends of each axis. Throws shape_error if there are fewer.
CLESPAN_OPERATION(crop_border, (const Src& src),
                  (const per_axis<std::int64_t, Src::rank()>& border_size = 1),
                  returns<pixel_of<Src>>, detail::crop_border, spatial(src), border_size);

/// Extends `src` to `size` with a constant. Throws shape_error if `size` is smaller than `src`.
CLESPAN_OPERATION(pad, (const Src& src),
                  (const shape<Src::rank()>& size, const pad_options& options = {}),
                  returns<pixel_of<Src>>, detail::pad, spatial(src), size, options);

/// Undoes pad(): cuts `src` down to `size`. Throws shape_error if `size` is larger than `src`.
CLESPAN_OPERATION(unpad, (const Src& src),
                  (const shape<Src::rank()>& size, const unpad_options& options = {}),
                  returns<pixel_of<Src>>, detail::unpad, spatial(src), size, options);

/// NumPy's slicing: `range(src, dst, {{1, 5}, {}, {.step = -2}})` is `src[1:5, :, ::-2]`.
/// Throws argument_error for a step of 0, and shape_error.
CLESPAN_OPERATION(range, (const Src& src), (const axis_range (&ranges)[Src::rank()]),
                  returns<pixel_of<Src>>, take_ranges, spatial(src),
                  std::span<const axis_range>(ranges));

/// The planes from `start_z` to `end_z`, both included. Throws shape_error if one is missing.
CLESPAN_OPERATION(sub_stack, (const Src& src),
                  (whole<std::int64_t> start_z, whole<std::int64_t> end_z), returns<pixel_of<Src>>,
                  detail::sub_stack, as_stack(src), start_z, end_z);

/// Keeps floor(depth / reduction_factor) planes, `reduction_factor` apart, or as many as
/// there are from the offset on. Throws argument_error for a factor below 1, and shape_error.
CLESPAN_OPERATION(reduce_stack, (const Src& src),
                  (whole<std::int64_t> reduction_factor = 2,
                   const reduce_stack_options& options = {}),
                  returns<pixel_of<Src>>, detail::reduce_stack, as_stack(src), reduction_factor,
                  options);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/layout/impl/crop.ipp>
#endif
