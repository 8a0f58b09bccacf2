#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <clespan/base/access.hpp>
#include <clespan/base/error.hpp>
#include <clespan/base/pixel.hpp>

namespace clespan {
namespace detail {

/// Brackets keep a sign from joining the token before it.
inline std::string bracket_negative(const std::string& number) {
  return number.starts_with('-') ? text({"(", number, ")"}) : number;
}

std::string real_literal(double value, std::string_view suffix);

std::string integer_literal(std::int64_t value);

std::string integer_literal(std::uint64_t value);

template <class T>
std::string literal_of(T value) {
  if constexpr (std::floating_point<T>) {
    return real_literal(static_cast<double>(value), std::same_as<T, float> ? "f" : "");
  } else {
    using wide = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
    return integer_literal(static_cast<wide>(value));
  }
}

std::string define_line(std::string_view name, std::string_view code);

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

#if CLESPAN_WITH_BODIES
#include <clespan/launch/impl/program_options.ipp>
#endif
