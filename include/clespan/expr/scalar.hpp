#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>

#include <clespan/base/config.hpp>
#include <clespan/base/pixel.hpp>

namespace clespan::detail {

/// The integer `high * 2^64 + low`, which can be any pixel value and lie beyond them all.
struct whole_number {
  std::int32_t high = 0;
  std::uint64_t low = 0;

  [[nodiscard]] constexpr whole_number next() const {
    return {low == UINT64_MAX ? high + 1 : high, low + 1};
  }
  [[nodiscard]] constexpr whole_number previous() const {
    return {low == 0 ? high - 1 : high, low - 1};
  }
  friend constexpr auto operator<=>(const whole_number&, const whole_number&) = default;
};

/// The limits of an integer type.
constexpr whole_number highest_whole(pixel_type type) {
  return {0, UINT64_MAX >> (64 - (8 * facts(type).bytes) + (facts(type).is_signed ? 1 : 0))};
}
constexpr whole_number lowest_whole(pixel_type type) {
  return facts(type).is_signed ? whole_number{-1, ~highest_whole(type).low} : whole_number{};
}

/// The pixel type that a number of type `T` brings to an expression. A literal such as `0.5` must
/// not make it need double precision.
template <class T>
constexpr pixel_type scalar_type_of() {
  if constexpr (std::floating_point<T>) {
    return pixel_type::float32;
  } else if constexpr (std::same_as<T, bool>) {
    return pixel_type::uint8;
  } else {
    return pixel_type_of<T>;
  }
}

/// A scalar operand of any arithmetic type, with nothing lost.
struct scalar {
  template <std::integral T>
  scalar(T value)
      : real(static_cast<double>(value)),
        floor{real < 0 ? -1 : 0, static_cast<std::uint64_t>(value)},
        type(scalar_type_of<T>()) {}

  template <std::floating_point T>
  scalar(T value) : real(static_cast<double>(value)) {
    split_real();
  }

  [[nodiscard]] bool is_nan() const { return std::isnan(real); }
  [[nodiscard]] bool is_whole() const { return fraction == part::none && !is_nan(); }
  [[nodiscard]] whole_number ceiling() const { return is_whole() ? floor : floor.next(); }
  /// Whether the integer type has this value.
  [[nodiscard]] bool fits(pixel_type integer) const {
    return is_whole() && floor >= lowest_whole(integer) && floor <= highest_whole(integer);
  }

  /// As a pixel type that has this value.
  template <class T>
  [[nodiscard]] T as() const {
    return std::floating_point<T> ? static_cast<T>(real) : static_cast<T>(floor.low);
  }

  enum class part : std::uint8_t { none, below_half, half, above_half };

  double real;
  whole_number floor;  // 0 for NaN
  part fraction = part::none;
  pixel_type type = pixel_type::float32;

 private:
  void split_real();
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/expr/impl/scalar.ipp>
#endif
