#pragma once

#include <cstddef>
#include <cstring>

#include <clespan/launch/kernel_argument.hpp>

namespace clespan::detail {

CLESPAN_DECL kernel_value value_of_bytes(value_kind kind, pixel_type type, std::size_t count,
                                         const void* bytes, std::size_t size) {
  kernel_value value;
  value.kind = kind;
  value.type = type;
  value.count = count;
  if (size > 0) std::memcpy(value.bytes.data(), bytes, size);
  return value;
}

CLESPAN_DECL kernel_value value_of_array(const array_ref& array, bool is_writable,
                                         stated_use stated, bool float_positions) {
  return {value_kind::array, array.type, 1, {}, array, stated, is_writable, float_positions};
}

}  // namespace clespan::detail
