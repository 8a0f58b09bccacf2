#pragma once

#include <cmath>

#include <clespan/engines/reduction.hpp>
#include <clespan/engines/sorted_pixels.hpp>
#include <clespan/frame/call.hpp>
#include <clespan/ops/reduce/percentile.hpp>

namespace clespan::detail {

CLESPAN_DECL double percentile(call& call, double percent) {
  call.needs_whole_image();
  if (std::isnan(percent) || percent < 0 || percent > 100) {
    fail<argument_error>({"percentile: percent is ", percent, ", but must be from 0 to 100"});
  }
  require_pixels(call.op, call.extents());
  return sorted_pixels(call.op, call.src()).percentile(percent);
}

}  // namespace clespan::detail
