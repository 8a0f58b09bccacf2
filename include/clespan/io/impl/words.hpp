#pragma once

// The text of headers.

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include <clespan/io/impl/axis_names.hpp>
#include <clespan/io/impl/calibration.hpp>

namespace clespan::detail {

inline constexpr std::string_view blanks{" \t\r\n\0", 5};

inline std::string_view trimmed(std::string_view words) {
  words.remove_prefix((std::min)(words.find_first_not_of(blanks), words.size()));
  return words.substr(0, words.find_last_not_of(blanks) + 1);
}

/// What stands between any of the separators, and is not empty.
inline std::vector<std::string_view> words_in(std::string_view line,
                                              std::string_view separators = blanks) {
  std::vector<std::string_view> words;
  for (std::size_t start = 0; start < line.size();) {
    const std::size_t end = (std::min)(line.find_first_of(separators, start), line.size());
    if (end > start) words.push_back(line.substr(start, end - start));
    start = end + 1;
  }
  return words;
}

/// A file's text, made fit for a message.
inline std::string in_quotes(std::string_view words) {
  std::string shown(words.substr(0, 60));
  std::replace_if(
      shown.begin(), shown.end(), [](char letter) { return letter < ' ' || letter > '~'; }, '?');
  return "'" + shown + "'";
}

/// Nothing unless the word is a whole number that `T` holds.
template <class T>
std::optional<T> whole_in(std::string_view word, int base = 10) {
  if (word.starts_with('+')) word.remove_prefix(1);
  T value{};
  const char* const first = word.data();  // NOLINT(bugprone-suspicious-stringview-data-usage)
  const auto [end, problem] = std::from_chars(first, first + word.size(), value, base);
  if (problem != std::errc() || end != first + word.size()) return std::nullopt;
  return value;
}

/// Nothing unless the word is a number, NaN or an infinity.
inline std::optional<double> real_in(std::string_view word) {
  const std::string name = upper_case(word.substr(word.starts_with('-') || word.starts_with('+')));
  if (name == "NAN") return std::nan("");
  if (name == "INF" || name == "INFINITY") return word.starts_with('-') ? -HUGE_VAL : HUGE_VAL;
  const std::optional<double> value = described_number(word);
  return value && std::isnan(*value) ? std::nullopt : value;
}

}  // namespace clespan::detail
