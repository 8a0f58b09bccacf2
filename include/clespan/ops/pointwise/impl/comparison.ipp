#pragma once

#include <clespan/ops/pointwise/comparison.hpp>

namespace clespan::detail {

CLESPAN_DECL term make_logic(const pointwise_call& call) {
  const auto is_set = [](const term& x) { return formula(pixel_type::uint8, "a != 0", {x}); };
  return formula(pixel_type::uint8, call.how.integer_code, {is_set(call[0]), is_set(call[1])});
}

}  // namespace clespan::detail
