#pragma once

#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/base/error.hpp>
#include <clespan/base/table.hpp>
#include <clespan/ops/measure/label_statistics.hpp>

namespace clespan {

/// A column of numbers for write_csv().
struct csv_column {
  std::string name;
  std::vector<double> values;  ///< One for each row.
};

/// What write_csv() adds after the usual columns.
struct csv_options {
  bool volume = false;  ///< The physical size. A table of extended rows always has it.
  std::vector<csv_column> columns{};  ///< Further ones, such as the numbers of neighbours.
};

namespace detail {
template <class Row>
concept extended_row =
    std::same_as<Row, extended_label_statistics<std::tuple_size_v<typename Row::matrix>>>;
template <class Row>
concept frame_row = std::same_as<Row, frame_statistics<std::tuple_size_v<decltype(Row::centroid)>>>;
}  // namespace detail

/// Writes the result of labels_statistics() as a CSV table with one row for each object. The
/// columns are the same for every rank. Numbers read back exactly, and do not depend on the locale.
///
/// Throws io_error, or shape_error for a further column of another length. An old file then stays
/// as it was.
template <std::size_t Rank>
void write_csv(const std::filesystem::path& path,
               const std::vector<label_statistics<Rank>>& objects, const csv_options& options = {});

/// As above, of frames: the first column is `frame`.
template <detail::frame_row Row>
void write_csv(const std::filesystem::path& path, const std::vector<Row>& objects,
               const csv_options& options = {});

/// As above, for the result of extended_labels_statistics().
template <detail::extended_row Row>
void write_csv(const std::filesystem::path& path, const std::vector<Row>& objects,
               const csv_options& options = {});

/// As above, for a table. Its text is always in quotes, and an apostrophe goes before what a
/// spreadsheet would take for a formula. Throws argument_error if it has no columns.
template <std::same_as<table> Table>
void write_csv(const std::filesystem::path& path, const Table& rows);

/// The columns that write_csv() gives the result of labels_statistics(), as a table.
template <std::size_t Rank>
[[nodiscard]] table as_table(const std::vector<label_statistics<Rank>>& objects,
                             const csv_options& options = {});

/// As write_csv() above, for columns alone. Throws argument_error if there is none.
inline void write_csv(const std::filesystem::path& path, const std::vector<csv_column>& columns);

}  // namespace clespan

#include <clespan/io/impl/csv.ipp>
