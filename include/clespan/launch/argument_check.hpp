#pragma once

// Whether one argument suits one parameter.

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>

#include <clespan/launch/kernel_argument.hpp>
#include <clespan/launch/launch.hpp>
#include <clespan/launch/signature.hpp>

namespace clespan::detail {

std::string describe(const kernel_value& value);

/// An argument in its place, for messages.
struct placed_value {
  std::string_view kernel;
  std::size_t index;
  std::string_view parameter_name;
  const kernel_value& value;

  template <class Error = argument_error>
  [[noreturn]] void refuse(text_pieces reason) const {
    fail<Error>({kernel, ": argument ", index + 1, " (", parameter_name, ") ", text(reason)});
  }

  [[noreturn]] void refuse_kind(text_pieces wanted) const;
};

template <class T>
T number_in(const kernel_value& value) {
  return visit_pixel_type(value.type, [&](auto number) {
    std::memcpy(&number, value.bytes.data(), sizeof(number));
    return convert_pixel<T>(number);
  });
}

argument bind_value(const placed_value& given, const parameter& wanted);

/// The bytes of local memory that the argument asks for, or more than any device has.
inline std::size_t local_bytes_of(const kernel_value& value) {
  return (std::min)(value.count, std::size_t{1} << 27U) * facts(value.type).bytes;
}

argument bind_local(const placed_value& given, const parameter& wanted);

/// For a parameter that is a pointer or an image.
void check_array(const placed_value& given, const parameter& wanted);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/launch/impl/argument_check.ipp>
#endif
