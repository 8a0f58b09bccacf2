#pragma once

#include <clespan/engines/reduction.hpp>
#include <clespan/frame/call.hpp>
#include <clespan/ops/flood/extrema.hpp>
#include <clespan/ops/flood/impl/stages.hpp>

namespace clespan::detail {

CLESPAN_DECL void mark_regional_extrema(call& call, bool maxima, double h, connectivity neighbors) {
  call.needs_whole_image();
  const operation& op = call.op;
  const term& src = call.values();
  const array_ref& dst = call.dst();
  if (dst.size() == 0) return;
  const array_ref other_extreme = op.temporary(src.type(), {1});
  reduction(op, src, maxima ? statistic::minimum : statistic::maximum).into(other_extreme);
  const extremum_search search(formula(src.type(), "a[0]", {table_term(other_extreme)}), maxima, h);
  const auto [levels, floors] = search.begin(op, src);
  relax(op, levels, floors, relaxation::to_floor, neighbors);
  store(op, search.marks(src, levels), dst);
}

CLESPAN_DECL void mark_deep_extrema(call& call, bool maxima, double h, connectivity neighbors) {
  require_depth(call.op.name(), h);
  mark_regional_extrema(call, maxima, h, neighbors);
}

}  // namespace clespan::detail
