#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>

#include <clespan/frame/call.hpp>
#include <clespan/ops/distance/impl/nearest.hpp>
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

CLESPAN_DECL void distance_transform(call& call, const array_ref* nearest,
                                     const voxel_spacing& spacing) {
  call.needs_whole_image();
  const array_ref& dst = call.dst();
  if (nearest != nullptr) {
    require_second_output(call.op, dst, *nearest);
    call.also_writes(*nearest);
  }
  find_nearest(call.op, call.src(), spacing, {.distances = &dst, .positions = nearest});
}

CLESPAN_DECL void nearest_zero(call& call, const voxel_spacing& spacing) {
  call.needs_whole_image();
  const array_ref& dst = call.dst();
  find_nearest(call.op, call.src(), spacing, {.positions = &dst});
}

CLESPAN_DECL void require_expansion(double distance) {
  if (std::isnan(distance) || distance < 0)
    fail<argument_error>({"expand_labels: distance must be 0 or more, but is ", distance});
}

CLESPAN_DECL void expand_labels(call& call, double distance, const voxel_spacing& spacing) {
  require_expansion(distance);
  const std::size_t rank = call.extents().size();
  std::array<double, 3> radii = checked_spacing(call.op.name(), spacing, rank);
  // A pixel at just that distance counts despite rounding. A tile must keep each axis of the whole
  // to get its weights, hence at least 1.
  for (double& radius : radii) radius = (std::max)(distance / radius * (1 + 1e-7), 1.0);
  if (std::isinf(distance)) {
    call.needs_whole_image();
  } else {
    call.reaches(std::span(radii).first(rank));
  }
  const array_ref& dst = call.dst();
  find_nearest(call.op, call.src(), spacing, {.labels = &dst}, distance);
}

}  // namespace clespan::detail
