#pragma once

#include <clespan/ops/pointwise/arithmetic.hpp>

namespace clespan::detail {

CLESPAN_DECL term make_offset(const pointwise_call& call) {
  const scalar& addend = call[1].node().value;
  if (is_real(call[0].type()) || is_real(call.dst) || addend.is_nan()) {
    return combine_as(call.real, binary::add, call[0], call[1]);
  }
  const whole_number nearest =
      addend.fraction == scalar::part::above_half ? addend.ceiling() : addend.floor;
  return exact_formula(call.dst, "exact_offset(a, a < 0, b, c, d)",
                       {call[0], nearest.low, nearest.high, addend.fraction == scalar::part::half});
}

}  // namespace clespan::detail
