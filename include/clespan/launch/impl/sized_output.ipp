#pragma once

#include <clespan/launch/sized_output.hpp>

namespace clespan::detail {

CLESPAN_DECL array_ref sized_output::of_shape(const operation& op, const dims& extents) const {
  if (given_ == nullptr) return op.temporary(type_, extents);
  require_shape(op.name(), "dst", given_->extents, extents);
  return *given_;
}

}  // namespace clespan::detail
