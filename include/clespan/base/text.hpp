#pragma once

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

  void append_to(std::string& out) const;

 private:
  // No string is this long.
  static constexpr std::size_t c_string = SIZE_MAX;
  static constexpr std::size_t integer = SIZE_MAX - 1;
  static constexpr std::size_t natural = SIZE_MAX - 2;
  static constexpr std::size_t real = SIZE_MAX - 3;
  static constexpr std::size_t list_of_extents = SIZE_MAX - 4;

  char* write_whole_before(char* end) const;

  union {
    const void* data_;
    std::uint64_t whole_;
    double real_;
  };
  std::size_t form_;  // one of the constants, or else the length of data_
};

using text_pieces = std::initializer_list<text_piece>;

/// Adds the pieces to `out`, of which none may be a part.
void append_text(std::string& out, text_pieces pieces);

/// Joins the pieces. Numbers ignore the locale, and reals read back exactly.
std::string text(text_pieces pieces);

/// Whether the one text has the other in it.
bool contains_text(text_pieces whole, text_pieces part);

/// FNV-1a, for cache file names and checksums.
std::uint64_t hash_text(std::string_view bytes);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/base/impl/text.ipp>
#endif
