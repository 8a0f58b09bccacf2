#pragma once

#include <clespan/ops/pointwise/maths.hpp>

namespace clespan::detail {

CLESPAN_DECL term in_own_type(const recipe& how, const term& x) {
  return formula(x.type(), is_real(x.type()) ? how.real_code : how.integer_code, {x});
}

}  // namespace clespan::detail
