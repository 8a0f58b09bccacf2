#pragma once

#include <cstddef>
#include <vector>

#include <clespan/ops/measure/statistics.hpp>
#include <clespan/tiles/whole/tiled_volume.hpp>

namespace clespan {
namespace detail {

template <std::size_t Rank>
std::vector<label_statistics<Rank>> measure_volume(const volume_state& labels,
                                                   const volume_state& intensity,
                                                   const statistics_options& options);

}  // namespace detail

/// Measures each label of a whole volume in one pass, as for arrays. The rows equal those of
/// arrays; for real intensities, sums and what follows from them do so to rounding. The tile
/// options and the group are those of `labels`, and each process gets the whole table.
template <class Label, class Intensity, std::size_t Rank>
[[nodiscard]] std::vector<label_statistics<Rank>> labels_statistics(
    const tiled_volume<Label, Rank>& labels, const tiled_volume<Intensity, Rank>& intensity,
    const statistics_options& options = {}) {
  detail::require_labels_and_intensity<tiled_volume<Label, Rank>, tiled_volume<Intensity, Rank>>();
  return detail::measure_volume<Rank>(detail::state_of(labels), detail::state_of(intensity),
                                      options);
}

/// As above, with the labels themselves as the intensity.
template <class Label, std::size_t Rank>
[[nodiscard]] std::vector<label_statistics<Rank>> labels_statistics(
    const tiled_volume<Label, Rank>& labels, const statistics_options& options = {}) {
  return clespan::labels_statistics(labels, labels, options);
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/whole/impl/statistics.ipp>
#endif
