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

template <std::size_t Rank>
std::vector<label_statistics<Rank>> measure_labels(call& call, const term& intensity,
                                                   const statistics_options& options);

template <std::size_t Rank>
std::vector<frame_statistics<Rank>> measure_frames(call& call, const term& intensity,
                                                   const statistics_options& options);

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
  return detail::run_for_answer("labels_statistics", detail::measure_labels<Labels::rank()>,
                                detail::labels_of<Intensity>(labels), intensity, options);
}

/// As above for each frame, in the order of the frames. The spacing is that of one frame.
template <class Label, class Pixel, std::size_t Rank>
[[nodiscard]] std::vector<frame_statistics<Rank>> labels_statistics(
    const frame_stack<Label, Rank>& labels, const frame_stack<Pixel, Rank>& intensity,
    const statistics_options& options = {}) {
  return detail::run_for_answer("labels_statistics", detail::measure_frames<Rank>,
                                detail::labels_of<frame_stack<Pixel, Rank>>(labels), intensity,
                                options);
}

/// As above, with the labels themselves as the intensity.
template <readable_or_frames Labels>
[[nodiscard]] auto labels_statistics(const Labels& labels, const statistics_options& options = {}) {
  return clespan::labels_statistics(labels, labels, options);
}
CLESPAN_EXPLAIN_MISTAKES(labels_statistics);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/statistics.ipp>
#endif
