#pragma once

#include <concepts>
#include <limits>
#include <string_view>
#include <type_traits>

#include <clespan/base/error.hpp>

namespace clespan {
namespace detail {

/// Whether the integer type `T` has this value. An unsigned difference that has wrapped around,
/// such as `std::size_t{0} - 2`, counts as the negative number.
template <class T, class Value>
constexpr bool has_value(Value value) {
  using limits = std::numeric_limits<T>;
  if constexpr (std::floating_point<Value>) {
    return value >= static_cast<Value>(limits::lowest()) &&
           value < 2 * static_cast<Value>(T{1} << (limits::digits - 1)) &&
           static_cast<Value>(static_cast<T>(value)) == value;
  } else {
    if constexpr (std::is_signed_v<Value> && !limits::is_signed) {
      if (value < 0) return false;
    }
    return sizeof(Value) <= sizeof(T) || static_cast<Value>(static_cast<T>(value)) == value;
  }
}

/// Remembers a number that an integer parameter cannot take, until the operation is known.
class misfit {
 public:
  template <class T, class Value>
  constexpr T convert(Value value) {
    if constexpr (std::integral<T> && !std::same_as<T, bool>) {
      if (!has_value<T>(value)) {
        value_ = static_cast<double>(value);
        return 0;
      }
    }
    return static_cast<T>(value);
  }

  constexpr void refuse(std::string_view operation) const {
    if (value_ == 0) return;
    fail<argument_error>({operation, ": ", value_,
                          " is given for a count, index or offset, which must be a whole number "
                          "within its range"});
  }

 private:
  double value_ = 0;
};

}  // namespace detail

/// A count, index or offset. It may be given as any number that `T` has, so 2.0 is 2, while 1.7
/// makes the operation throw argument_error.
template <std::integral T>
class whole {
 public:
  template <class Value>
    requires std::is_arithmetic_v<Value>
  constexpr whole(Value value) : value_(misfit_.convert<T>(value)) {}

  /// Throws argument_error, in the name of `operation`.
  [[nodiscard]] constexpr T value(std::string_view operation) const {
    misfit_.refuse(operation);
    return value_;
  }

 private:
  detail::misfit misfit_;
  T value_;
};

}  // namespace clespan
