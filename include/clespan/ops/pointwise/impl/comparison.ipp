#pragma once

#include <string_view>

#include <clespan/ops/pointwise/comparison.hpp>
#include <clespan/ops/pointwise/impl/formulas.hpp>

namespace clespan::detail {

CLESPAN_DECL void compare_images(call& user, const term& src1, binary relation) {
  write_pointwise(user, compare(relation, user.values(), second_input(user, src1)));
}

CLESPAN_DECL void compare_with_constant(call& user, const scalar& value, binary relation) {
  write_pointwise(user, compare(relation, user.values(), value));
}

CLESPAN_DECL void combine_masks(call& user, const term& src1, std::string_view code) {
  const auto is_set = [](const term& x) { return formula(pixel_type::uint8, "a != 0", {x}); };
  write_pointwise(user, formula(pixel_type::uint8, code,
                                {is_set(user.values()), is_set(second_input(user, src1))}));
}

CLESPAN_DECL void binary_and(call& user, const term& src1) { combine_masks(user, src1, "a && b"); }

CLESPAN_DECL void binary_or(call& user, const term& src1) { combine_masks(user, src1, "a || b"); }

CLESPAN_DECL void binary_xor(call& user, const term& src1) { combine_masks(user, src1, "a != b"); }

CLESPAN_DECL void binary_subtract(call& user, const term& src1) {
  combine_masks(user, src1, "a && !b");
}

}  // namespace clespan::detail
