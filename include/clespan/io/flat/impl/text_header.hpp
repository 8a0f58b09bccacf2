#pragma once

// Headers of lines with a name and a value.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/array/array_ref.hpp>
#include <clespan/base/impl/byte_file.hpp>
#include <clespan/io/impl/geometry.hpp>
#include <clespan/io/impl/words.hpp>

namespace clespan::detail {

/// The lines of a file, from an offset on.
class line_reader {
 public:
  line_reader(const byte_file& file, std::uint64_t offset) : file_(&file), offset_(offset) {}

  /// Without its end. Nothing after the last.
  std::optional<std::string> next() {
    if (offset_ >= file_->size()) return std::nullopt;
    std::string line;
    char letter = 0;
    while (ahead_.read_some(*file_, offset_, &letter, 1) == 1) {
      ++offset_;
      if (letter == '\n') break;
      if (line.size() == most_letters)
        file_->refuse({"it is damaged: a line of its header has no end"});
      line += letter;
    }
    if (line.empty() && letter != '\n') file_->refuse_past_end();
    if (line.ends_with('\r')) line.pop_back();
    return line;
  }

  [[nodiscard]] std::uint64_t offset() const { return offset_; }

 private:
  static constexpr std::size_t most_letters = std::size_t{1} << 24U;

  const byte_file* file_;
  std::uint64_t offset_;
  read_ahead ahead_;
};

/// Names count without their case and their spaces.
class text_header {
 public:
  explicit text_header(const byte_file& file) : file_(&file) {}

  void set(std::string_view name, std::string_view value) {
    values_[key_of(name)] = trimmed(value);
  }

  /// That of the first name that is there; otherwise empty.
  [[nodiscard]] std::string_view value(std::initializer_list<std::string_view> names) const {
    for (const std::string_view name : names) {
      if (const auto found = values_.find(key_of(name)); found != values_.end())
        return found->second;
    }
    return {};
  }

  [[noreturn]] void refuse_field(std::string_view name) const {
    if (value({name}).empty())
      file_->refuse({"it is truncated or damaged: its header has no '", name, "'"});
    file_->refuse(
        {"it is damaged or not supported: its '", name, "' is ", in_quotes(value({name}))});
  }

  [[nodiscard]] std::int64_t whole(std::string_view name, std::int64_t least, std::int64_t most,
                                   std::optional<std::int64_t> absent = {}) const {
    const std::optional<std::int64_t> found =
        value({name}).empty() ? absent : whole_in<std::int64_t>(value({name}));
    if (!found || *found < least || *found > most) refuse_field(name);
    return *found;
  }

  /// Exactly `count` words, or none if the field is not there.
  [[nodiscard]] std::vector<std::string_view> words(std::string_view name, std::size_t count,
                                                    std::string_view separators = blanks) const {
    std::vector<std::string_view> found = words_in(value({name}), separators);
    if (!found.empty() && found.size() != count) refuse_field(name);
    return found;
  }

  [[nodiscard]] std::vector<double> reals_in(std::string_view name, std::string_view list) const {
    std::vector<double> found;
    for (const std::string_view word : words_in(list, " \t(),")) {
      const std::optional<double> number = real_in(word);
      if (!number) refuse_field(name);
      found.push_back(*number);
    }
    return found;
  }

  /// Exactly `count` numbers, or none if no such field is there.
  [[nodiscard]] std::vector<double> reals(std::initializer_list<std::string_view> names,
                                          std::size_t count) const {
    for (const std::string_view name : names) {
      std::vector<double> found = reals_in(name, value({name}));
      if (found.size() == count) return found;
      if (!found.empty()) refuse_field(name);
    }
    return {};
  }

  [[nodiscard]] dims extents(std::string_view name, std::size_t count) const {
    dims found;
    for (const std::string_view word : words(name, count)) {
      found.push_back(whole_in<std::size_t>(word).value_or(0));
    }
    if (found.empty() || std::count(found.begin(), found.end(), 0U) > 0) refuse_field(name);
    return found;
  }

 private:
  static std::string key_of(std::string_view name) {
    std::string key = upper_case(trimmed(name));
    std::erase(key, ' ');
    return key;
  }

  const byte_file* file_;
  std::map<std::string, std::string> values_;
};

/// The first three, and zeros for those that are not there.
inline vector3 vector_in(const std::vector<double>& numbers, std::size_t first = 0,
                         std::size_t count = 3) {
  vector3 found{};
  for (std::size_t axis = 0; axis < 3 && axis < count && first + axis < numbers.size(); ++axis) {
    found.at(axis) = numbers[first + axis];
  }
  return found;
}

}  // namespace clespan::detail
