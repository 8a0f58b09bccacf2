#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/base/huge_pages.hpp>
#include <clespan/base/voxel_spacing.hpp>
#include <clespan/ops/measure/label_sums.hpp>
#include <clespan/ops/measure/record_reader.hpp>

namespace clespan {

/// The choices of labels_statistics().
struct statistics_options {
  bool include_background = false;  ///< Whether label 0 gets a row too.
  voxel_spacing spacing{};  ///< For volumes, distances and lengths. Positions stay pixel indices.
};

namespace detail {

double voxel_volume(std::string_view name, const voxel_spacing& spacing, std::size_t rank);

/// The rows of the records that are in use, in order of id.
std::vector<label_statistics<3>> read_rows(const operation& op, const array_ref& records,
                                           const label_record_format& format,
                                           double voxel_volume = 1);

std::vector<label_statistics<3>> measure_labels(const array_ref& labels, const array_ref& intensity,
                                                const statistics_options& options);

/// The entries of the last `Rank` axes.
template <std::size_t Rank, class T>
std::array<T, Rank> last_axes(const std::array<T, 3>& values) {
  std::array<T, Rank> fewer{};
  for (std::size_t axis = 0; axis < Rank; ++axis) fewer[axis] = values[axis + 3 - Rank];
  return fewer;
}

template <std::size_t Rank>
label_statistics<Rank> without_leading_axes(const label_statistics<3>& row) {
  return {row.label,
          row.area,
          row.min_intensity,
          row.max_intensity,
          row.sum_intensity,
          row.mean_intensity,
          row.standard_deviation_intensity,
          last_axes<Rank>(row.centroid),
          last_axes<Rank>(row.mass_center),
          last_axes<Rank>(row.bbox_min),
          last_axes<Rank>(row.bbox_max),
          row.voxel_volume};
}

/// A table of three axes as one of `Rank`, by way of `narrow` for each row.
template <std::size_t Rank, template <std::size_t> class Row>
std::vector<Row<Rank>> with_rank(std::vector<Row<3>>&& rows, Row<Rank> (*narrow)(const Row<3>&)) {
  if constexpr (Rank == 3) {
    return std::move(rows);
  } else {
    std::vector<Row<Rank>> fewer;
    fewer.reserve(rows.size());
    prefer_huge_pages(fewer.data(), rows.size() * sizeof(Row<Rank>));
    for (const Row<3>& row : rows) fewer.push_back(narrow(row));
    return fewer;
  }
}

template <class Labels, class Intensity>
constexpr void require_labels_and_intensity() {
  require_labels<Labels>();
  require_same_rank<Labels, Intensity>();
  static_assert(std::same_as<pixel_of<Labels>, std::uint32_t> ||
                    !std::same_as<pixel_of<Intensity>, std::uint32_t>,
                "clespan: the labels and the intensity look swapped; if they are not, convert the "
                "labels with copy<std::uint32_t>(labels)");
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
  detail::require_labels_and_intensity<Labels, Intensity>();
  return detail::with_rank<Labels::rank(), label_statistics>(
      detail::measure_labels(detail::ref_of(labels), detail::ref_of(intensity), options),
      detail::without_leading_axes<Labels::rank()>);
}

/// As above, with the labels themselves as the intensity.
template <readable Labels>
[[nodiscard]] auto labels_statistics(const Labels& labels, const statistics_options& options = {}) {
  detail::require_labels<Labels>();
  const detail::array_ref& in = detail::ref_of(labels);
  return detail::with_rank<Labels::rank(), label_statistics>(
      detail::measure_labels(in, in, options), detail::without_leading_axes<Labels::rank()>);
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/statistics.ipp>
#endif
