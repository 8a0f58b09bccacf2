#pragma once

#include <clespan/ops/pointwise/impl/formulas.hpp>
#include <clespan/ops/pointwise/maths.hpp>

namespace clespan::detail {

CLESPAN_DECL term in_real_type(const term& x, const function_code& code) {
  return real_formula(code.of_reals, x);
}

CLESPAN_DECL term in_own_type(const term& x, const function_code& code) {
  return formula(x.type(), is_real(x.type()) ? code.of_reals : code.of_integers, {x});
}

CLESPAN_DECL void write_in_real_type(call& user, const function_code& code) {
  calculate(user, {}, code.of_reals, code.of_integers);
}

CLESPAN_DECL void write_in_own_type(call& user, const function_code& code) {
  write_pointwise(user, in_own_type(user.values(), code));
}

}  // namespace clespan::detail
