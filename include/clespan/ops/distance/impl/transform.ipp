#pragma once

#include <clespan/ops/distance/transform.hpp>

namespace clespan::detail {

CLESPAN_DECL void require_second_output(const operation& op, const array_ref& dst,
                                        const array_ref& nearest) {
  require_shape(op.name(), "nearest", nearest.extents, dst.extents);
  if (dst.size() == 0) return;
  if (may_overlap(dst, nearest)) {
    fail<argument_error>({op.name(), ": dst and nearest must be separate arrays"});
  }
  if (&nearest.memory->device() != &op.device()) {
    fail<argument_error>({op.name(), ": dst and nearest are on different devices"});
  }
}

CLESPAN_DECL void expand_by(const operation& op, const array_ref& labels, const array_ref& dst,
                            double distance, const voxel_spacing& spacing) {
  if (!(distance >= 0)) {
    fail<argument_error>({op.name(), ": distance must be 0 or more, but is ", distance});
  }
  find_nearest(op, labels, spacing, {.labels = &dst}, distance);
}

}  // namespace clespan::detail
