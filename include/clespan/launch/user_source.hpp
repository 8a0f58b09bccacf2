#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <clespan/base/light_vector.hpp>
#include <clespan/base/sort.hpp>
#include <clespan/launch/program_options.hpp>
#include <clespan/launch/signature.hpp>

namespace clespan::detail {

struct source_file {
  std::string name;
  std::string text;
};

/// `words` as a C string literal. Question marks could form trigraphs.
CLESPAN_HOST_CONTROL inline std::string string_literal(std::string_view words) {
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
CLESPAN_HOST_CONTROL inline std::string plain_lines(const source_file& file) {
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

inline std::size_t count_lines(std::string_view source) {
  std::size_t lines = 0;
  for (const char letter : source) lines += letter == '\n' ? 1 : 0;
  return lines;
}

/// A comment that no other source has, in this process or an earlier one.
CLESPAN_SHARED inline std::string unique_comment() {
  static std::atomic<std::uint64_t> count{0};
  return text(
      {"// ", std::chrono::system_clock::now().time_since_epoch().count(), " ", ++count, "\n"});
}

struct placed_text {
  std::size_t place;
  std::string words;
};

struct built_source {
  compiled_program* program;
  const signatures* described;
};

/// A user's defines and files as one text, with its outline.
class user_source {
 public:
  CLESPAN_HOST_CONTROL user_source(const light_vector<source_file>& files,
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
  // The outline points into the text.
  user_source(const user_source&) = delete;
  user_source(user_source&&) = delete;
  user_source& operator=(const user_source&) = delete;
  user_source& operator=(user_source&&) = delete;
  ~user_source() = default;

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const source_outline& outline() const { return outline_; }
  [[nodiscard]] bool uses_dialect() const { return uses_dialect_; }

  /// Whether macros or included files could make a kernel that the outline does not show.
  [[nodiscard]] CLESPAN_HOST_CONTROL bool may_generate(std::string_view kernel) const {
    if (uses_dialect_) return false;
    for (const source_item& item : outline_.items) {
      if (item.body.contains(kernel)) return true;
    }
    source_outline ignored;
    return outline_.has_include || outline_.pastes_tokens ||
           flags_.find("-D") != std::string::npos || code_of(text_, ignored).contains(kernel);
  }

  /// Compiles the text after `preamble`. In the dialect, where each kernel has macros of its own,
  /// the functions that `kernel` does not use are left out. Throws build_error.
  CLESPAN_HOST_CONTROL built_source build(device_state& owner, std::string_view preamble,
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

  /// Some compilers ignore #line in their log, and count the lines of all that they were given
  /// under one `placeholder` of a name.
  [[nodiscard]] CLESPAN_HOST_CONTROL std::string with_own_lines(std::string_view log,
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

 private:
  [[nodiscard]] std::size_t offset_of(std::string_view token) const {
    return static_cast<std::size_t>(token.data() - text_.data());
  }

  // Spaces take the place of other functions, so that all else stays where it is.
  [[nodiscard]] CLESPAN_HOST_CONTROL std::string text_for(std::string_view kernel) const {
    const light_vector<const source_item*> used = items_used_by(outline_, kernel);
    std::string kept = text_;
    for (const source_item& item : outline_.items) {
      if (!item.is_function || used.contains(&item)) continue;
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
  [[nodiscard]] CLESPAN_HOST_CONTROL std::string with_probes(std::string source) const {
    const auto is_simple = [](std::string_view word) {
      return is_identifier(word) && word != "struct" && word != "enum" && word != "bool" &&
             !word.starts_with("__") && !word.starts_with("image") && word != "sampler_t" &&
             word != "event_t" && word != "size_t";
    };
    light_vector<placed_text> insertions;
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
    const auto later = [&](std::size_t a, std::size_t b) {
      return insertions[a].place > insertions[b].place;
    };
    for (const std::size_t next : sorted_positions(insertions.size(), later)) {
      source.insert(insertions[next].place, insertions[next].words);
    }
    return source;
  }

  std::string name_;
  std::string text_;
  std::string ending_;
  std::string flags_;
  light_vector<placed_text> starts_;  // the lines before each file, and its name
  source_outline outline_;
  bool uses_dialect_ = false;
};

}  // namespace clespan::detail
