#pragma once

#include <concepts>
#include <cstdint>

#include <clespan/base/border.hpp>
#include <clespan/base/local_statistic.hpp>
#include <clespan/frame/declare.hpp>
#include <clespan/ops/filter/local_statistics.hpp>
#include <clespan/ops/filter/origin.hpp>

namespace clespan {

namespace detail {
void filter_sized_box(const filter_call& call, local_statistic statistic, axis_pixels size,
                      axis_pixels origin, const filter_options& options);
void filter_box_along(const filter_call& call, local_statistic statistic, std::int64_t size,
                      std::int64_t axis, std::int64_t origin, const filter_options& options);
}  // namespace detail

/// The mean of a box of any `size`, whose element c = size / 2, rounded down, lies on the pixel.
/// The result is real. Throws argument_error unless each size is from 1 to 2^22.
CLESPAN_OPERATION(uniform_filter, (const Src& src),
                  (const pixels_per_axis<Src>& size, const filter_options& options = {}),
                  batched<real_for<Src>>, detail::filter_sized_box, src, local_statistic::mean,
                  size, pixels_per_axis<Src>(0), options);

/// As above, with `origin` added to c. Throws argument_error if c then lies outside the window.
CLESPAN_FORMS(uniform_filter, (readable_or_frames Src), (const Src& src),
              (const pixels_per_axis<Src>& size, const pixels_per_axis<Src>& origin,
               const filter_options& options = {}),
              batched<real_for<Src>>, detail::filter_sized_box, src, local_statistic::mean, size,
              origin, options);

/// The least pixel of a box as in uniform_filter(), in the input's type. NaN is skipped. The size
/// is given as a `shape`, since bare numbers are radii.
CLESPAN_FORMS(minimum_filter, (readable_or_frames Src), (const Src& src),
              (const std::same_as<shape<Src::rank()>> auto& size,
               const filter_options& options = {}),
              batched<pixel_of<Src>>, detail::filter_sized_box, src, local_statistic::minimum,
              pixels_per_axis<Src>(size), pixels_per_axis<Src>(0), options);

/// As above, with `origin` added to c. Throws argument_error if c then lies outside the window.
CLESPAN_FORMS(minimum_filter, (readable_or_frames Src), (const Src& src),
              (const std::same_as<shape<Src::rank()>> auto& size,
               const pixels_per_axis<Src>& origin, const filter_options& options = {}),
              batched<pixel_of<Src>>, detail::filter_sized_box, src, local_statistic::minimum,
              pixels_per_axis<Src>(size), origin, options);

/// Likewise, the greatest.
CLESPAN_FORMS(maximum_filter, (readable_or_frames Src), (const Src& src),
              (const std::same_as<shape<Src::rank()>> auto& size,
               const filter_options& options = {}),
              batched<pixel_of<Src>>, detail::filter_sized_box, src, local_statistic::maximum,
              pixels_per_axis<Src>(size), pixels_per_axis<Src>(0), options);

/// As above, with `origin` added to c. Throws argument_error if c then lies outside the window.
CLESPAN_FORMS(maximum_filter, (readable_or_frames Src), (const Src& src),
              (const std::same_as<shape<Src::rank()>> auto& size,
               const pixels_per_axis<Src>& origin, const filter_options& options = {}),
              batched<pixel_of<Src>>, detail::filter_sized_box, src, local_statistic::maximum,
              pixels_per_axis<Src>(size), origin, options);

/// uniform_filter() along one axis, which counts from the end if it is negative.
CLESPAN_OPERATION(uniform_filter1d, (const Src& src),
                  (whole<std::int64_t> size, whole<std::int64_t> axis,
                   const filter_options& options = {}),
                  batched<real_for<Src>>, detail::filter_box_along, src, local_statistic::mean,
                  size, axis, std::int64_t{0}, options);

/// As above, with `origin` added to c. Throws argument_error if c then lies outside the window.
CLESPAN_FORMS(uniform_filter1d, (readable_or_frames Src), (const Src& src),
              (whole<std::int64_t> size, whole<std::int64_t> axis, whole<std::int64_t> origin,
               const filter_options& options = {}),
              batched<real_for<Src>>, detail::filter_box_along, src, local_statistic::mean, size,
              axis, origin, options);

/// The least pixel of a window as in uniform_filter1d(), in the input's type. NaN is skipped.
CLESPAN_OPERATION(minimum_filter1d, (const Src& src),
                  (whole<std::int64_t> size, whole<std::int64_t> axis,
                   const filter_options& options = {}),
                  batched<pixel_of<Src>>, detail::filter_box_along, src, local_statistic::minimum,
                  size, axis, std::int64_t{0}, options);

/// As above, with `origin` added to c. Throws argument_error if c then lies outside the window.
CLESPAN_FORMS(minimum_filter1d, (readable_or_frames Src), (const Src& src),
              (whole<std::int64_t> size, whole<std::int64_t> axis, whole<std::int64_t> origin,
               const filter_options& options = {}),
              batched<pixel_of<Src>>, detail::filter_box_along, src, local_statistic::minimum, size,
              axis, origin, options);

/// Likewise, the greatest.
CLESPAN_OPERATION(maximum_filter1d, (const Src& src),
                  (whole<std::int64_t> size, whole<std::int64_t> axis,
                   const filter_options& options = {}),
                  batched<pixel_of<Src>>, detail::filter_box_along, src, local_statistic::maximum,
                  size, axis, std::int64_t{0}, options);

/// As above, with `origin` added to c. Throws argument_error if c then lies outside the window.
CLESPAN_FORMS(maximum_filter1d, (readable_or_frames Src), (const Src& src),
              (whole<std::int64_t> size, whole<std::int64_t> axis, whole<std::int64_t> origin,
               const filter_options& options = {}),
              batched<pixel_of<Src>>, detail::filter_box_along, src, local_statistic::maximum, size,
              axis, origin, options);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/filter/impl/sized_box.ipp>
#endif
