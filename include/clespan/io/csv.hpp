#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/base/file.hpp>
#include <clespan/ops/measure/label_statistics.hpp>

namespace clespan {
namespace detail {

inline constexpr std::string_view statistics_csv_header =
    "label,area,mean_intensity,min_intensity,max_intensity,sum_intensity,"
    "standard_deviation_intensity,centroid_x,centroid_y,centroid_z,"
    "mass_center_x,mass_center_y,mass_center_z,bbox_min_x,bbox_min_y,bbox_min_z,"
    "bbox_max_x,bbox_max_y,bbox_max_z,bbox_width,bbox_height,bbox_depth\n";

template <class Number>
void append_cell(std::string& table, Number value) {
  // The sign of a NaN differs between processors, and means nothing.
  (std::isnan(static_cast<double>(value)) ? text_piece("nan") : text_piece(value)).append_to(table);
  table += ',';
}

/// A point in the order of the columns, with 0 on the axes that the image lacks.
template <class Number, std::size_t Rank>
std::array<Number, 3> as_xyz(const std::array<Number, Rank>& point) {
  std::array<Number, 3> xyz{};
  for (std::size_t axis = 0; axis < Rank; ++axis) xyz[axis] = point[Rank - 1 - axis];
  return xyz;
}

}  // namespace detail

/// Writes the result of labels_statistics() as a CSV table with one row for each object. The
/// columns are the same for every rank. Numbers read back exactly, and do not depend on the locale.
///
/// Throws io_error. An old file then stays as it was.
template <std::size_t Rank>
void write_csv(const std::filesystem::path& path,
               const std::vector<label_statistics<Rank>>& objects) {
  std::string table(detail::statistics_csv_header);
  const auto add = [&table](auto... values) { (detail::append_cell(table, values), ...); };
  for (const label_statistics<Rank>& object : objects) {
    add(object.label, object.area, object.mean_intensity, object.min_intensity,
        object.max_intensity, object.sum_intensity, object.standard_deviation_intensity);
    const auto first = detail::as_xyz(object.bbox_min);
    const auto last = detail::as_xyz(object.bbox_max);
    for (const auto value : detail::as_xyz(object.centroid)) add(value);
    for (const auto value : detail::as_xyz(object.mass_center)) add(value);
    for (const auto value : first) add(value);
    for (const auto value : last) add(value);
    for (std::size_t axis = 0; axis < 3; ++axis) add(last[axis] - first[axis] + 1);
    table.back() = '\n';
  }
  detail::write_file(path, table);
}

}  // namespace clespan
