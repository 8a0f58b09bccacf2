#pragma once

#include <cstddef>
#include <vector>

#include <clespan/engines/otsu.hpp>
#include <clespan/frame/call.hpp>
#include <clespan/ops/threshold/otsu.hpp>

namespace clespan::detail {

CLESPAN_DECL threshold_level otsu_in_bins(const operation& op, const array_ref& src,
                                          otsu_binning binning) {
  return otsu_level(op.line(), counted(op, src), static_cast<threshold_bins>(binning));
}

CLESPAN_DECL std::vector<double> threshold_otsu_values(call& call, const otsu_options& options) {
  call.needs_whole_image("threshold_otsu_value");
  const operation& op = call.op;
  std::vector<double> values;
  if (options.binning == otsu_binning::adaptive) {
    for (const threshold_level& level :
         download_levels(op.line(), otsu_levels(op, call.src(), call.frames()))) {
      values.push_back(level.value);
    }
    return values;
  }
  for (std::size_t frame = 0; frame < call.frames(); ++frame) {
    values.push_back(otsu_in_bins(op, call.frame_of(call.src(), frame), options.binning).value);
  }
  return values;
}

CLESPAN_DECL void threshold_otsu(call& call, const otsu_options& options) {
  call.needs_whole_image("threshold_otsu");
  const operation& op = call.op;
  if (options.binning == otsu_binning::adaptive) {
    const array_ref& dst = call.dst();
    store(op, term(call.src()) > otsu_levels(op, call.src(), call.frames()), dst);
    return;
  }
  call.for_each_frame([&](const array_ref& src, const array_ref& dst) {
    store(op, term(src) > otsu_in_bins(op, src, options.binning).pixel, dst);
  });
}

}  // namespace clespan::detail
