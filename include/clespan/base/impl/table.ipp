#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/base/table.hpp>

namespace clespan {

CLESPAN_DECL table::column table::column::cells_at(const std::vector<std::size_t>& rows) const {
  column some{name, is_text};
  some.pad_to(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i] >= size()) continue;
    if (is_text) {
      some.texts[i] = texts[rows[i]];
    } else {
      some.numbers[i] = numbers[rows[i]];
    }
  }
  return some;
}

CLESPAN_DECL void table::column::pad_to(std::size_t rows) {
  is_text ? texts.resize(rows) : numbers.resize(rows, std::numeric_limits<double>::quiet_NaN());
}

CLESPAN_DECL std::vector<std::string> table::names() const {
  std::vector<std::string> all;
  all.reserve(columns_.size());
  for (const column& each : columns_) all.push_back(each.name);
  return all;
}

CLESPAN_DECL const table::column* table::find(std::string_view name) const {
  for (const column& each : columns_) {
    if (each.name == name) return &each;
  }
  return nullptr;
}

CLESPAN_DECL const table::column& table::at(std::string_view name) const {
  if (const column* found = find(name)) return *found;
  std::string others;
  for (const column& each : columns_)
    detail::append_text(others, {others.empty() ? "" : ", ", each.name});
  detail::fail<argument_error>({"table: there is no column '", name, "' among (", others, ")"});
}

CLESPAN_DECL const table::column& table::at(std::string_view name, bool is_text) const {
  const column& found = at(name);
  if (found.is_text != is_text) {
    detail::fail<argument_error>({"table: the column '", name, "' holds ",
                                  is_text ? "numbers, not text" : "text, not numbers"});
  }
  return found;
}

CLESPAN_DECL std::span<const double> table::numbers(std::string_view name) const& {
  return at(name, false).numbers;
}
CLESPAN_DECL std::span<const std::string> table::text(std::string_view name) const& {
  return at(name, true).texts;
}
CLESPAN_DECL std::vector<double> table::numbers(std::string_view name) const&& {
  return at(name, false).numbers;
}
CLESPAN_DECL std::vector<std::string> table::text(std::string_view name) const&& {
  return at(name, true).texts;
}

CLESPAN_DECL table& table::insert(column added, std::size_t place) {
  if (has(added.name))
    detail::fail<argument_error>({"table: there is a column '", added.name, "' already"});
  if (!columns_.empty() && added.size() != rows()) {
    detail::fail<shape_error>({"table: the column '", added.name, "' has ", added.size(),
                               " cells, but there are ", rows(), " rows"});
  }
  columns_.insert(columns_.begin() + static_cast<std::ptrdiff_t>(place), std::move(added));
  return *this;
}

CLESPAN_DECL table& table::add(std::string_view name, std::vector<double> values) {
  return insert({std::string(name), false, std::move(values)}, columns_.size());
}

CLESPAN_DECL table& table::add_text(std::string_view name, std::vector<std::string> values) {
  return insert({std::string(name), true, {}, std::move(values)}, columns_.size());
}

CLESPAN_DECL table& table::tag(std::string_view name, std::string_view value) {
  return insert({std::string(name), true, {}, std::vector(rows(), std::string(value))}, 0);
}

CLESPAN_DECL table& table::tag(std::string_view name, double value) {
  return insert({std::string(name), false, std::vector(rows(), value)}, 0);
}

CLESPAN_DECL table table::select(const std::vector<std::string>& names) const {
  table some;
  for (const std::string& name : names) some.insert(at(name), some.columns_.size());
  return some;
}

CLESPAN_DECL table table::rows_at(const std::vector<std::size_t>& rows) const {
  table some;
  for (const column& each : columns_) some.columns_.push_back(each.cells_at(rows));
  return some;
}

CLESPAN_DECL table table::filter(std::string_view name, double least, double greatest) const {
  if (const bool is_range = least <= greatest; !is_range) {
    detail::fail<argument_error>(
        {"table: the bounds ", least, " and ", greatest, " must be numbers, the lower one first"});
  }
  const std::span<const double> values = numbers(name);
  return filter([&](std::size_t row) { return values[row] >= least && values[row] <= greatest; });
}

CLESPAN_DECL std::vector<std::string> table::keys_of_rows(
    const std::vector<std::string>& keys) const {
  std::vector<std::string> joined(rows());
  for (const std::string& key : keys) {
    const column& cells = at(key);
    for (std::size_t row = 0; row < joined.size(); ++row) {
      if (cells.is_text) {
        detail::append_text(joined[row], {cells.texts[row].size(), ":", cells.texts[row]});
      } else {
        detail::append_text(joined[row], {cells.numbers[row] + 0.0, ";"});  // -0 is 0
      }
    }
  }
  return joined;
}

CLESPAN_DECL table table::join(const table& other, const std::vector<std::string>& keys) const {
  for (const std::string& key : keys) static_cast<void>(other.at(key, is_text(key)));
  std::map<std::string, std::size_t> row_of;
  for (std::string& key : other.keys_of_rows(keys)) {
    if (!row_of.emplace(std::move(key), row_of.size()).second) {
      detail::fail<argument_error>({"table: row ", row_of.size(),
                                    " of the joined table repeats the keys of an "
                                    "earlier one; name all of them, as in {\"frame\", \"label\"}"});
    }
  }
  std::vector<std::size_t> partners;
  for (const std::string& key : keys_of_rows(keys)) {
    const auto found = row_of.find(key);
    partners.push_back(found == row_of.end() ? SIZE_MAX : found->second);
  }
  table joined = *this;
  for (const column& each : other.columns_) {
    bool is_key = false;
    for (const std::string& key : keys) is_key = is_key || key == each.name;
    if (!is_key) joined.insert(each.cells_at(partners), joined.columns_.size());
  }
  return joined;
}

CLESPAN_DECL table& table::append(const table& other) {
  for (const column& each : other.columns_) {
    if (has(each.name)) static_cast<void>(at(each.name, each.is_text));
  }
  const std::size_t own = rows();
  const std::size_t more = other.rows();
  for (const column& each : other.columns_) {
    if (!has(each.name)) columns_.push_back({each.name, each.is_text});
  }
  for (column& each : columns_) {
    each.pad_to(own + more);
    const column* const from = other.find(each.name);
    for (std::size_t row = 0; from != nullptr && row < more; ++row) {
      if (each.is_text) {
        each.texts[own + row] = from->texts[row];
      } else {
        each.numbers[own + row] = from->numbers[row];
      }
    }
  }
  return *this;
}

}  // namespace clespan
