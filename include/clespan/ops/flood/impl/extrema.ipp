#pragma once

#include <algorithm>
#include <cmath>

#include <clespan/engines/reduction.hpp>
#include <clespan/engines/relax.hpp>
#include <clespan/frame/call.hpp>
#include <clespan/ops/flood/extrema.hpp>
#include <clespan/ops/flood/impl/levels.hpp>

namespace clespan::detail {

/// The level that is `h` below `levels`, but at least one below, and not below 0.
CLESPAN_DECL term lowered(const level_code& code, const term& levels, double h, bool maxima) {
  const term pixels = code.decode(levels);
  if (!is_real(pixels.type())) {
    return formula(code.type(), "sub_sat(a, b)",
                   {levels, convert((std::max)(std::ceil(h), 1.0), code.type())});
  }
  return formula(code.type(), "isnan(a) ? b : min(b - 1, c)",
                 {pixels, levels, code.encode(pixels + (maxima ? h : -h))});
}

/// Lets each pixel's level spread over a landscape that is lowered by `h`; those that nothing
/// deeper reaches are extrema. Lowering the landscape and not raising the seeds keeps rounding from
/// making two extrema equal.
CLESPAN_DECL void mark_regional_extrema(call& call, bool maxima, double h, connectivity neighbors) {
  call.needs_whole_image();
  const operation& op = call.op;
  const term& src = call.values();
  const array_ref& dst = call.dst();
  if (dst.size() == 0) return;
  const level_code code(src.type(), maxima);
  const term own = code.encode(src);
  const array_ref levels = stored(op, own);

  // Nothing reaches the deepest of all, so it is measured against the image's other extreme.
  const array_ref other_extreme = op.temporary(src.type(), {1});
  reduction(op, src, maxima ? statistic::minimum : statistic::maximum).into(other_extreme);
  const term rim = code.encode(formula(src.type(), "a[0]", {table_term(other_extreme)}));
  // No path through that matters to an extremum that is deep enough, so a background stays at rest.
  const array_ref floors =
      stored(op, choose(term(levels) == rim, levels, lowered(code, levels, h, maxima)));
  relax(op, levels, floors, relaxation::to_floor, neighbors);

  const double steps = (std::max)(std::ceil(h), 1.0);
  const term is_deep = is_real(src.type())
                           ? formula(pixel_type::uint8, "a <= b && a != c",
                                     {own, lowered(code, rim, h, maxima), code.top()})
                           : formula(code.type(), "a - b", {rim, own}) >= steps;
  store(op, own == levels && is_deep, dst);
}

CLESPAN_DECL void mark_deep_extrema(call& call, bool maxima, double h, connectivity neighbors) {
  if (!std::isfinite(h) || h <= 0) {
    fail<argument_error>({call.op.name(), ": h is ", h, ", but must be finite and above 0"});
  }
  mark_regional_extrema(call, maxima, h, neighbors);
}

}  // namespace clespan::detail
