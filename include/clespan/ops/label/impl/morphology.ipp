#pragma once

#include <clespan/engines/components.hpp>
#include <clespan/engines/front.hpp>
#include <clespan/engines/stencil.hpp>
#include <clespan/ops/label/impl/label_filter.hpp>
#include <clespan/ops/label/morphology.hpp>

namespace clespan::detail {

/// Fills the plain uint32 buffer `labels`, which does not overlap `src`. `steps` is at least 1.
CLESPAN_DECL void reshape_objects(const operation& op, const array_ref& src,
                                  const array_ref& labels, label_morphology what, cl_uint steps) {
  using enum label_morphology;
  if (what == close) {
    copy_pixels(op.line(), src, labels, op.name());
    grow_labels(op, labels, steps);
    shrink_labels(op, labels, steps);
    return;
  }
  // Two cross steps lead an erosion; after them, no two labels are near enough to matter.
  if (what == erode_connected || what == smooth_connected) {
    copy_pixels(op.line(), src, labels, op.name());
    shrink_labels(op, labels, 1);
  } else {
    constexpr cl_int keeps_labels = 1;
    constexpr cl_int inner = 1;
    const filter_call outlines{op, src, labels};
    filter_neighbors(outlines, {&kernels::label_edges_cl, pixel_type::uint32}, "mark_label_edges",
                     rounding::toward_zero, {},
                     {neighbors_in(outlines, connectivity::sphere), keeps_labels, inner});
  }
  shrink_labels(op, labels, steps - 1);
  if (what != erode && what != erode_connected) grow_labels(op, labels, steps);
  if (what == smooth) {
    grow_labels(op, labels, every_step);
    keep_within(op, src, labels);
  }
}

CLESPAN_DECL void morph_labels(const filter_call& call, label_morphology what, int radius,
                               label_ids ids, bool numbers_pieces) {
  using enum label_morphology;
  const operation& op = call.op;
  const cl_uint steps = checked_steps(op, "radius", radius);
  const bool keeps_ids = ids == label_ids::keep && !numbers_pieces;
  if (steps == 0 || (keeps_ids && what != smooth)) {
    call.user->reaches((what == erode || what == erode_connected ? 1.0 : 2.0) * steps);
  } else {
    call.user->needs_whole_image();
  }
  if (steps == 0 || call.src.size() == 0) {
    write_grown(call, 0);
    return;
  }
  const array_ref src = source_labels(call);
  const auto fill = [&](const array_ref& out) { reshape_objects(op, src, out, what, steps); };
  if (keeps_ids) {
    write_labels(call, fill);
    return;
  }
  const array_ref labels = op.temporary(pixel_type::uint32, src.extents);
  fill(labels);
  if (numbers_pieces) {
    label_components(op, labels, call.dst, connectivity::sphere);
  } else {
    write_sequential(op, labels, call.dst);
  }
}

}  // namespace clespan::detail
