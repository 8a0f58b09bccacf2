#pragma once

#include <clespan/engines/reduction.hpp>
#include <clespan/engines/sorted_pixels.hpp>
#include <clespan/frame/call.hpp>
#include <clespan/ops/reduce/percentile.hpp>

namespace clespan::detail {

CLESPAN_DECL double percentile(call& call, double percent) {
  call.needs_whole_image();
  require_percent(percent);
  require_pixels(call.op, call.extents());
  return sorted_pixels(in_one_part(call.op, call.src())).percentile(percent);
}

}  // namespace clespan::detail
