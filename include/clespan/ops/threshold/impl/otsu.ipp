#pragma once

#include <vector>

#include <clespan/engines/otsu.hpp>
#include <clespan/ops/threshold/impl/global.hpp>
#include <clespan/ops/threshold/otsu.hpp>

namespace clespan::detail {

struct otsu_finder {
  otsu_binning binning;

  threshold_level operator()(const operation& op, const array_ref& src) const {
    if (binning == otsu_binning::adaptive)
      return download_levels(op.line(), otsu_levels(op, src)).front();
    return otsu_level(op.line(), counted(op, src), static_cast<threshold_bins>(binning));
  }
};

CLESPAN_DECL std::vector<double> threshold_otsu_values(call& call, const term& mask,
                                                       otsu_binning binning) {
  call.needs_whole_image();
  if (binning != otsu_binning::adaptive || !mask.is_scalar())
    return threshold_values(call, mask, otsu_finder{binning});
  std::vector<double> values;
  for (const threshold_level& level :
       download_levels(call.op.line(), otsu_levels(call.op, call.src(), call.frames()))) {
    values.push_back(level.value);
  }
  return values;
}

CLESPAN_DECL void threshold_otsu(call& call, const term& mask, otsu_binning binning) {
  call.needs_whole_image();
  if (binning != otsu_binning::adaptive || !mask.is_scalar()) {
    apply_threshold(call, mask, otsu_finder{binning});
    return;
  }
  const array_ref& dst = call.dst();
  store(call.op, term(call.src()) > otsu_levels(call.op, call.src(), call.frames()), dst);
}

}  // namespace clespan::detail
