#pragma once

#include <cstdint>

#include <clespan/engines/binning.hpp>
#include <clespan/frame/call.hpp>
#include <clespan/ops/reduce/histogram.hpp>

namespace clespan::detail {

CLESPAN_DECL void histogram(call& call, std::int64_t num_bins, const histogram_options& options) {
  call.needs_whole_image();
  const array_ref& dst = call.dst({checked_bins(num_bins)});
  const auto own_range = [&] { return finite_range_of(call.op, call.src()); };
  const binning bins = histogram_bins(call.values().type(), dst.size(), options.minimum_intensity,
                                      options.maximum_intensity, own_range);
  convert_pixels(call.op, bins.count(call.op, call.src()), dst, rounding::toward_zero);
}

}  // namespace clespan::detail
