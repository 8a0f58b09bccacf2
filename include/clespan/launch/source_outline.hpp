#pragma once

// As much of OpenCL C as must be understood before compiling: which functions, macros and type
// names a source has. Conditionals are not evaluated, so the outline holds all their branches.

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <type_traits>
#include <vector>

#include <clespan/base/error.hpp>

namespace clespan::detail {

/// Parts of a source text, which must outlive them.
using tokens = std::vector<std::string_view>;

template <class T>
bool contains(const std::vector<T>& list, const std::type_identity_t<T>& wanted) {
  return std::find(list.begin(), list.end(), wanted) != list.end();
}

constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

constexpr bool is_word_letter(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_' ||
         is_digit(letter);
}

bool is_identifier(std::string_view word);

/// A function or a macro.
struct source_item {
  std::string_view name;
  tokens head;        // of a function: from its first specifier to its name
  tokens parameters;  // of a function: with the brackets
  tokens body;
  bool is_function = false;

  [[nodiscard]] bool is_kernel() const {
    return contains(head, "kernel") || contains(head, "__kernel");
  }
};

struct source_outline {
  std::vector<source_item> items;
  std::vector<tokens> typedefs;  // each from the word after `typedef` to the semicolon
  bool has_include = false;
  bool pastes_tokens = false;
};

/// The tokens outside comments and directives. The directives go into `outline`.
tokens code_of(std::string_view source, source_outline& outline);

inline tokens tokens_between(const tokens& code, std::size_t begin, std::size_t end) {
  return tokens(code.data() + begin, code.data() + end);
}

/// `source` ends with a line feed, and has no other kind of line end.
source_outline outline_of(std::string_view source);

/// The items of that name, and all that they use, however indirectly.
std::vector<const source_item*> items_used_by(const source_outline& outline, std::string_view name);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/launch/impl/source_outline.ipp>
#endif
