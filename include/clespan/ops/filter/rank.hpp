#pragma once

#include <cstdint>

#include <clespan/base/border.hpp>
#include <clespan/base/structuring_element.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

/// The choices of median().
using median_options = filter_options;

namespace detail {
class operation;

enum class rank_kind : std::uint8_t { median, percentile, counted };

struct wanted_rank {
  rank_kind kind = rank_kind::median;
  double percentile = 0;
  std::int64_t rank = 0;

  /// From 0 for the least of so many pixels. Throws argument_error.
  [[nodiscard]] std::uint64_t among(const operation& op, std::uint64_t pixels) const;
};

inline wanted_rank at_percentile(double percentile) { return {rank_kind::percentile, percentile}; }
inline wanted_rank at_rank(whole<std::int64_t> rank) {
  return {rank_kind::counted, 0, rank.value("rank_filter")};
}

void rank_by_radius(const filter_call& call, const wanted_rank& wanted, axis_values radius,
                    connectivity shape, const filter_options& options);
void rank_by_element(const filter_call& call, const wanted_rank& wanted,
                     const element_data& element, const filter_options& options);
void extreme_by_element(const filter_call& call, bool greatest, const element_data& element,
                        const filter_options& options);
void mode(const filter_call& call, axis_values radius, connectivity shape);
}  // namespace detail

/// The middle pixel, by value, of a box or ellipsoid that reaches floor(radius) pixels to each
/// side, in the input's type. NaN counts as greater than any number; with `skip_nan`, an even
/// number of pixels gives the mean of the middle two. Throws argument_error for a negative or NaN
/// radius or a footprint of more than 2^22 pixels.
CLESPAN_OPERATION(median, (const Src& src),
                  (const per_axis<double, Src::rank()>& radius,
                   connectivity footprint = connectivity::box, const median_options& options = {}),
                  batched<pixel_of<Src>>, detail::rank_by_radius, src, wanted_rank(), radius,
                  footprint, options);

/// The pixel of rank floor(n * percentile / 100) among the n of a footprint as in median(), and at
/// 100 the greatest. A negative percentile counts down from 100. Throws argument_error beyond that.
CLESPAN_OPERATION(percentile_filter, (const Src& src),
                  (double percentile, const per_axis<double, Src::rank()>& radius,
                   connectivity footprint = connectivity::box, const filter_options& options = {}),
                  batched<pixel_of<Src>>, detail::rank_by_radius, src, at_percentile(percentile),
                  radius, footprint, options);

/// The pixel of a rank in a footprint as in median(): 0 is the least, and -1 the greatest. Throws
/// argument_error if the footprint has no such rank.
CLESPAN_OPERATION(rank_filter, (const Src& src),
                  (whole<std::int64_t> rank, const per_axis<double, Src::rank()>& radius,
                   connectivity footprint = connectivity::box, const filter_options& options = {}),
                  batched<pixel_of<Src>>, detail::rank_by_radius, src, at_rank(rank), radius,
                  footprint, options);

/// median() under a flat element; of an even number of pixels, the upper of the middle two.
CLESPAN_FORMS(median, (readable_or_frames Src), (const Src& src),
              (const structuring_element<Src::rank()>& element, const filter_options& options = {}),
              batched<pixel_of<Src>>, detail::rank_by_element, src, wanted_rank(),
              access::state(element), options);

/// percentile_filter() under a flat element.
CLESPAN_FORMS(percentile_filter, (readable_or_frames Src), (const Src& src),
              (double percentile, const structuring_element<Src::rank()>& element,
               const filter_options& options = {}),
              batched<pixel_of<Src>>, detail::rank_by_element, src, at_percentile(percentile),
              access::state(element), options);

/// rank_filter() under a flat element.
CLESPAN_FORMS(rank_filter, (readable_or_frames Src), (const Src& src),
              (whole<std::int64_t> rank, const structuring_element<Src::rank()>& element,
               const filter_options& options = {}),
              batched<pixel_of<Src>>, detail::rank_by_element, src, at_rank(rank),
              access::state(element), options);

/// The least pixel under a flat element. NaN is skipped.
CLESPAN_FORMS(minimum_filter, (readable_or_frames Src), (const Src& src),
              (const structuring_element<Src::rank()>& element, const filter_options& options = {}),
              batched<pixel_of<Src>>, detail::extreme_by_element, src, false,
              access::state(element), options);

/// The greatest pixel under a flat element, which is not mirrored. NaN is skipped.
CLESPAN_FORMS(maximum_filter, (readable_or_frames Src), (const Src& src),
              (const structuring_element<Src::rank()>& element, const filter_options& options = {}),
              batched<pixel_of<Src>>, detail::extreme_by_element, src, true, access::state(element),
              options);

/// The most frequent value in a footprint as in median(); of several, the least. Only pixels inside
/// the image count. The time grows with the number of distinct values in the footprint.
CLESPAN_OPERATION(mode, (const Src& src),
                  (const per_axis<double, Src::rank()>& radius,
                   connectivity footprint = connectivity::box),
                  batched<pixel_of<Src>>, detail::mode, src, radius, footprint);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/filter/impl/rank.ipp>
#endif
