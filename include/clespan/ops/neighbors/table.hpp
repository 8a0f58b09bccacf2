#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/base/access.hpp>
#include <clespan/base/error.hpp>

namespace clespan {
namespace detail {

struct named_columns {
  std::vector<std::string> names;
  std::vector<std::vector<double>> values;

  /// Appends a column, unless there is one of that name.
  void add(std::string name, std::vector<double> column);

  [[nodiscard]] std::size_t find(std::string_view name) const;
};

}  // namespace detail

/// What labels_neighbors_statistics() returns: named columns with a row for each object, in order
/// of id. The first is "label".
class neighbor_table {
 public:
  /// The number of rows.
  [[nodiscard]] std::size_t size() const {
    return state_.values.empty() ? 0 : state_.values.front().size();
  }

  /// The names of the columns, in order.
  [[nodiscard]] std::vector<std::string> names() const { return state_.names; }

  /// A column. Throws argument_error if there is none of that name.
  [[nodiscard]] const std::vector<double>& operator[](std::string_view name) const&;
  /// A copy, which outlives a temporary table.
  [[nodiscard]] std::vector<double> operator[](std::string_view name) const&& {
    return (*this)[name];
  }

 private:
  friend struct detail::access;

  explicit neighbor_table(detail::named_columns columns) : state_(std::move(columns)) {}

  detail::named_columns state_;
};

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/neighbors/impl/table.ipp>
#endif
