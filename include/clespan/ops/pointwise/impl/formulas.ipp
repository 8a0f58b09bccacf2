#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include <clespan/ops/pointwise/impl/formulas.hpp>

namespace clespan::detail {

CLESPAN_DECL void write_pointwise(call& user, const term& value) {
  user.reaches(0);
  store(user.op, value, user.dst());
}

CLESPAN_DECL const term& second_input(const call& user, const term& other) {
  require_shape(user.op.name(), "the second input", other.extents(), user.extents());
  return other;
}

CLESPAN_DECL pixel_type working_real(const call& user, const term& other) {
  const auto is_wide = [](const term& x) {
    return !x.extents().empty() && !is_real(x.type()) && facts(x.type()).bytes >= 4;
  };
  // Rounded to float first, two large integers would lose their difference.
  const bool wide =
      (is_wide(user.values()) || is_wide(other)) && user.op.device().info.supports_double;
  return wide ? pixel_type::float64
              : user.op.working_real(real_type({user.values().type(), other.type()}),
                                     user.dst_type());
}

/// `exact_code` of integer arrays and any scalars, or `real` if a scalar has a fraction. The kernel
/// asks which, so that another value compiles nothing.
CLESPAN_DECL term exact_if_whole(pixel_type type, std::string_view exact_code,
                                 std::vector<term> operands, const term& real) {
  bool may_be_fraction = false;
  bool all_whole = true;
  for (term& x : operands) {
    if (!is_real(x.type())) continue;
    may_be_fraction = true;
    all_whole = all_whole && x.node().value.fits(pixel_type::int64);
    x = convert(x, pixel_type::int64);
  }
  const term integer = exact_formula(type, exact_code, operands);
  return may_be_fraction ? choose(all_whole, integer, convert(real, type)) : integer;
}

CLESPAN_DECL void calculate(call& user, std::initializer_list<term> others,
                            std::string_view real_code, std::string_view exact_code) {
  std::vector<term> operands{user.values()};
  operands.insert(operands.end(), others);
  const pixel_type dst = user.dst_type();
  const pixel_type type = others.size() > 0 ? working_real(user, operands[1])
                                            : user.op.working_real(operands[0].type(), dst);
  bool exact = !exact_code.empty() && !is_real(dst);
  // Float holds one sum or product of small integers wherever a small dst does.
  bool float_suffices = operands.size() <= 2 && facts(dst).bytes <= 2;
  std::vector<term> reals;
  for (const term& x : operands) {
    reals.push_back(convert(x, type));
    if (x.is_scalar()) continue;
    exact = exact && !is_real(x.type());
    float_suffices = float_suffices && facts(x.type()).bytes <= 2;
  }
  const term real = formula(type, real_code, reals);
  write_pointwise(
      user, exact && !float_suffices ? exact_if_whole(dst, exact_code, operands, real) : real);
}

}  // namespace clespan::detail
