#pragma once

#include <cstddef>

#include <clespan/ops/projection/axis.hpp>

namespace clespan::detail {

CLESPAN_DECL dims projected_extents(dims extents, std::size_t from_x) {
  if (from_x < extents.size())
    extents.erase(extents.end() - 1 - static_cast<std::ptrdiff_t>(from_x));
  if (extents.empty()) extents.push_back(1);
  return extents;
}

CLESPAN_DECL void project(const operation& op, const term& src, const array_ref& dst,
                          statistic kind, std::size_t from_x, std::size_t ddof) {
  require_shape(op.name(), "dst", dst.extents, projected_extents(src.extents(), from_x));
  const std::size_t rank = src.extents().size();
  const std::size_t end = from_x < rank ? rank - from_x : 0;
  reduction(op, src, kind, end > 0 ? end - 1 : 0, end, ddof).into(dst);
}

}  // namespace clespan::detail
