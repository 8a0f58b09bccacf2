#pragma once

#include <clespan/runtime/memory_allowance.hpp>

namespace clespan::detail {

CLESPAN_DECL memory_allowance* allowance_scope::current(const memory_pool* pool) {
  memory_allowance* allowance = innermost();
  return allowance != nullptr && allowance->pool == pool ? allowance : nullptr;
}

}  // namespace clespan::detail
