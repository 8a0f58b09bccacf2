#pragma once

#include <cstddef>
#include <ostream>
#include <string>
#include <vector>

#include <clespan/array/transfer.hpp>

namespace clespan {
namespace detail {

/// Prints nested brackets. Of a large array it shows, and transfers, only the corners.
template <class T>
void print_values(std::ostream& out, const array_ref& array, bool elide, std::size_t depth) {
  constexpr std::size_t edge = 3;
  const std::size_t count = array.extents.front();
  const bool skips = elide && count > 2 * edge;
  const bool is_row = array.extents.size() == 1;
  const std::string separator = is_row ? ", " : ",\n" + std::string(depth + 1, ' ');
  const auto print_range = [&](std::size_t first, std::size_t length) {
    std::vector<T> row;
    if (is_row) row = download<T>(array.home(), box_of(array, {first}, {length}, "printing"));
    for (std::size_t i = 0; i < length; ++i) {
      if (i > 0) out << separator;
      if (is_row) {
        out << +row[i];  // promoted, so that 8-bit pixels are numbers
      } else {
        print_values<T>(out, slice_of(array, 0, first + i), elide, depth + 1);
      }
    }
  };
  out << '[';
  print_range(0, skips ? edge : count);
  if (skips) {
    out << separator << "..." << separator;
    print_range(count - edge, edge);
  }
  out << ']';
}

}  // namespace detail

/// Prints the values, elided beyond 1000, and then the type, shape and device.
template <readable Array>
std::ostream& operator<<(std::ostream& out, const Array& array) {
  constexpr std::size_t most_in_full = 1000;
  const detail::array_ref& ref = detail::ref_of(array);
  if (ref.size() == 0) {
    out << "[]";
  } else {
    detail::print_values<detail::pixel_of<Array>>(out, ref, ref.size() > most_in_full, 0);
  }
  return out << (Array::rank() == 1 ? " " : "\n") << detail::describe(ref);
}

}  // namespace clespan
