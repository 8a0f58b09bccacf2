#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include <clespan/io/impl/axis_names.hpp>

namespace clespan::detail {

/// A name as its numbers, without leading zeros, and the text before, between and after them.
struct name_parts {
  explicit name_parts(std::string_view name) {
    constexpr std::string_view digits = "0123456789";
    for (;;) {
      const std::size_t start = (std::min)(name.find_first_of(digits), name.size());
      texts.push_back(upper_case(name.substr(0, start)));
      if (start == name.size()) return;
      const std::size_t end = (std::min)(name.find_first_not_of(digits, start), name.size());
      const std::size_t first = (std::min)(name.find_first_not_of('0', start), end - 1);
      numbers.emplace_back(name.substr(first, end - first));
      name.remove_prefix(end);
    }
  }

  /// Sorts as people count: 9 before 10.
  [[nodiscard]] std::string sort_key() const {
    std::string key = texts.front();
    for (std::size_t index = 0; index < numbers.size(); ++index) {
      key +=
          '0' + std::string(numbers[index].size(), '9') + '0' + numbers[index] + texts[index + 1];
    }
    return key;
  }

  std::vector<std::string> texts;
  std::vector<std::string> numbers;
};

inline void sort_naturally(std::vector<std::filesystem::path>& paths) {
  std::vector<std::pair<std::string, std::filesystem::path>> keyed;
  keyed.reserve(paths.size());
  for (const auto& path : paths)
    keyed.emplace_back(name_parts(path.filename().string()).sort_key(), path);
  std::sort(keyed.begin(), keyed.end());
  std::transform(keyed.begin(), keyed.end(), paths.begin(),
                 [](const auto& each) { return each.second; });
}

}  // namespace clespan::detail
