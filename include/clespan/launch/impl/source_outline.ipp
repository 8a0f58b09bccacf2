#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/launch/source_outline.hpp>

namespace clespan::detail {

CLESPAN_DECL bool is_identifier(std::string_view word) {
  for (const char letter : word) {
    if (!is_word_letter(letter)) return false;
  }
  return !word.empty() && !is_digit(word[0]);
}

/// The length of the word, comment, literal or single character that `rest` starts with.
CLESPAN_DECL std::size_t token_length(std::string_view rest) {
  std::size_t end = 1;
  if (is_word_letter(rest[0])) {
    while (end < rest.size() && is_word_letter(rest[end])) ++end;
  } else if (rest.starts_with("/*")) {
    end = (std::min)(rest.find("*/", 2), rest.size()) + 2;
  } else if (rest.starts_with("//")) {
    while (end < rest.size() && (rest[end] != '\n' || rest[end - 1] == '\\')) ++end;
  } else if (rest[0] == '"' || rest[0] == '\'') {
    while (end < rest.size() && rest[end] != rest[0] && rest[end] != '\n') {
      end += rest[end] == '\\' ? 2U : 1U;
    }
    if (end < rest.size() && rest[end] == rest[0]) ++end;
  } else if (rest.starts_with("\\\n") || rest.starts_with("##")) {
    end = 2;
  }
  return (std::min)(end, rest.size());
}

CLESPAN_DECL void note_directive(const tokens& line, source_outline& outline) {
  if (line.size() > 1 && line[1] == "include") outline.has_include = true;
  if (line.size() > 2 && line[1] == "define") {
    outline.items.push_back({line[2], {}, {}, tokens(line.begin() + 3, line.end()), false});
    outline.pastes_tokens = outline.pastes_tokens || contains(line, "##");
  }
}

CLESPAN_DECL tokens code_of(std::string_view source, source_outline& outline) {
  tokens code;
  tokens directive;
  while (!source.empty()) {
    const std::string_view token = source.substr(0, token_length(source));
    source.remove_prefix(token.size());
    if (token == "\n") {
      note_directive(directive, outline);
      directive.clear();
    } else if (static_cast<unsigned char>(token[0]) > ' ' && token != "\\\n" &&
               !token.starts_with("//") && !token.starts_with("/*")) {
      (token == "#" || !directive.empty() ? directive : code).push_back(token);
    }
  }
  return code;
}

/// Where the brackets open that close just before `end`; 0 if none do.
CLESPAN_DECL std::size_t opening_before(const tokens& code, std::size_t end) {
  if (end == 0 || code[end - 1] != ")") return 0;
  for (std::size_t depth = 0; end-- > 0;) {
    if (code[end] == ")") ++depth;
    if (code[end] == "(" && --depth == 0) return end;
  }
  return 0;
}

/// Where the attributes start that stand just before `end`.
CLESPAN_DECL std::size_t before_attributes(const tokens& code, std::size_t end) {
  for (;;) {
    const std::size_t open = opening_before(code, end);
    if (open == 0 || code[open - 1] != "__attribute__") return end;
    end = open - 1;
  }
}

/// Notes the function, if it is one, whose body (or semicolon) runs from `body` to `end`.
CLESPAN_DECL void note_function(const tokens& code, std::size_t body, std::size_t end,
                                source_outline& outline) {
  const std::size_t close = before_attributes(code, body);
  const std::size_t open = opening_before(code, close);
  if (open < 2 || !is_identifier(code[open - 1])) return;
  std::size_t begin = before_attributes(code, open - 1);
  while (begin > 0 && (is_identifier(code[begin - 1]) || code[begin - 1] == "*")) {
    begin = before_attributes(code, begin - 1);
  }
  // What follows an operator is a call in an initialiser.
  if (begin == open - 1 || (begin > 0 && code[begin - 1].find_first_of(";})") != 0)) return;
  outline.items.push_back({code[open - 1], tokens_between(code, begin, open),
                           tokens_between(code, open, close), tokens_between(code, close, end),
                           true});
}

CLESPAN_DECL source_outline outline_of(std::string_view source) {
  source_outline outline;
  const tokens code = code_of(source, outline);
  std::size_t depth = 0;
  std::size_t block = 0;
  std::size_t type_start = 0;
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (code[at] == "{") {
      if (depth++ == 0) block = at;
    } else if (code[at] == "}" && depth > 0) {
      if (--depth == 0) note_function(code, block, at + 1, outline);
    } else if (depth == 0 && code[at] == "typedef") {
      type_start = at + 1;
    } else if (depth == 0 && code[at] == ";" && type_start > 0) {
      outline.typedefs.push_back(tokens_between(code, std::exchange(type_start, 0), at + 1));
    } else if (depth == 0 && code[at] == ";") {
      note_function(code, at, at + 1, outline);
    }
  }
  // A function that is never closed is the compiler's to report.
  if (depth > 0) note_function(code, block, code.size(), outline);
  return outline;
}

CLESPAN_DECL std::vector<const source_item*> items_used_by(const source_outline& outline,
                                                           std::string_view name) {
  std::vector<const source_item*> used;
  const auto add = [&](std::string_view word) {
    for (const source_item& item : outline.items) {
      if (item.name == word && !contains(used, &item)) {
        used.push_back(&item);
      }
    }
  };
  add(name);
  for (std::size_t done = 0; done < used.size();) {
    const source_item& item = *used[done++];
    for (const std::string_view word : item.body) add(word);
  }
  return used;
}

}  // namespace clespan::detail
