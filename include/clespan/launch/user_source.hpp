#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/launch/program_options.hpp>
#include <clespan/launch/signature.hpp>

namespace clespan::detail {

struct source_file {
  std::string name;
  std::string text;
};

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
  user_source(const std::vector<source_file>& files, const program_options& options);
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
  [[nodiscard]] bool may_generate(std::string_view kernel) const;

  /// Compiles the text after `preamble`. In the dialect, where each kernel has macros of its own,
  /// the functions that `kernel` does not use are left out. Throws build_error.
  built_source build(device_state& owner, std::string_view preamble, std::string_view kernel) const;

  /// Some compilers ignore #line in their log, and count the lines of all that they were given
  /// under one `placeholder` of a name.
  [[nodiscard]] std::string with_own_lines(std::string_view log, std::string_view placeholder,
                                           std::size_t preamble_lines) const;

 private:
  [[nodiscard]] std::size_t offset_of(std::string_view token) const {
    return static_cast<std::size_t>(token.data() - text_.data());
  }

  [[nodiscard]] std::string text_for(std::string_view kernel) const;

  [[nodiscard]] std::string with_probes(std::string source) const;

  std::string name_;
  std::string text_;
  std::string ending_;
  std::string flags_;
  std::vector<placed_text> starts_;  // the lines before each file, and its name
  source_outline outline_;
  bool uses_dialect_ = false;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/launch/impl/user_source.ipp>
#endif
