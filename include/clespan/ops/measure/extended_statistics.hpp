#pragma once

#include <cstddef>
#include <vector>

#include <clespan/ops/measure/shape_sums.hpp>
#include <clespan/ops/measure/statistics.hpp>

namespace clespan {
namespace detail {

std::vector<extended_label_statistics<3>> measure_labels_fully(const array_ref& labels,
                                                               const array_ref& intensity,
                                                               const statistics_options& options);

template <std::size_t Rank>
extended_label_statistics<Rank> extended_without_leading_axes(
    const extended_label_statistics<3>& row) {
  extended_label_statistics<Rank> fewer{without_leading_axes<Rank>(row),
                                        last_axes<Rank>(row.sum_position),
                                        last_axes<Rank>(row.sum_intensity_times_position),
                                        row.sum_distance_to_centroid,
                                        row.mean_distance_to_centroid,
                                        row.max_distance_to_centroid,
                                        row.sum_distance_to_mass_center,
                                        row.mean_distance_to_mass_center,
                                        row.max_distance_to_mass_center};
  fewer.axis_lengths = last_axes<Rank>(row.axis_lengths);
  for (std::size_t axis = 0; axis < Rank; ++axis) {
    fewer.covariance[axis] = last_axes<Rank>(row.covariance[axis + 3 - Rank]);
    fewer.axis_directions[axis] = last_axes<Rank>(row.axis_directions[axis + 3 - Rank]);
  }
  return fewer;
}

}  // namespace detail

/// As labels_statistics(), with the distances to the centroid and the centre of mass, and the
/// principal axes. Second moments are summed exactly, and each distance carries 29 bits of the
/// object's size, so this table too is the same on every run and device.
/// Also throws shape_error for an object that spans more than 2^29 pixels of an axis.
template <readable Labels, readable Intensity>
[[nodiscard]] std::vector<extended_label_statistics<Labels::rank()>> extended_labels_statistics(
    const Labels& labels, const Intensity& intensity, const statistics_options& options = {}) {
  detail::require_labels_and_intensity<Labels, Intensity>();
  return detail::with_rank<Labels::rank(), extended_label_statistics>(
      detail::measure_labels_fully(detail::ref_of(labels), detail::ref_of(intensity), options),
      detail::extended_without_leading_axes<Labels::rank()>);
}

/// As above, with the labels themselves as the intensity.
template <readable Labels>
[[nodiscard]] std::vector<extended_label_statistics<Labels::rank()>> extended_labels_statistics(
    const Labels& labels, const statistics_options& options = {}) {
  detail::require_labels<Labels>();
  const detail::array_ref& in = detail::ref_of(labels);
  return detail::with_rank<Labels::rank(), extended_label_statistics>(
      detail::measure_labels_fully(in, in, options),
      detail::extended_without_leading_axes<Labels::rank()>);
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/extended_statistics.ipp>
#endif
