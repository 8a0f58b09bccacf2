#pragma once

// Measuring the objects of a volume, as in an array. Rows are equal to an array's; for real
// intensities, sums and what follows from them are so to rounding. The tile options and the group
// are those of the labels, and each process gets the whole answer.

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <clespan/ops/measure/extended_statistics.hpp>
#include <clespan/ops/measure/objects.hpp>
#include <clespan/tiles/whole/tiled_volume.hpp>

namespace clespan {

/// A volume to measure, as a `channel` is for an array.
class tiled_channel {
 public:
  template <class T, std::size_t Rank>
  tiled_channel(std::string name, const tiled_volume<T, Rank>& volume)
      : state_{std::move(name), detail::state_of(volume)} {}

 private:
  friend struct detail::access;

  std::pair<std::string, detail::volume_state> state_;
};

namespace detail {

/// Without an `intensity`, the labels themselves are measured.
template <std::size_t Rank>
std::vector<label_statistics<Rank>> measure_volume(const volume_state& labels,
                                                   const volume_state* intensity,
                                                   const statistics_options& options);
std::vector<extended_label_statistics<3>> measure_volume_fully(const volume_state& labels,
                                                               const volume_state* intensity,
                                                               const statistics_options& options);
table measure_objects_in(const volume_state& labels, const std::vector<tiled_channel>& channels,
                         const std::vector<property>& properties, const measure_options& options);

}  // namespace detail

/// Measures each label of a whole volume in one pass.
template <class Label, class Intensity, std::size_t Rank>
[[nodiscard]] std::vector<label_statistics<Rank>> labels_statistics(
    const tiled_volume<Label, Rank>& labels, const tiled_volume<Intensity, Rank>& intensity,
    const statistics_options& options = {}) {
  detail::require_labels_and_intensity<tiled_volume<Label, Rank>, tiled_volume<Intensity, Rank>>();
  return detail::measure_volume<Rank>(detail::state_of(labels), &detail::state_of(intensity),
                                      options);
}

/// As above, with the labels themselves as the intensity.
template <class Label, std::size_t Rank>
[[nodiscard]] std::vector<label_statistics<Rank>> labels_statistics(
    const tiled_volume<Label, Rank>& labels, const statistics_options& options = {}) {
  return detail::measure_volume<Rank>(detail::labels_state_of(labels), nullptr, options);
}

/// Measures each label of a whole volume in two passes.
template <class Label, class Intensity, std::size_t Rank>
[[nodiscard]] std::vector<extended_label_statistics<Rank>> extended_labels_statistics(
    const tiled_volume<Label, Rank>& labels, const tiled_volume<Intensity, Rank>& intensity,
    const statistics_options& options = {}) {
  detail::require_labels_and_intensity<tiled_volume<Label, Rank>, tiled_volume<Intensity, Rank>>();
  return detail::rows_of_rank<Rank>(detail::measure_volume_fully(
      detail::state_of(labels), &detail::state_of(intensity), options));
}

/// As above, with the labels themselves as the intensity.
template <class Label, std::size_t Rank>
[[nodiscard]] std::vector<extended_label_statistics<Rank>> extended_labels_statistics(
    const tiled_volume<Label, Rank>& labels, const statistics_options& options = {}) {
  return detail::rows_of_rank<Rank>(
      detail::measure_volume_fully(detail::labels_state_of(labels), nullptr, options));
}

/// The properties of the objects of a whole volume. Hulls, order statistics and textures need each
/// object at once, and throw out_of_memory for one whose box exceeds the budget.
template <class Label, std::size_t Rank>
[[nodiscard]] table measure_objects(const tiled_volume<Label, Rank>& labels,
                                    const std::vector<tiled_channel>& channels,
                                    const std::vector<property>& properties,
                                    const measure_options& options = {}) {
  return detail::measure_objects_in(detail::labels_state_of(labels), channels, properties, options);
}

/// As above, with one channel that has no name.
template <class Label, class Intensity, std::size_t Rank>
[[nodiscard]] table measure_objects(const tiled_volume<Label, Rank>& labels,
                                    const tiled_volume<Intensity, Rank>& intensity,
                                    const std::vector<property>& properties,
                                    const measure_options& options = {}) {
  detail::require_labels_and_intensity<tiled_volume<Label, Rank>, tiled_volume<Intensity, Rank>>();
  return clespan::measure_objects(labels, std::vector{tiled_channel("", intensity)}, properties,
                                  options);
}

/// As above, for shapes alone.
template <class Label, std::size_t Rank>
[[nodiscard]] table measure_objects(const tiled_volume<Label, Rank>& labels,
                                    const std::vector<property>& properties,
                                    const measure_options& options = {}) {
  return clespan::measure_objects(labels, std::vector<tiled_channel>(), properties, options);
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/whole/impl/statistics.ipp>
#endif
