#pragma once

#include <cstddef>
#include <vector>

#include <clespan/ops/measure/statistics.hpp>

namespace clespan {

namespace detail {

std::vector<extended_label_statistics<3>> measure_labels_fully(call& call, const term& intensity,
                                                               const statistics_options& options);

template <std::size_t Rank>
std::vector<extended_label_statistics<Rank>> rows_of_rank(
    std::vector<extended_label_statistics<3>>&& rows);

}  // namespace detail

/// As labels_statistics(), with the distances to the centroid and the centre of mass, and the
/// principal axes. Second moments are summed exactly, and each distance carries 29 bits of the
/// object's size, so this table too is the same on every run and device.
/// Also throws shape_error for an object that spans more than 2^29 pixels of an axis.
template <readable Labels, readable Intensity>
[[nodiscard]] std::vector<extended_label_statistics<Labels::rank()>> extended_labels_statistics(
    const Labels& labels, const Intensity& intensity, const statistics_options& options = {}) {
  return detail::rows_of_rank<Labels::rank()>(
      detail::run_for_answer("extended_labels_statistics", detail::measure_labels_fully,
                             detail::labels_of<Intensity>(labels), intensity, options));
}

/// As above, with the labels themselves as the intensity.
template <readable Labels>
[[nodiscard]] std::vector<extended_label_statistics<Labels::rank()>> extended_labels_statistics(
    const Labels& labels, const statistics_options& options = {}) {
  return clespan::extended_labels_statistics(labels, labels, options);
}
CLESPAN_EXPLAIN_MISTAKES(extended_labels_statistics);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/extended_statistics.ipp>
#endif
