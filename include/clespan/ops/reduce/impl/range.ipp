#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>

#include <clespan/ops/reduce/range.hpp>

namespace clespan::detail {

CLESPAN_DECL dims position_of(std::string_view name, const term& src, const scalar& value) {
  const operation op(name, src.anchor());
  const dims& extents = src.extents();
  const term candidates =
      formula(pixel_type::int64, "a ? b : LONG_MAX", {src == value, index_term()});
  const std::int64_t first = range_of<std::int64_t>(op, candidates).least;
  auto rest = static_cast<std::size_t>(first == INT64_MAX ? 0 : first);
  dims found(extents.size());
  for (std::size_t axis = extents.size(); axis-- > 0;) {
    found[axis] = rest % extents[axis];
    rest /= extents[axis];
  }
  return found;
}

CLESPAN_DECL term masked_for_minimum(std::string_view name, const term& src, const term& mask) {
  require_shape(name, "mask", mask.extents(), src.extents());
  return choose(mask, src, convert(std::numeric_limits<double>::infinity(), src.type()));
}

}  // namespace clespan::detail
