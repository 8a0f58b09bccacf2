#pragma once

#include <cstddef>
#include <vector>

#include <clespan/engines/sort.hpp>
#include <clespan/ops/threshold/impl/global.hpp>

namespace clespan::detail {

CLESPAN_DECL array_ref mask_for(call& call, const term& mask) {
  if (mask.is_scalar()) return {};
  dims expected = call.extents();
  if (call.has_frames() && !mask.node().has_frames) {  // then all frames share it
    expected[0] = 1;
    if (mask.extents().size() < expected.size()) expected.erase(expected.begin());
  }
  require_shape(call.op.name(), "mask", mask.extents(), expected);
  array_ref inside = call.op.temporary(pixel_type::uint8, call.extents());
  store(call.op, mask != 0, inside);
  return inside;
}

CLESPAN_DECL array_ref pixels_within(const operation& op, const array_ref& src,
                                     const array_ref& mask) {
  return mask.memory ? stored(op, pixels_at(src, places_where(op, mask))) : src;
}

CLESPAN_DECL void apply_threshold(call& call, const term& mask, level_finder find) {
  const array_ref all = mask_for(call, mask);
  std::size_t frame = 0;
  call.for_each_frame([&](const array_ref& src, const array_ref& dst) {
    const array_ref inside = all.memory ? call.frame_of(all, frame++) : all;
    const term above = term(src) > find(call.op, pixels_within(call.op, src, inside)).pixel;
    store(call.op, inside.memory ? above && inside : above, dst);
  });
}

CLESPAN_DECL std::vector<double> threshold_values(call& call, const term& mask, level_finder find) {
  const array_ref all = mask_for(call, mask);
  std::vector<double> values;
  for (std::size_t frame = 0; frame < call.frames(); ++frame) {
    const array_ref inside = all.memory ? call.frame_of(all, frame) : all;
    values.push_back(
        find(call.op, pixels_within(call.op, call.frame_of(call.src(), frame), inside)).value);
  }
  return values;
}

}  // namespace clespan::detail
