#pragma once

#include <array>
#include <bit>
#include <charconv>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/base/config.hpp>

namespace clespan::detail {

/// A string, number or list of extents on its way into a text. It does not own what it shows, and
/// is kept small so that the many places that can throw compile quickly.
class text_piece {
 public:
  text_piece(std::string_view words) : data_(words.data()), value_(words.size()) {}
  text_piece(const char* words) : text_piece(std::string_view(words)) {}
  text_piece(const std::string& words) : text_piece(std::string_view(words)) {}
  text_piece(const std::vector<std::size_t>& extents)
      : kind_(kind::extents), data_(extents.data()), value_(extents.size()) {}
  text_piece(double value) : kind_(kind::real), value_(std::bit_cast<std::uint64_t>(value)) {}
  template <std::signed_integral T>
  text_piece(T value) : kind_(kind::integer), value_(static_cast<std::uint64_t>(value)) {}
  template <std::unsigned_integral T>
  text_piece(T value) : kind_(kind::natural), value_(value) {}

  CLESPAN_HOST_CONTROL void append_to(std::string& out) const {
    switch (kind_) {
      case kind::words:
        out.append(static_cast<const char*>(data_), value_);
        break;
      case kind::integer:
        append_number(out, static_cast<std::int64_t>(value_));
        break;
      case kind::natural:
        append_number(out, value_);
        break;
      case kind::real:
        append_number(out, std::bit_cast<double>(value_));
        break;
      case kind::extents:
        out += '(';
        for (std::size_t axis = 0; axis < value_; ++axis) {
          if (axis > 0) out += ", ";
          append_number(out, std::uint64_t{static_cast<const std::size_t*>(data_)[axis]});
        }
        out += ')';
        break;
    }
  }

 private:
  enum class kind : std::uint8_t { words, integer, natural, real, extents };

  template <class T>
  static void append_number(std::string& out, T value) {
    std::array<char, 32> digits{};
    const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr;
    out.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
  }

  kind kind_ = kind::words;
  const void* data_ = nullptr;
  std::uint64_t value_;  // the number itself, or the length of data_
};

using text_pieces = std::initializer_list<text_piece>;

/// Joins the pieces. Numbers ignore the locale, and reals read back exactly.
CLESPAN_HOST_CONTROL inline std::string text(text_pieces pieces) {
  std::string out;
  for (const text_piece& piece : pieces) piece.append_to(out);
  return out;
}

/// FNV-1a, for cache file names and checksums.
inline std::uint64_t hash_text(std::string_view bytes) {
  std::uint64_t hash = 0xcbf29ce484222325U;
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3U;
  return hash;
}

}  // namespace clespan::detail
