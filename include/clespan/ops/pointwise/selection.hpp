#pragma once

/// \file
/// Operations that choose each pixel from their inputs. Each writes `dst`, converting as copy()
/// does, or without one returns a new array of the input's type. All throw shape_error if the
/// shapes differ.

#include <limits>

#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
inline constexpr double unbounded = std::numeric_limits<double>::infinity();

void extreme_of_images(call& user, const term& src1, binary which);
void extreme_with_scalar(call& user, const scalar& value, binary which);
void clip(call& user, const scalar& low, const scalar& high);
void keep_masked(call& user, const term& keep);
void mask_label(call& user, const term& labels, const scalar& label);
void replace_value(call& user, const scalar& old_value, const scalar& new_value);
void replace_values(call& user, const term& values);
void nan_to_num(call& user, const scalar& nan, const scalar& posinf, const scalar& neginf);
}  // namespace detail

/// The greater pixel, or the one that is not NaN. A new array has a type that holds both.
CLESPAN_OPERATION(maximum_images, (const Src& src0, const readable_or_frames auto& src1), (),
                  returns<common_for<Src, decltype(src1)>>, extreme_of_images, src0,
                  of_rank_of<Src>(src1), binary::maximum);

/// The greater of `src` and `scalar`, or the one that is not NaN.
CLESPAN_OPERATION(maximum_image_and_scalar, (const Src& src), (const detail::scalar& scalar = 0),
                  returns<pixel_of<Src>>, extreme_with_scalar, src, scalar, binary::maximum);

/// The lesser pixel, or the one that is not NaN. A new array has a type that holds both.
CLESPAN_OPERATION(minimum_images, (const Src& src0, const readable_or_frames auto& src1), (),
                  returns<common_for<Src, decltype(src1)>>, extreme_of_images, src0,
                  of_rank_of<Src>(src1), binary::minimum);

/// The lesser of `src` and `scalar`, or the one that is not NaN.
CLESPAN_OPERATION(minimum_image_and_scalar, (const Src& src), (const detail::scalar& scalar = 0),
                  returns<pixel_of<Src>>, extreme_with_scalar, src, scalar, binary::minimum);

/// Raises pixels to `min_intensity`, then lowers them to `max_intensity`. A NaN bound is no bound,
/// and a NaN pixel stays.
CLESPAN_OPERATION(clip, (const Src& src),
                  (const detail::scalar& min_intensity = -detail::unbounded,
                   const detail::scalar& max_intensity = detail::unbounded),
                  returns<pixel_of<Src>>, detail::clip, src, min_intensity, max_intensity);

/// `src` where `keep` is not 0, else 0.
CLESPAN_OPERATION(mask, (const Src& src, const readable_or_frames auto& keep), (),
                  returns<pixel_of<Src>>, keep_masked, src, of_rank_of<Src>(keep));

/// `src` where `labels` is `label`, else 0. Real labels need only be within 0.1 of it.
CLESPAN_OPERATION(mask_label, (const Src& src, const readable_or_frames auto& labels),
                  (const detail::scalar& label = 1), returns<pixel_of<Src>>, detail::mask_label,
                  src, of_rank_of<Src>(labels), label);

/// `src`, with `value_replacement` where it equals `value_to_replace`, which may be NaN.
CLESPAN_OPERATION(replace_value, (const Src& src),
                  (const detail::scalar& value_to_replace = 0,
                   const detail::scalar& value_replacement = 1),
                  returns<pixel_of<Src>>, detail::replace_value, src, value_to_replace,
                  value_replacement);

/// `table[src]`, with the index truncated and clamped to the table, which is read in raster order.
/// A new array has the table's type. Throws shape_error for an empty table.
CLESPAN_OPERATION(replace_values, (const Src& src, const readable_or_frames auto& table), (),
                  returns<pixel_of<decltype(table)>>, detail::replace_values, src, table);

/// `src`, with these values for NaN and the infinities. An infinite one stands for the largest
/// finite value of that sign.
CLESPAN_OPERATION(nan_to_num, (const Src& src),
                  (const detail::scalar& nan = 0, const detail::scalar& posinf = detail::unbounded,
                   const detail::scalar& neginf = -detail::unbounded),
                  returns<pixel_of<Src>>, detail::nan_to_num, src, nan, posinf, neginf);

/// `src`, with 0 for NaN and the infinities.
CLESPAN_OPERATION(undefined_to_zero, (const Src& src), (), returns<pixel_of<Src>>,
                  detail::nan_to_num, src, scalar(0), scalar(0), scalar(0));

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/pointwise/impl/selection.ipp>
#endif
