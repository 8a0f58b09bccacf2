#pragma once

#include <cstddef>
#include <cstdint>

#include <clespan/ops/pointwise/arithmetic.hpp>
#include <clespan/ops/pointwise/impl/formulas.hpp>

namespace clespan::detail {

CLESPAN_DECL void add_image_and_scalar(call& user, const scalar& addend) {
  const term& src = user.values();
  if (is_real(src.type()) || is_real(user.dst_type()) || addend.is_nan()) {
    calculate(user, {addend}, "a + b");
    return;
  }
  const whole_number nearest =
      addend.fraction == scalar::part::above_half ? addend.ceiling() : addend.floor;
  write_pointwise(
      user, exact_formula(user.dst_type(), "exact_offset(a, a < 0, b, c, d)",
                          {src, nearest.low, nearest.high, addend.fraction == scalar::part::half}));
}

CLESPAN_DECL void subtract_image_from_scalar(call& user, const scalar& value) {
  calculate(user, {value}, "b - a", "exact_difference(EXACT(b), EXACT(a))");
}

CLESPAN_DECL void multiply_image_and_scalar(call& user, const scalar& value) {
  calculate(user, {value}, "a * b", "exact_product(EXACT(a), EXACT(b))");
}

CLESPAN_DECL void divide_scalar_by_image(call& user, const scalar& value) {
  calculate(user, {value}, "b / a");
}

CLESPAN_DECL void power(call& user, const scalar& value) { calculate(user, {value}, "pow(a, b)"); }

CLESPAN_DECL void add_images(call& user, const term& src1) {
  calculate(user, {second_input(user, src1)}, "a + b", "exact_sum(EXACT(a), EXACT(b))");
}

CLESPAN_DECL void subtract_images(call& user, const term& src1) {
  calculate(user, {second_input(user, src1)}, "a - b", "exact_difference(EXACT(a), EXACT(b))");
}

CLESPAN_DECL void divide_images(call& user, const term& src1) {
  calculate(user, {second_input(user, src1)}, "a / b");
}

CLESPAN_DECL void modulo_images(call& user, const term& src1) {
  calculate(user, {second_input(user, src1)}, "fmod(a, b)", "exact_remainder(EXACT(a), EXACT(b))");
}

CLESPAN_DECL void power_images(call& user, const term& src1) {
  calculate(user, {second_input(user, src1)}, "pow(a, b)");
}

CLESPAN_DECL void absolute_difference(call& user, const term& src1) {
  calculate(user, {second_input(user, src1)}, "fabs(a - b)",
            "exact_size(exact_difference(EXACT(a), EXACT(b)))");
}

CLESPAN_DECL void squared_difference(call& user, const term& src1) {
  calculate(user, {second_input(user, src1)}, "(a - b) * (a - b)",
            "exact_square(exact_difference(EXACT(a), EXACT(b)))");
}

CLESPAN_DECL void multiply_images(call& user, const term& src1) {
  dims joint = user.extents();
  const bool repeats = broadcast(joint, src1.extents()) && joint == user.extents();
  calculate(user, {repeats ? src1 : second_input(user, src1)}, "a * b",
            "exact_product(EXACT(a), EXACT(b))");
}

CLESPAN_DECL void add_images_weighted(call& user, const term& other, const scalar& factor1,
                                      const scalar& factor2) {
  calculate(user, {second_input(user, other), factor1, factor2}, "a * c + b * d",
            "exact_sum(exact_product(EXACT(a), EXACT(c)), exact_product(EXACT(b), EXACT(d)))");
}

CLESPAN_DECL void multiply_image_and_position(call& user, std::int64_t axis) {
  const std::size_t rank = user.extents().size();
  if (axis < 0 || static_cast<std::size_t>(axis) >= rank) {
    fail<shape_error>({user.op.name(), ": an array of rank ", rank, " has no axis ", axis});
  }
  calculate(user, {coordinate_term(rank - 1 - static_cast<std::size_t>(axis))}, "a * b",
            "exact_product(EXACT(a), EXACT(b))");
  user.depends_on_position();
}

}  // namespace clespan::detail
