#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

#include <clespan/launch/program_options.hpp>
#include <clespan/launch/source_outline.hpp>

namespace clespan::detail {

CLESPAN_DECL std::string real_literal(double value, std::string_view suffix) {
  if (std::isnan(value)) return "NAN";
  if (std::isinf(value)) return value > 0 ? "INFINITY" : "(-INFINITY)";
  const std::string digits = text({value});
  const bool looks_whole = digits.find_first_of(".e") == std::string::npos;
  return bracket_negative(text({digits, looks_whole ? ".0" : "", suffix}));
}

CLESPAN_DECL std::string integer_literal(std::int64_t value) {
  if (value == (std::numeric_limits<std::int64_t>::min)()) return "(-9223372036854775807 - 1)";
  return bracket_negative(text({value}));
}

CLESPAN_DECL std::string integer_literal(std::uint64_t value) {
  return text({value, value >> 63U != 0 ? "UL" : ""});
}

CLESPAN_DECL std::string define_line(std::string_view name, std::string_view code) {
  const std::size_t open = name.find('(');
  if (!is_identifier(name.substr(0, open)) ||
      (open != std::string_view::npos && name.find_first_of(")\r\n") != name.size() - 1)) {
    fail<argument_error>({"define: '", name, "' is not the name of a macro"});
  }
  const std::string_view trimmed = code.substr(0, code.find_last_not_of(" \t") + 1);
  if (code.find_first_of(std::string_view("\r\n\0", 3)) != std::string_view::npos ||
      trimmed.ends_with('\\')) {
    fail<argument_error>({"define: the value of ", name, " must be one line, but is '", code, "'"});
  }
  return text({"#define ", name, " ", code, "\n"});
}

}  // namespace clespan::detail
