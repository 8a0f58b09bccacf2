#pragma once

#include <string>

#include <clespan/base/table.hpp>

/// Adds those columns of `more`, which has the same rows, that the table lacks.
inline void add_new_columns(clespan::table& rows, const clespan::table& more) {
  for (const std::string& name : more.names()) {
    if (!rows.has(name)) rows.add(name, {more.numbers(name).begin(), more.numbers(name).end()});
  }
}
