#pragma once

#include <cstddef>

#include <clespan/engines/range.hpp>
#include <clespan/engines/reduction.hpp>
#include <clespan/ops/registration/impl/common.hpp>

namespace clespan::detail {

CLESPAN_DECL argument xyz_argument(const dims& values, cl_int otherwise, std::size_t fourth) {
  int4 xyz{otherwise, otherwise, otherwise, static_cast<cl_int>(fourth)};
  for (std::size_t k = 0; k < values.size(); ++k)
    xyz[k] = static_cast<cl_int>(values[values.size() - 1 - k]);
  return vector_argument(xyz);
}

CLESPAN_DECL standard_scale::standard_scale(const operation& op, const array_ref& pixels)
    : op_(&op),
      mean_(op.temporary(op.working_real(pixels.type, pixels.type), {1})),
      deviation_(op.temporary(mean_.type, {1})) {
  reduction(op, finite_values(pixels), statistic::mean).skip_nan().into(mean_);
  reduction(op, finite_values(pixels), statistic::deviation).skip_nan().into(deviation_);
}

CLESPAN_DECL array_ref standard_scale::of(const array_ref& pixels, pixel_type real) const {
  const pixel_type exact = real_type({mean_.type, op_->working_real(pixels.type, pixels.type)});
  return stored(*op_, formula(real, "isfinite(a) ? (a - b[0]) / (c[0] > 0 ? c[0] : 1) : NAN",
                              {convert(pixels, exact), table_term(mean_), table_term(deviation_)}));
}

}  // namespace clespan::detail
