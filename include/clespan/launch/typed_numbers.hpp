#pragma once

#include <vector>

#include <clespan/launch/operation.hpp>

// The host's numbers, for kernels whose types are chosen at run time.

namespace clespan::detail {

/// A number as a kernel argument of a pixel type, converted as copy() does.
CLESPAN_HOST_CONTROL inline argument pixel_argument(pixel_type type, double value) {
  return visit_pixel_type(type, [value]<class T>(T) { return argument(convert_pixel<T>(value)); });
}

/// A new buffer of `real`, which is float or double.
CLESPAN_HOST_CONTROL inline array_ref upload_reals(const operation& op, pixel_type real,
                                                   const std::vector<double>& values) {
  if (real == pixel_type::float64) return upload(op.line(), values, op.name());
  return upload(op.line(), std::vector<float>(values.begin(), values.end()), op.name());
}

}  // namespace clespan::detail
