#pragma once

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/base/text.hpp>

namespace clespan::detail {

CLESPAN_DECL void text_piece::append_to(std::string& out) const {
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

CLESPAN_DECL char* text_piece::write_whole_before(char* end) const {
  const bool negative = form_ == integer && static_cast<std::int64_t>(whole_) < 0;
  std::uint64_t rest = negative ? 0 - whole_ : whole_;
  do {
    *--end = static_cast<char>('0' + (rest % 10));
    rest /= 10;
  } while (rest > 0);
  if (negative) *--end = '-';
  return end;
}

CLESPAN_DECL void append_text(std::string& out, text_pieces pieces) {
  for (const text_piece& piece : pieces) piece.append_to(out);
}

CLESPAN_DECL std::string text(text_pieces pieces) {
  std::string out;
  append_text(out, pieces);
  return out;
}

CLESPAN_DECL bool contains_text(text_pieces whole, text_pieces part) {
  return text(whole).find(text(part)) != std::string::npos;
}

CLESPAN_DECL std::uint64_t hash_text(std::string_view bytes) {
  std::uint64_t hash = 0xcbf29ce484222325U;
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3U;
  return hash;
}

}  // namespace clespan::detail
