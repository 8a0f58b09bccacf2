#pragma once

#include <clespan/engines/threshold.hpp>
#include <clespan/frame/call.hpp>
#include <clespan/ops/threshold/otsu.hpp>

namespace clespan::detail {

CLESPAN_DECL threshold_level otsu_level(call& call, const otsu_options& options) {
  return otsu_level(counted(call.op, call.src()), static_cast<threshold_bins>(options.binning));
}

CLESPAN_DECL double threshold_otsu_value(call& call, const otsu_options& options) {
  call.needs_whole_image("threshold_otsu_value");
  return otsu_level(call, options).value;
}

CLESPAN_DECL void threshold_otsu(call& call, const otsu_options& options) {
  call.needs_whole_image("threshold_otsu");
  const array_ref& dst = call.dst();
  store(call.op, term(call.src()) > otsu_level(call, options).pixel, dst);
}

}  // namespace clespan::detail
