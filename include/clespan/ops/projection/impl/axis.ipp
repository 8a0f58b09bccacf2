#pragma once

#include <cstddef>

#include <clespan/engines/reduction.hpp>
#include <clespan/frame/call.hpp>
#include <clespan/ops/projection/axis.hpp>

namespace clespan::detail {

CLESPAN_DECL void project(call& user, statistic kind, std::size_t from_x, std::size_t ddof) {
  user.needs_whole_image();
  const dims& extents = user.extents();
  const std::size_t end = from_x < extents.size() ? extents.size() - from_x : 0;
  const std::size_t first = end > 0 ? end - 1 : 0;
  const array_ref& dst = user.dst(projected_extents(extents, from_x));
  reduction(user.op, user.values(), kind, first, end, ddof).skip_nan().into(dst);
}

}  // namespace clespan::detail
