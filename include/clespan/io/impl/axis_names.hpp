#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace clespan::detail {

/// In ASCII, whatever the locale.
inline std::string upper_case(std::string_view words) {
  std::string changed(words);
  for (char& letter : changed) {
    if (letter >= 'a' && letter <= 'z') letter = static_cast<char>(letter - 'a' + 'A');
  }
  return changed;
}

/// Whether each letter is one of T, Z, C, Y, X and S, none comes twice, and Y and X are there.
inline bool are_axis_names(std::string_view names) {
  return names.find_first_not_of("TZCYXS") == std::string_view::npos &&
         names.find('Y') != std::string_view::npos && names.find('X') != std::string_view::npos &&
         std::all_of(names.begin(), names.end(),
                     [&](char name) { return names.find(name) == names.rfind(name); });
}

}  // namespace clespan::detail
