#pragma once

#include <algorithm>
#include <span>

#include <clespan/base/file.hpp>
#include <clespan/io/csv.hpp>

namespace clespan {

namespace detail {

inline constexpr std::string_view statistics_csv_header =
    "label,area,mean_intensity,min_intensity,max_intensity,sum_intensity,"
    "standard_deviation_intensity,centroid_x,centroid_y,centroid_z,"
    "mass_center_x,mass_center_y,mass_center_z,bbox_min_x,bbox_min_y,bbox_min_z,"
    "bbox_max_x,bbox_max_y,bbox_max_z,bbox_width,bbox_height,bbox_depth,";

inline constexpr std::string_view extended_csv_header =
    "sum_x,sum_y,sum_z,sum_intensity_times_x,sum_intensity_times_y,sum_intensity_times_z,"
    "sum_distance_to_centroid,mean_distance_to_centroid,max_distance_to_centroid,"
    "mean_max_distance_to_centroid_ratio,sum_distance_to_mass_center,mean_distance_to_mass_center,"
    "max_distance_to_mass_center,mean_max_distance_to_mass_center_ratio,"
    "axis_1_length,axis_1_x,axis_1_y,axis_1_z,axis_2_length,axis_2_x,axis_2_y,axis_2_z,"
    "axis_3_length,axis_3_x,axis_3_y,axis_3_z,";

template <class Number>
void append_cell(std::string& out, Number value) {
  // The sign of a NaN differs between processors, and means nothing.
  (std::isnan(static_cast<double>(value)) ? text_piece("nan") : text_piece(value)).append_to(out);
  out += ',';
}

/// An id or a count reads 100000, where the shortest form of a real is 1e+05.
inline void append_number(std::string& out, double value) {
  if (std::abs(value) <= 0x1p53 && value == std::floor(value)) {
    append_cell(out, static_cast<std::int64_t>(value));
  } else {
    append_cell(out, value);
  }
}

/// Quotes a name where that is needed, and keeps a spreadsheet from taking it for a formula.
inline void append_name(std::string& out, std::string_view name, bool is_quoted = false) {
  is_quoted =
      is_quoted || name.empty() || name.find_first_of(",;\"\t\r\n") != std::string_view::npos;
  // Some spreadsheets trim a cell before they look at it.
  const std::string_view trimmed =
      name.substr((std::min)(name.find_first_not_of(' '), name.size()));
  if (is_quoted) out += '"';
  if (trimmed.find_first_of("=+-@\t\r\n") == 0) out += '\'';
  for (const char letter : name) out.append(letter == '"' ? 2 : 1, letter);
  out += is_quoted ? "\"," : ",";
}

/// Writes `header` and what `append_row` gives for each row, both followed by `columns`.
inline void write_table(const std::filesystem::path& path, std::string header, std::size_t rows,
                        function_ref<void(std::string&, std::size_t)> append_row,
                        const std::vector<csv_column>& columns) {
  std::string out = std::move(header);
  for (const csv_column& column : columns) {
    if (column.values.size() != rows) {
      fail<shape_error>({"write_csv: the column '", column.name, "' has ", column.values.size(),
                         " values, but the table has ", rows, " rows"});
    }
    append_name(out, column.name);
  }
  if (out.empty()) fail<argument_error>({"write_csv: there are no columns"});
  out.back() = '\n';
  for (std::size_t row = 0; row < rows; ++row) {
    append_row(out, row);
    for (const csv_column& column : columns) append_number(out, column.values[row]);
    out.back() = '\n';
  }
  detail::write_file(path, out);
}

/// A point in the order of the columns, with 0 on the axes that the image lacks.
template <class Number, std::size_t Rank>
std::array<Number, 3> as_xyz(const std::array<Number, Rank>& point) {
  std::array<Number, 3> xyz{};
  for (std::size_t axis = 0; axis < Rank; ++axis) xyz[axis] = point[Rank - 1 - axis];
  return xyz;
}

template <std::size_t Rank>
void visit_statistics(const label_statistics<Rank>& object, bool with_volume, const auto& add) {
  add(object.label, object.area, object.mean_intensity, object.min_intensity, object.max_intensity,
      object.sum_intensity, object.standard_deviation_intensity);
  const auto first = as_xyz(object.bbox_min);
  const auto last = as_xyz(object.bbox_max);
  for (const auto value : as_xyz(object.centroid)) add(value);
  for (const auto value : as_xyz(object.mass_center)) add(value);
  for (const auto value : first) add(value);
  for (const auto value : last) add(value);
  for (std::size_t axis = 0; axis < 3; ++axis) add(last[axis] - first[axis] + 1);
  if (with_volume) add(object.volume());
}

template <std::size_t Rank>
void append_statistics(std::string& out, const label_statistics<Rank>& object, bool with_volume) {
  visit_statistics(object, with_volume,
                   [&out](auto... values) { (append_cell(out, values), ...); });
}

template <std::size_t Rank>
void append_extended(std::string& out, const extended_label_statistics<Rank>& object) {
  const auto add = [&out](auto... values) { (append_cell(out, values), ...); };
  append_statistics<Rank>(out, object, true);
  for (const auto value : as_xyz(object.sum_position)) add(value);
  for (const auto value : as_xyz(object.sum_intensity_times_position)) add(value);
  add(object.sum_distance_to_centroid, object.mean_distance_to_centroid,
      object.max_distance_to_centroid, object.mean_max_distance_to_centroid_ratio());
  add(object.sum_distance_to_mass_center, object.mean_distance_to_mass_center,
      object.max_distance_to_mass_center, object.mean_max_distance_to_mass_center_ratio());
  for (std::size_t k = 0; k < Rank; ++k) {
    add(object.axis_lengths[k]);
    for (const auto value : as_xyz(object.axis_directions[k])) add(value);
  }
  for (std::size_t k = Rank; k < 3; ++k) out += "0,0,0,0,";
}

}  // namespace detail

template <std::size_t Rank>
void write_csv(const std::filesystem::path& path,
               const std::vector<label_statistics<Rank>>& objects, const csv_options& options) {
  detail::write_table(
      path, detail::text({detail::statistics_csv_header, options.volume ? "volume," : ""}),
      objects.size(),
      [&](std::string& out, std::size_t row) {
        detail::append_statistics(out, objects[row], options.volume);
      },
      options.columns);
}

template <detail::frame_row Row>
void write_csv(const std::filesystem::path& path, const std::vector<Row>& objects,
               const csv_options& options) {
  detail::write_table(
      path,
      detail::text({"frame,", detail::statistics_csv_header, options.volume ? "volume," : ""}),
      objects.size(),
      [&](std::string& out, std::size_t row) {
        detail::append_cell(out, objects[row].frame);
        detail::append_statistics(out, objects[row], options.volume);
      },
      options.columns);
}

template <detail::extended_row Row>
void write_csv(const std::filesystem::path& path, const std::vector<Row>& objects,
               const csv_options& options) {
  detail::write_table(
      path, detail::text({detail::statistics_csv_header, "volume,", detail::extended_csv_header}),
      objects.size(),
      [&](std::string& out, std::size_t row) { detail::append_extended(out, objects[row]); },
      options.columns);
}

template <std::same_as<table> Table>
void write_csv(const std::filesystem::path& path, const Table& rows) {
  std::string header;
  std::vector<std::span<const double>> numbers;
  std::vector<std::span<const std::string>> texts;
  for (const std::string& name : rows.names()) {
    detail::append_name(header, name);
    numbers.push_back(rows.is_text(name) ? std::span<const double>() : rows.numbers(name));
    texts.push_back(rows.is_text(name) ? rows.text(name) : std::span<const std::string>());
  }
  const auto append_row = [&](std::string& out, std::size_t row) {
    for (std::size_t k = 0; k < texts.size(); ++k) {
      texts[k].empty() ? detail::append_number(out, numbers[k][row])
                       : detail::append_name(out, texts[k][row], true);
    }
  };
  // Without this mark, a spreadsheet takes UTF-8 for its system's code page.
  const auto is_ascii = [](const std::string& cell) {
    return std::all_of(cell.begin(), cell.end(), [](unsigned char letter) { return letter < 128; });
  };
  bool is_plain = is_ascii(header);
  for (const auto& column : texts)
    is_plain = is_plain && std::all_of(column.begin(), column.end(), is_ascii);
  detail::write_table(path, (is_plain ? "" : "\xEF\xBB\xBF") + header, rows.rows(), append_row, {});
}

template <std::size_t Rank>
table as_table(const std::vector<label_statistics<Rank>>& objects, const csv_options& options) {
  std::vector<csv_column> columns;
  const std::string header =
      detail::text({detail::statistics_csv_header, options.volume ? "volume," : ""});
  for (std::size_t start = 0; start < header.size(); start += columns.back().name.size() + 1) {
    columns.push_back({header.substr(start, header.find(',', start) - start), {}});
  }
  for (const label_statistics<Rank>& object : objects) {
    auto column = columns.begin();
    detail::visit_statistics(object, options.volume, [&](auto... values) {
      (column++->values.push_back(static_cast<double>(values)), ...);
    });
  }
  columns.insert(columns.end(), options.columns.begin(), options.columns.end());
  table rows;
  for (csv_column& column : columns) rows.add(column.name, std::move(column.values));
  return rows;
}

inline void write_csv(const std::filesystem::path& path, const std::vector<csv_column>& columns) {
  detail::write_table(
      path, {}, columns.empty() ? 0 : columns[0].values.size(), [](std::string&, std::size_t) {},
      columns);
}

}  // namespace clespan
