#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>
#include <vector>

#include <clespan/base/huge_pages.hpp>
#include <clespan/frame/call.hpp>
#include <clespan/ops/measure/label_statistics.hpp>

namespace clespan::detail {

/// The intensities as a plain buffer. An expression that is the labels too is evaluated once.
inline array_ref intensity_of(call& call, const term& intensity) {
  return &intensity.node() == &call.values().node() ? call.src()
                                                    : call.input_like_src("intensity", intensity);
}

template <std::size_t Rank, class T>
std::array<T, Rank> last_axes(const std::array<T, 3>& values) {
  std::array<T, Rank> fewer{};
  std::copy(values.end() - Rank, values.end(), fewer.begin());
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

template <std::size_t Rank>
extended_label_statistics<Rank> without_leading_axes(const extended_label_statistics<3>& row) {
  extended_label_statistics<Rank> fewer{
      without_leading_axes<Rank>(static_cast<const label_statistics<3>&>(row)),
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

template <std::size_t Rank, template <std::size_t> class Row>
std::vector<Row<Rank>> narrowed(std::vector<Row<3>>&& rows) {
  if constexpr (Rank == 3) {
    return std::move(rows);
  } else {
    std::vector<Row<Rank>> fewer;
    fewer.reserve(rows.size());
    prefer_huge_pages(fewer.data(), rows.size() * sizeof(Row<Rank>));
    for (const Row<3>& row : rows) fewer.push_back(without_leading_axes<Rank>(row));
    return fewer;
  }
}

}  // namespace clespan::detail
