#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <string_view>
#include <type_traits>

namespace clespan {

/// What an array can hold: 8- to 64-bit integers, float and double.
template <class T>
concept pixel = std::same_as<T, std::remove_cv_t<T>> &&
                ((std::integral<T> && !std::same_as<T, bool> && sizeof(T) <= 8) ||
                 std::same_as<T, float> || std::same_as<T, double>);

/// A pixel type known only at run time.
enum class pixel_type : std::uint8_t {
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  float32,
  float64
};

/// The run-time tag of `T`.
template <pixel T>
inline constexpr pixel_type pixel_type_of =
    std::floating_point<T> ? (sizeof(T) == 4 ? pixel_type::float32 : pixel_type::float64)
                           : static_cast<pixel_type>((2 * std::countr_zero(sizeof(T))) +
                                                     (std::is_unsigned_v<T> ? 1 : 0));

namespace detail {

struct pixel_facts {
  std::string_view name;
  std::string_view opencl_name;
  std::size_t bytes;
  bool is_signed;
  bool is_real;
};

inline constexpr std::array<pixel_facts, 10> all_pixel_facts{{
    {"int8", "char", 1, true, false},
    {"uint8", "uchar", 1, false, false},
    {"int16", "short", 2, true, false},
    {"uint16", "ushort", 2, false, false},
    {"int32", "int", 4, true, false},
    {"uint32", "uint", 4, false, false},
    {"int64", "long", 8, true, false},
    {"uint64", "ulong", 8, false, false},
    {"float32", "float", 4, true, true},
    {"float64", "double", 8, true, true},
}};

constexpr const pixel_facts& facts(pixel_type type) {
  return all_pixel_facts[static_cast<std::size_t>(type)];
}

/// The type of a real-valued result: float, or double if an operand is.
constexpr pixel_type real_type(std::initializer_list<pixel_type> operands) {
  for (const pixel_type type : operands) {
    if (type == pixel_type::float64) return type;
  }
  return pixel_type::float32;
}

/// As real_type(), of C++ types.
template <class... T>
using real_of = std::conditional_t<(std::same_as<T, double> || ...), double, float>;

/// The 64-bit type that holds a sum of integers.
template <class T>
using whole_sum_of = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;

/// Converts as the device does: toward zero, saturating, with 0 for NaN.
template <pixel To, class From>
constexpr To convert_pixel(From value) {
  using limits = std::numeric_limits<To>;
  if constexpr (std::floating_point<To> || std::same_as<From, To> || std::same_as<From, bool>) {
    return static_cast<To>(value);
  } else if constexpr (std::floating_point<From>) {
    if (value >= static_cast<From>((limits::max)())) return (limits::max)();
    if (value > static_cast<From>(limits::lowest())) return static_cast<To>(value);
    return value <= static_cast<From>(limits::lowest()) ? limits::lowest() : To{0};
  } else {
    if constexpr (std::is_signed_v<From>) {
      if (value < 0) {
        return std::int64_t{value} < static_cast<std::int64_t>(limits::lowest())
                   ? limits::lowest()
                   : static_cast<To>(value);
      }
    }
    return static_cast<std::uint64_t>(value) > static_cast<std::uint64_t>((limits::max)())
               ? (limits::max)()
               : static_cast<To>(value);
  }
}

}  // namespace detail

/// The name of a pixel type, such as "uint16".
constexpr std::string_view name_of(pixel_type type) { return detail::facts(type).name; }

/// Calls `visitor` with a zero of the C++ type that `type` stands for.
template <class Visitor>
decltype(auto) visit_pixel_type(pixel_type type, const Visitor& visitor) {
  switch (type) {
    case pixel_type::int8:
      return visitor(std::int8_t{});
    case pixel_type::uint8:
      return visitor(std::uint8_t{});
    case pixel_type::int16:
      return visitor(std::int16_t{});
    case pixel_type::uint16:
      return visitor(std::uint16_t{});
    case pixel_type::int32:
      return visitor(std::int32_t{});
    case pixel_type::uint32:
      return visitor(std::uint32_t{});
    case pixel_type::int64:
      return visitor(std::int64_t{});
    case pixel_type::uint64:
      return visitor(std::uint64_t{});
    case pixel_type::float32:
      return visitor(float{});
    case pixel_type::float64:
      break;
  }
  return visitor(double{});
}

}  // namespace clespan
