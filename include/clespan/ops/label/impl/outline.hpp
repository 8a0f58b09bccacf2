#pragma once

#include <clespan/frame/filter_call.hpp>
#include <clespan/frame/invoke.hpp>

namespace clespan::detail {

/// The source blurred by `sigmas`, which are for the user's axes, in a new buffer of its real type.
/// NaN pixels are left out.
array_ref blurred_source(const filter_call& call, axis_values sigmas);

/// threshold_otsu() of a blurred source, in a new uint8 buffer.
array_ref outline_mask(const operation& op, const array_ref& blurred);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/label/impl/outline.ipp>
#endif
