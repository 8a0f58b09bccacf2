#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <type_traits>

#include <clespan/launch/argument_check.hpp>

namespace clespan::detail {

CLESPAN_DECL std::string describe(const kernel_value& value) {
  const std::string_view type = facts(value.type).opencl_name;
  switch (value.kind) {
    case value_kind::array:
      return text({value.array.is_image() ? "an image" : "a buffer", " of ", name_of(value.type),
                   " with shape ", value.array.extents});
    case value_kind::number:
      return text({"a number of type ", type});
    case value_kind::vector:
      return text({"a cl_", type, value.count});
    case value_kind::structure:
      return "a struct";
    case value_kind::local_memory:
      break;
  }
  return text({"local memory of ", name_of(value.type)});
}

CLESPAN_DECL void placed_value::refuse_kind(text_pieces wanted) const {
  refuse({"must be ", text(wanted), ", but is ", describe(value)});
}

/// An integer becomes any type that holds its value; a real becomes the nearest of another real.
CLESPAN_DECL argument convert_number(const placed_value& given, pixel_type type) {
  const kernel_value& value = given.value;
  const pixel_facts& wanted = facts(type);
  const auto real = number_in<double>(value);
  const auto low = number_in<std::int64_t>(value);    // exact if it is negative
  const auto high = number_in<std::uint64_t>(value);  // exact otherwise
  const bool is_real = facts(value.type).is_real;
  if (is_real && !wanted.is_real) given.refuse_kind({"an integer (", wanted.opencl_name, ")"});
  bool fits = true;
  if (type == pixel_type::float32) {
    fits = !std::isfinite(real) || std::abs(real) <= double{(std::numeric_limits<float>::max)()};
  } else if (!wanted.is_real) {
    const std::uint64_t most = ~std::uint64_t{0} >> (64 - (8 * wanted.bytes));
    const std::uint64_t magnitude = low < 0 ? ~static_cast<std::uint64_t>(low) : high;
    fits = wanted.is_signed ? magnitude <= most / 2 : low >= 0 && high <= most;
  }
  if (!fits) {
    const std::string integer = low < 0 ? text({low}) : text({high});
    given.refuse({"is ", is_real ? text({real}) : integer, ", which does not fit its type ",
                  wanted.opencl_name});
  }
  return visit_pixel_type(type, [&]<class T>(T /*zero*/) -> argument {
    if constexpr (std::is_floating_point_v<T>) {
      return static_cast<T>(real);
    } else {
      return static_cast<T>(low < 0 ? static_cast<std::uint64_t>(low) : high);
    }
  });
}

CLESPAN_DECL argument bind_value(const placed_value& given, const parameter& wanted) {
  const kernel_value& value = given.value;
  if (wanted.type_name == "sampler_t") {
    given.refuse<unsupported_error>({"is a sampler; declare that in the kernel's source"});
  }
  if (wanted.element && wanted.components == 1) {
    if (value.kind != value_kind::number) given.refuse_kind({"a number (", wanted.type_name, ")"});
    return convert_number(given, *wanted.element);
  }
  if (wanted.element) {
    const std::size_t stored = wanted.components == 3 ? 4 : wanted.components;
    if (value.kind != value_kind::vector || value.type != wanted.element || value.count != stored) {
      given.refuse_kind({"a cl_", facts(*wanted.element).opencl_name, wanted.components});
    }
  } else if (value.kind != value_kind::structure) {
    given.refuse_kind({"by_value() of a ", wanted.type_name});
  }
  return argument::of_bytes(value.bytes.data(), value.count * facts(value.type).bytes);
}

CLESPAN_DECL argument bind_local(const placed_value& given, const parameter& wanted) {
  const kernel_value& value = given.value;
  if (value.kind != value_kind::local_memory || wanted.element.value_or(value.type) != value.type) {
    given.refuse_kind({"local_memory() for ", wanted.type_name});
  }
  if (value.count == 0) given.refuse({"asks for no local memory, but must have some"});
  return argument::of_local_memory(local_bytes_of(value));
}

CLESPAN_DECL void check_array(const placed_value& given, const parameter& wanted) {
  const kernel_value& value = given.value;
  const bool is_array = value.kind == value_kind::array;
  if (wanted.kind == parameter_kind::pointer) {
    if (!is_array || value.array.is_image() || wanted.element.value_or(value.type) != value.type) {
      given.refuse_kind({"a buffer", wanted.element ? " of " : "",
                         wanted.element ? name_of(*wanted.element) : ""});
    }
    return;
  }
  const bool is_volume = wanted.type_name.ends_with("image3d_t");
  if (!is_volume && !wanted.type_name.ends_with("image2d_t")) {
    given.refuse<unsupported_error>(
        {"is an ", wanted.type_name, ", but arrays are 2D or 3D images"});
  }
  // An empty image has no memory to tell it from a buffer.
  if (!is_array || (!value.array.is_image() && value.array.size() > 0) ||
      (value.array.extents.size() == 3) != is_volume) {
    given.refuse_kind({"an image of ", is_volume ? "3 axes" : "1 or 2 axes"});
  }
}

}  // namespace clespan::detail
