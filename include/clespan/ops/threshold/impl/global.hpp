#pragma once

// What the thresholds for a whole image do alike: masks, and a level for each frame.

#include <vector>

#include <clespan/engines/threshold.hpp>
#include <clespan/frame/call.hpp>

namespace clespan::detail {

/// Finds the level of a plain buffer.
using level_finder = function_ref<threshold_level(const operation&, const array_ref&)>;

/// A mask that was given, as a plain uint8 buffer in the shape of the first input.
array_ref mask_for(call& call, const term& mask);

/// The pixels of a plain buffer that lie in such a mask; all, if that has no memory.
array_ref pixels_within(const operation& op, const array_ref& src, const array_ref& mask);

/// `mask` is a number if none was given.
void apply_threshold(call& call, const term& mask, level_finder find);

/// One for each frame.
std::vector<double> threshold_values(call& call, const term& mask, level_finder find);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/threshold/impl/global.ipp>
#endif
