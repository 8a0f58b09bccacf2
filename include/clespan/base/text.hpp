#pragma once

#include <charconv>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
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
  text_piece(const char* words) noexcept : data_(words), form_(c_string) {}
  text_piece(std::string_view words) noexcept : data_(words.data()), form_(words.size()) {}
  text_piece(const std::string& words) noexcept : data_(words.data()), form_(words.size()) {}
  text_piece(const std::vector<std::size_t>& extents) noexcept
      : data_(&extents), form_(list_of_extents) {}
  text_piece(double value) noexcept : real_(value), form_(real) {}
  template <std::signed_integral T>
  text_piece(T value) noexcept : whole_(static_cast<std::uint64_t>(value)), form_(integer) {}
  template <std::unsigned_integral T>
  text_piece(T value) noexcept : whole_(value), form_(natural) {}

  CLESPAN_HOST_CONTROL void append_to(std::string& out) const {
    if (form_ == list_of_extents) {
      const auto& extents = *static_cast<const std::vector<std::size_t>*>(data_);
      for (std::size_t axis = 0; axis < extents.size(); ++axis) {
        text_piece(axis == 0 ? "(" : ", ").append_to(out);
        text_piece(extents[axis]).append_to(out);
      }
      text_piece(extents.empty() ? "()" : ")").append_to(out);
      return;
    }
    char digits[32];
    char* first = digits;
    char* end = digits + sizeof(digits);
    if (form_ == real) {
      end = std::to_chars(first, end, real_).ptr;
    } else if (form_ == integer || form_ == natural) {
      first = write_whole_before(end);
    } else {
      const auto* words = static_cast<const char*>(data_);
      out.append(words, form_ == c_string ? std::strlen(words) : form_);
      return;
    }
    out.append(first, static_cast<std::size_t>(end - first));
  }

 private:
  // No string is this long.
  static constexpr std::size_t c_string = SIZE_MAX;
  static constexpr std::size_t integer = SIZE_MAX - 1;
  static constexpr std::size_t natural = SIZE_MAX - 2;
  static constexpr std::size_t real = SIZE_MAX - 3;
  static constexpr std::size_t list_of_extents = SIZE_MAX - 4;

  char* write_whole_before(char* end) const {
    const bool negative = form_ == integer && static_cast<std::int64_t>(whole_) < 0;
    std::uint64_t rest = negative ? 0 - whole_ : whole_;
    do {
      *--end = static_cast<char>('0' + (rest % 10));
      rest /= 10;
    } while (rest > 0);
    if (negative) *--end = '-';
    return end;
  }

  union {
    const void* data_;
    std::uint64_t whole_;
    double real_;
  };
  std::size_t form_;  // one of the constants, or else the length of data_
};

using text_pieces = std::initializer_list<text_piece>;

/// Adds the pieces to `out`, of which none may be a part.
CLESPAN_HOST_CONTROL inline void append_text(std::string& out, text_pieces pieces) {
  for (const text_piece& piece : pieces) piece.append_to(out);
}

/// Joins the pieces. Numbers ignore the locale, and reals read back exactly.
CLESPAN_HOST_CONTROL inline std::string text(text_pieces pieces) {
  std::string out;
  append_text(out, pieces);
  return out;
}

/// Whether the one text has the other in it.
CLESPAN_HOST_CONTROL inline bool contains_text(text_pieces whole, text_pieces part) {
  return text(whole).find(text(part)) != std::string::npos;
}

/// FNV-1a, for cache file names and checksums.
inline std::uint64_t hash_text(std::string_view bytes) {
  std::uint64_t hash = 0xcbf29ce484222325U;
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3U;
  return hash;
}

}  // namespace clespan::detail
