#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/ops/neighbors/table.hpp>

namespace clespan {

namespace detail {

CLESPAN_DECL void named_columns::add(std::string name, std::vector<double> column) {
  if (find(name) < names.size()) return;
  names.push_back(std::move(name));
  values.push_back(std::move(column));
}

CLESPAN_DECL std::size_t named_columns::find(std::string_view name) const {
  std::size_t index = 0;
  while (index < names.size() && names[index] != name) ++index;
  return index;
}

}  // namespace detail

CLESPAN_DECL const std::vector<double>& neighbor_table::operator[](std::string_view name) const& {
  const std::size_t index = state_.find(name);
  if (index == state_.names.size()) {
    detail::fail<argument_error>({"neighbor_table: no column is named '", name, "'"});
  }
  return state_.values[index];
}

}  // namespace clespan
