#pragma once

#include <span>

#include <clespan/ops/filter/background.hpp>

namespace clespan::detail {

CLESPAN_DECL array_ref blurred(const filter_call& call, std::span<const double> sigmas,
                               const filter_options& options) {
  array_ref result = call.op.temporary(call.real_type(), call.src.extents);
  blur(call.op, call.src, result, sigmas, options);
  return result;
}

CLESPAN_DECL void remove_background(const filter_call& call, const array_ref& foreground,
                                    binary how, std::span<const double> sigmas,
                                    const filter_options& options) {
  store(call.op, combine_as(call.real_type(), how, foreground, blurred(call, sigmas, options)),
        call.dst);
}

}  // namespace clespan::detail
