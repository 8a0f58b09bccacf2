#pragma once

#include <clespan/engines/threshold.hpp>
#include <clespan/frame/call.hpp>
#include <clespan/ops/threshold/yen.hpp>

namespace clespan::detail {

CLESPAN_DECL threshold_level yen_level(call& call, const otsu_options& options) {
  return find_threshold(call.op, call.src(), threshold_method::yen,
                        static_cast<threshold_bins>(options.binning));
}

CLESPAN_DECL double threshold_yen_value(call& call, const otsu_options& options) {
  call.needs_whole_image();
  return yen_level(call, options).value;
}

CLESPAN_DECL void threshold_yen(call& call, const otsu_options& options) {
  call.needs_whole_image();
  const array_ref& dst = call.dst();
  store(call.op, term(call.src()) > yen_level(call, options).pixel, dst);
}

}  // namespace clespan::detail
