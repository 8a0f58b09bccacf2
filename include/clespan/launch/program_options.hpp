#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <clespan/base/access.hpp>
#include <clespan/base/pixel.hpp>
#include <clespan/launch/source_outline.hpp>

namespace clespan {
namespace detail {

/// Brackets keep a sign from joining the token before it.
inline std::string bracket_negative(const std::string& number) {
  return number.starts_with('-') ? text({"(", number, ")"}) : number;
}

CLESPAN_HOST_CONTROL inline std::string real_literal(double value, std::string_view suffix) {
  if (std::isnan(value)) return "NAN";
  if (std::isinf(value)) return value > 0 ? "INFINITY" : "(-INFINITY)";
  const std::string digits = text({value});
  const bool looks_whole = digits.find_first_of(".e") == std::string::npos;
  return bracket_negative(text({digits, looks_whole ? ".0" : "", suffix}));
}

CLESPAN_HOST_CONTROL inline std::string integer_literal(std::int64_t value) {
  if (value == (std::numeric_limits<std::int64_t>::min)()) return "(-9223372036854775807 - 1)";
  return bracket_negative(text({value}));
}

CLESPAN_HOST_CONTROL inline std::string integer_literal(std::uint64_t value) {
  return text({value, value >> 63U != 0 ? "UL" : ""});
}

template <class T>
std::string literal_of(T value) {
  if constexpr (std::floating_point<T>) {
    return real_literal(static_cast<double>(value), std::same_as<T, float> ? "f" : "");
  } else {
    using wide = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
    return integer_literal(static_cast<wide>(value));
  }
}

CLESPAN_HOST_CONTROL inline std::string define_line(std::string_view name, std::string_view code) {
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

}  // namespace detail

/// A macro for a program. Throws argument_error for a bad name or a value of several lines.
class define {
 public:
  /// OpenCL C, as in `{"OP(x)", "sqrt(x)"}`; 1 if it is left out.
  define(std::string_view name, std::string_view code = "1")
      : state_(detail::define_line(name, code)) {}

  /// A number, exactly and in any locale. A `float` gets the suffix `f`.
  template <class T>
    requires std::is_arithmetic_v<T>
  define(std::string_view name, T number) : define(name, detail::literal_of(number)) {}

  /// The OpenCL C name of a pixel type: `{"T", pixel_type_of<std::uint8_t>}` is `uchar`.
  define(std::string_view name, pixel_type type) : define(name, detail::facts(type).opencl_name) {}

 private:
  friend struct detail::access;

  std::string state_;
};

/// How a program is compiled.
struct program_options {
  // The initialisers let callers name one member without a warning about the others.
  // NOLINTBEGIN(readability-redundant-member-init)
  std::vector<define> defines{};
  std::string flags{};  ///< For the driver's compiler, such as "-cl-fast-relaxed-math -I include".
  std::string name{};   ///< What messages call a program that is made from a string.
  // NOLINTEND(readability-redundant-member-init)
};

}  // namespace clespan
