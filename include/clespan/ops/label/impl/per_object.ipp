#pragma once

#include <string_view>

#include <clespan/ops/label/per_object.hpp>

namespace clespan::detail {

CLESPAN_DECL void run_object_step(std::string_view name, const array_ref& labels, object_step step,
                                  const array_ref& dst) {
  const operation op(name, dst);
  require_shape(name, "dst", dst.extents, labels.extents);
  step(op, label_index(op, labels), dst);
}

}  // namespace clespan::detail
