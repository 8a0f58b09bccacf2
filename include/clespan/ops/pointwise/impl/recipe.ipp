#pragma once

#include <initializer_list>
#include <vector>

#include <clespan/ops/pointwise/recipe.hpp>

namespace clespan::detail {

CLESPAN_DECL void run_recipe(const recipe& how, const term& src, std::initializer_list<term> others,
                             const array_ref& dst) {
  const operation op(how.name, dst);
  pointwise_call call{how, {src}, dst.type, op.working_real(src.type(), dst.type)};
  for (const term& other : others) {
    call.operands.push_back(other);
    if (other.type() == pixel_type::float64) call.real = other.type();
    dims joint = src.extents();
    const bool repeats =
        how.broadcasts && broadcast(joint, other.extents()) && joint == src.extents();
    if (!other.extents().empty() && !repeats) {
      require_shape(how.name, "the second input", other.extents(), src.extents());
    }
  }
  require_shape(how.name, "dst", dst.extents, src.extents());
  store(op, how.make(call), dst);
}

CLESPAN_DECL term make_arithmetic(const pointwise_call& call) {
  std::vector<term> operands;
  bool exact = !call.how.integer_code.empty() && !is_real(call.dst);
  // Float holds one sum or product of small integers wherever a small dst does.
  bool float_suffices = call.operands.size() <= 2 && facts(call.dst).bytes <= 2;
  for (const term& x : call.operands) {
    operands.push_back(convert(x, call.real));
    if (x.is_scalar()) continue;
    exact = exact && !is_real(x.type());
    float_suffices = float_suffices && facts(x.type()).bytes <= 2;
  }
  term real = formula(call.real, call.how.real_code, operands);
  if (!exact || float_suffices) return real;

  // A real scalar may be whole. The kernel asks, so that another value compiles nothing.
  bool may_be_fraction = false;
  bool whole = true;
  operands = call.operands;
  for (term& x : operands) {
    if (!x.is_scalar() || !is_real(x.type())) continue;
    may_be_fraction = true;
    whole = whole && x.node().value.fits(pixel_type::int64);
    x = convert(x, pixel_type::int64);
  }
  const term integer = exact_formula(call.dst, call.how.integer_code, operands);
  return may_be_fraction ? choose(whole, integer, convert(real, call.dst)) : integer;
}

}  // namespace clespan::detail
