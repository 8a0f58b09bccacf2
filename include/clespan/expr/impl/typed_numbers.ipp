#pragma once

#include <vector>

#include <clespan/expr/typed_numbers.hpp>

namespace clespan::detail {

CLESPAN_DECL argument pixel_argument(pixel_type type, double value) {
  return visit_pixel_type(type, [value]<class T>(T) { return argument(convert_pixel<T>(value)); });
}

CLESPAN_DECL argument exact_argument(pixel_type type, const scalar& value) {
  return visit_pixel_type(type, [&value]<class T>(T) { return argument(value.as<T>()); });
}

CLESPAN_DECL array_ref upload_reals(const operation& op, pixel_type real,
                                    const std::vector<double>& values) {
  if (real == pixel_type::float64) return upload(op.line(), values, op.name());
  return upload(op.line(), std::vector<float>(values.begin(), values.end()), op.name());
}

}  // namespace clespan::detail
