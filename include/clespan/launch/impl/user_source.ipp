#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/launch/user_source.hpp>

namespace clespan::detail {

/// `words` as a C string literal. Question marks could form trigraphs.
CLESPAN_DECL std::string string_literal(std::string_view words) {
  std::string literal = "\"";
  for (const char letter : words) {
    const auto byte = static_cast<unsigned char>(letter);
    if (letter == '"' || letter == '\\' || letter == '?') literal += '\\';
    if (byte >= ' ') {
      literal += letter;
    } else {
      append_text(literal, {"\\0", byte / 8, byte % 8});
    }
  }
  return text({literal, "\""});
}

/// The text with line feeds for line ends, and no byte-order mark.
CLESPAN_DECL std::string plain_lines(const source_file& file) {
  std::string_view rest = file.text;
  if (rest.find('\0') != std::string_view::npos) {
    fail<argument_error>({"program: ", file.name, " holds a zero byte, so it is not OpenCL C"});
  }
  if (rest.starts_with("\xEF\xBB\xBF")) rest.remove_prefix(3);
  std::string lines;
  for (; !rest.empty(); rest.remove_prefix(1)) {
    if (!rest.starts_with("\r\n")) lines += rest[0] == '\r' ? '\n' : rest[0];
  }
  return lines;
}

CLESPAN_DECL std::size_t count_lines(std::string_view source) {
  std::size_t lines = 0;
  for (const char letter : source) lines += letter == '\n' ? 1 : 0;
  return lines;
}

CLESPAN_DECL user_source::user_source(const std::vector<source_file>& files,
                                      const program_options& options) {
  if (files.empty()) fail<argument_error>({"program: the list of sources is empty"});
  for (const define& macro : options.defines) text_ += access::state(macro);
  for (const source_file& file : files) {
    append_text(name_, {name_.empty() ? "" : " + ", file.name});
    append_text(text_, {"#line 1 ", string_literal(file.name), "\n"});
    starts_.push_back({count_lines(text_), file.name});
    append_text(text_, {plain_lines(file), "\n\n"});  // the second outlasts a final backslash
  }
  outline_ = outline_of(text_);
  for (const source_item& item : outline_.items) {
    uses_dialect_ = uses_dialect_ || takes_dialect_arrays(item);
  }
  const bool wants_warnings = options.flags.find("-Werror") != std::string::npos;
  flags_ = text({wants_warnings ? "" : "-w ", options.flags});
  // An included file may have changed, which no cache of ours or the driver's would notice.
  if (outline_.has_include) ending_ = unique_comment();
}

CLESPAN_DECL bool user_source::may_generate(std::string_view kernel) const {
  if (uses_dialect_) return false;
  for (const source_item& item : outline_.items) {
    if (contains(item.body, kernel)) return true;
  }
  source_outline ignored;
  return outline_.has_include || outline_.pastes_tokens || flags_.find("-D") != std::string::npos ||
         contains(code_of(text_, ignored), kernel);
}

CLESPAN_DECL built_source user_source::build(device_state& owner, std::string_view preamble,
                                             std::string_view kernel) const {
  const std::string own = uses_dialect_ ? text_for(kernel) : text_;
  const program_text described{name_, text({preamble, with_probes(own), ending_}),
                               text({"-cl-kernel-arg-info ", flags_})};
  program_text whole = described.source.find(placeholder_parameter) == std::string::npos
                           ? described
                           : program_text{name_, text({preamble, own, ending_}), flags_};
  try {
    compiled_program& program = owner.programs.get(
        owner.context()(), text({"user ", flags_, "\n", whole.source}), [&] { return whole; });
    return {&program, &signatures_of(owner, program, described, outline_.has_include)};
  } catch (const build_error& failure) {
    // What NVIDIA's compiler and Oclgrind's call the text.
    std::string log = with_own_lines(failure.what(), "<kernel>", count_lines(preamble));
    if (text_.find("input.cl") == std::string::npos)
      log = with_own_lines(log, "input.cl", count_lines(preamble));
    throw build_error(log);
  }
}

CLESPAN_DECL std::string user_source::with_own_lines(std::string_view log,
                                                     std::string_view placeholder,
                                                     std::size_t preamble_lines) const {
  const std::string unnamed = text({placeholder, ":"});
  std::string result;
  for (std::size_t at = log.find(unnamed); at != std::string_view::npos; at = log.find(unnamed)) {
    const std::size_t digits = at + unnamed.size();
    std::size_t line = 0;
    std::size_t length = digits;
    for (; length < log.size() && is_digit(log[length]); ++length) {
      line = (10 * line) + static_cast<std::size_t>(log[length] - '0');
    }
    std::string place(log.substr(at, length - at));
    for (const auto& [lines_before, name] : starts_) {
      const std::size_t start = preamble_lines + lines_before;
      if (line > start) place = text({name, ":", line - start});
    }
    append_text(result, {log.substr(0, at), place});
    log.remove_prefix(length);
  }
  return text({result, log});
}

// Spaces take the place of other functions, so that all else stays where it is.
CLESPAN_DECL std::string user_source::text_for(std::string_view kernel) const {
  const std::vector<const source_item*> used = items_used_by(outline_, kernel);
  std::string kept = text_;
  for (const source_item& item : outline_.items) {
    if (!item.is_function || contains(used, &item)) continue;
    for (const tokens* part : {&item.head, &item.parameters, &item.body}) {
      for (const std::string_view token : *part) {
        for (std::size_t at = 0; at < token.size(); ++at) {
          if (token[at] != '\n') kept[offset_of(token) + at] = ' ';
        }
      }
    }
  }
  return kept;
}

// Drivers report a parameter's type by its typedef name. An empty kernel after each simple
// typedef, on the same line and so under the same conditionals, makes them say what it means.
// NVIDIA's compiler cannot describe a kernel with no parameters, so such a one gets a
// placeholder.
CLESPAN_DECL std::string user_source::with_probes(std::string source) const {
  const auto is_simple = [](std::string_view word) {
    return is_identifier(word) && word != "struct" && word != "enum" && word != "bool" &&
           !word.starts_with("__") && !word.starts_with("image") && word != "sampler_t" &&
           word != "event_t" && word != "size_t";
  };
  std::vector<placed_text> insertions;
  for (const source_item& item : outline_.items) {
    const tokens& list = item.parameters;
    const bool is_void = list.size() == 3 && list[1] == "void";
    if (!item.is_kernel() || (list.size() != 2 && !is_void)) continue;
    if (source[offset_of(list[0])] != '(') continue;  // left out of this program
    if (is_void) source.replace(offset_of(list[1]), 4, 4, ' ');
    insertions.push_back({offset_of(list.back()), text({"int ", placeholder_parameter})});
  }
  for (std::size_t index = 0; index < outline_.typedefs.size(); ++index) {
    const tokens& words = outline_.typedefs[index];
    std::size_t simple = 0;
    while (simple < words.size() && is_simple(words[simple])) ++simple;
    if (words.size() < 3 || simple + 1 < words.size()) continue;
    std::string probe =
        text({" kernel void ", typedef_probe, index, "_", words[words.size() - 2], "(global"});
    for (std::size_t at = 0; at + 2 < words.size(); ++at) append_text(probe, {" ", words[at]});
    insertions.push_back({offset_of(words.back()) + 1, text({probe, "* clespan_value) {}"})});
  }
  std::sort(insertions.begin(), insertions.end(),
            [](const auto& a, const auto& b) { return a.place > b.place; });
  for (const auto& next : insertions) source.insert(next.place, next.words);
  return source;
}

}  // namespace clespan::detail
