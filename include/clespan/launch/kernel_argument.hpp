#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <clespan/array/device_array.hpp>

namespace clespan {
namespace detail {

enum class value_kind : std::uint8_t { array, number, vector, structure, local_memory };

/// What the caller said that a kernel does with an array.
enum class stated_use : std::uint8_t { unstated, input, output };

inline constexpr std::size_t largest_value_bytes = 128;  // of a double16

/// An argument of a user's kernel, without its static type.
struct kernel_value {
  value_kind kind = value_kind::number;
  pixel_type type = pixel_type::float32;  // of the pixels or components
  std::size_t count = 1;                  // components, elements in local memory, or bytes
  std::array<std::byte, largest_value_bytes> bytes{};
  array_ref array;
  stated_use stated = stated_use::unstated;
  bool is_writable = false;
  bool float_positions = false;
};

/// `cl_float4` and its kin.
template <class T>
concept opencl_vector = std::is_union_v<T> && std::is_array_v<decltype(T::s)> &&
                        pixel<std::remove_extent_t<decltype(T::s)>>;

kernel_value value_of_bytes(value_kind kind, pixel_type type, std::size_t count, const void* bytes,
                            std::size_t size);

kernel_value value_of_array(const array_ref& array, bool is_writable, stated_use stated,
                            bool float_positions = false);

}  // namespace detail

/// An argument that says more than its value: the result of in(), out(), float_positions(),
/// local_memory() or by_value(). It keeps an array's memory alive.
class kernel_argument {
 private:
  friend struct detail::access;

  explicit kernel_argument(detail::kernel_value state) : state_(std::move(state)) {}

  detail::kernel_value state_;
};

/// Says that the kernel only reads `array`, where its source does not show that.
template <readable Array>
[[nodiscard]] kernel_argument in(const Array& array) {
  return detail::access::make<kernel_argument>(
      detail::value_of_array(detail::ref_of(array), false, detail::stated_use::input));
}

/// Says that the kernel writes `array`; it may read a buffer too. The first array so marked gives
/// the launch its stream and its default range.
template <writable Array>
[[nodiscard]] kernel_argument out(Array&& array) {
  return detail::access::make<kernel_argument>(
      detail::value_of_array(detail::ref_of(array), true, detail::stated_use::output));
}

/// An input image of a CLIJ kernel whose `POS_` macros keep fractions, for interpolation.
template <readable Array>
[[nodiscard]] kernel_argument float_positions(const Array& image) {
  return detail::access::make<kernel_argument>(
      detail::value_of_array(detail::ref_of(image), false, detail::stated_use::input, true));
}

/// Room for `count` values in each work-group, for a `local T*` parameter.
template <pixel T>
[[nodiscard]] kernel_argument local_memory(std::size_t count) {
  return detail::access::make<kernel_argument>(detail::value_of_bytes(
      detail::value_kind::local_memory, pixel_type_of<T>, count, nullptr, 0));
}

/// The bytes of `value`, for a parameter that is a struct of the same layout.
template <class T>
[[nodiscard]] kernel_argument by_value(const T& value) {
  static_assert(std::is_trivially_copyable_v<T> && sizeof(T) <= detail::largest_value_bytes,
                "clespan: by_value takes a trivially copyable struct of at most 128 bytes");
  return detail::access::make<kernel_argument>(detail::value_of_bytes(
      detail::value_kind::structure, pixel_type::uint8, sizeof(T), &value, sizeof(T)));
}

/// What a kernel can be launched with: an array or view, a number, an OpenCL vector such as
/// `cl_float4`, or a kernel_argument.
template <class T>
concept launchable =
    readable<std::remove_cvref_t<T>> || pixel<std::remove_cvref_t<T>> ||
    std::is_same_v<std::remove_cvref_t<T>, bool> || detail::opencl_vector<std::remove_cvref_t<T>> ||
    std::is_same_v<std::remove_cvref_t<T>, kernel_argument>;

namespace detail {

template <class Given>
kernel_value erase_argument(Given& given) {
  using T = std::remove_const_t<Given>;
  if constexpr (std::is_same_v<T, kernel_argument>) {
    return access::state(given);
  } else if constexpr (readable<T>) {
    return value_of_array(ref_of(given), writable<Given>, stated_use::unstated);
  } else if constexpr (opencl_vector<T>) {
    using components = decltype(T::s);
    return value_of_bytes(value_kind::vector, pixel_type_of<std::remove_extent_t<components>>,
                          std::extent_v<components>, &given, sizeof(T));
  } else {
    const std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T> number = given;
    return value_of_bytes(value_kind::number, pixel_type_of<std::remove_const_t<decltype(number)>>,
                          1, &number, sizeof(number));
  }
}

}  // namespace detail
}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/launch/impl/kernel_argument.ipp>
#endif
