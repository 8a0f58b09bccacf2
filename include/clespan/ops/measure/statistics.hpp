#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/base/voxel_spacing.hpp>
#include <clespan/frame/declare.hpp>
#include <clespan/ops/measure/label_statistics.hpp>

namespace clespan {

/// The choices of labels_statistics().
struct statistics_options {
  bool include_background = false;  ///< Whether label 0 gets a row too.
  voxel_spacing spacing{};  ///< For volumes, distances and lengths. Positions stay pixel indices.
};

namespace detail {

std::vector<label_statistics<3>> measure_labels(call& call, const term& intensity,
                                                const statistics_options& options);

/// The rows without the leading axes that the image lacks.
template <std::size_t Rank>
std::vector<label_statistics<Rank>> rows_of_rank(std::vector<label_statistics<3>>&& rows);

template <class Labels, class Intensity>
constexpr void require_labels_and_intensity() {
  require_labels<Labels>();
  require_same_rank<Labels, Intensity>();
  static_assert(std::same_as<pixel_of<Labels>, std::uint32_t> ||
                    !std::same_as<pixel_of<Intensity>, std::uint32_t>,
                "clespan: the labels and the intensity look swapped; if they are not, convert the "
                "labels with copy<std::uint32_t>(labels)");
}

template <class Intensity, class Labels>
const Labels& labels_of(const Labels& labels) {
  require_labels_and_intensity<Labels, Intensity>();
  return labels;
}

}  // namespace detail

/// Measures each label that occurs, in order of id; ids may be sparse, up to 2^32 - 1.
///
/// Sums are exact for integer intensities, and for real ones carry 62 bits below the object's
/// largest magnitude, so the table is the same on every run and device. A NaN intensity is skipped
/// by the minimum and maximum, and makes the object's other intensity measurements NaN.
/// Throws shape_error if the shapes differ, and argument_error for a negative or too large label.
template <readable Labels, readable Intensity>
[[nodiscard]] std::vector<label_statistics<Labels::rank()>> labels_statistics(
    const Labels& labels, const Intensity& intensity, const statistics_options& options = {}) {
  return detail::rows_of_rank<Labels::rank()>(
      detail::run_for_answer("labels_statistics", detail::measure_labels,
                             detail::labels_of<Intensity>(labels), intensity, options));
}

/// As above, with the labels themselves as the intensity.
template <readable Labels>
[[nodiscard]] std::vector<label_statistics<Labels::rank()>> labels_statistics(
    const Labels& labels, const statistics_options& options = {}) {
  return clespan::labels_statistics(labels, labels, options);
}
CLESPAN_EXPLAIN_MISTAKES(labels_statistics);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/statistics.ipp>
#endif
