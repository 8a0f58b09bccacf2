#pragma once

#include <cstddef>
#include <limits>

#include <clespan/engines/range.hpp>
#include <clespan/frame/call.hpp>
#include <clespan/ops/reduce/range.hpp>

namespace clespan::detail {

CLESPAN_DECL scalar minimum_of_all_pixels(call& call) {
  call.needs_whole_image();
  return range_of(call.op, call.values()).least;
}

CLESPAN_DECL scalar maximum_of_all_pixels(call& call) {
  call.needs_whole_image();
  return range_of(call.op, call.values()).greatest;
}

CLESPAN_DECL scalar minimum_of_masked_pixels(call& call, const term& mask) {
  call.needs_whole_image();
  require_shape(call.op.name(), "mask", mask.extents(), call.extents());
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const term& src = call.values();
  const value_range range = range_of(call.op, choose(mask, src, convert(infinity, src.type())));
  return range.empty() ? infinity : range.least;
}

CLESPAN_DECL dims position_of_extreme(call& call, bool greatest) {
  call.needs_whole_image();
  const value_range range = range_of(call.op, call.values());
  const dims& extents = call.extents();
  dims found(extents.size());
  if (range.empty()) return found;
  const term is_extreme = call.values() == (greatest ? range.greatest : range.least);
  const term places = formula(pixel_type::int64, "a ? b : LONG_MAX", {is_extreme, index_term()});
  auto rest = range_of(call.op, places).least.as<std::size_t>();
  for (std::size_t axis = extents.size(); axis-- > 0;) {
    found[axis] = rest % extents[axis];
    rest /= extents[axis];
  }
  return found;
}

}  // namespace clespan::detail
