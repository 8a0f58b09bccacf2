#pragma once

// From the pixels of a file to those that were asked for.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include <clespan/base/pixel.hpp>
#include <clespan/io/impl/image_reader.hpp>

namespace clespan::detail {

inline float float_of_half(std::uint16_t half) {
  const std::uint32_t sign = (half & 0x8000U) << 16U;
  const std::uint32_t rest = half & 0x7fffU;
  constexpr std::uint32_t infinity = 0x7c00;
  constexpr std::uint32_t least_normal = 0x0400;
  constexpr std::uint32_t more_bias = (127U - 15U) << 23U;
  const std::uint32_t bits = rest < least_normal
                                 ? std::bit_cast<std::uint32_t>(static_cast<float>(rest) * 0x1p-24F)
                                 : (rest << 13U) + (rest >= infinity ? 2 * more_bias : more_bias);
  return std::bit_cast<float>(sign | bits);
}

/// Whether `T` takes a value: an integer type exactly, a real one by rounding.
template <class T, class Stored>
constexpr bool holds_value(Stored value) {
  if constexpr (std::is_integral_v<T> && std::is_floating_point_v<Stored>) {
    // One past the maximum saturates, and may round back to itself.
    constexpr T half_range = ((std::numeric_limits<T>::max)() / 2) + 1;
    if (value >= 2 * static_cast<Stored>(half_range)) return false;
  }
  return !std::is_integral_v<T> || convert_pixel<Stored>(convert_pixel<T>(value)) == value;
}

template <class T>
void convert_row(const image_reader& file, const void* from, void* to, std::size_t count) {
  visit_pixel_type(file.info.type, [&](auto zero) {
    using stored = decltype(zero);
    const auto* values = static_cast<const stored*>(from);
    std::size_t misfits = 0;  // counted, since a loop that can end early is not vectorised
    for (std::size_t x = 0; x < count; ++x) {
      static_cast<T*>(to)[x] = convert_pixel<T>(values[x]);
      misfits += holds_value<T>(values[x]) ? 0U : 1U;
    }
    if (misfits == 0) return;
    while (holds_value<T>(*values)) ++values;
    file.refuse<argument_error>({"its ", name_of(file.info.type), " value ", *values,
                                 " does not fit ", name_of(pixel_type_of<T>)});
  });
}

/// The pixel type that a caller wants, without its C++ type.
struct wanted_pixels {
  pixel_type type;
  void (*convert)(const image_reader&, const void* from, void* to, std::size_t count);
};

template <class T>
inline constexpr wanted_pixels wanted_as{pixel_type_of<T>, &convert_row<T>};

}  // namespace clespan::detail
