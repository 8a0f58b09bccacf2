#pragma once

#include <array>
#include <span>

#include <clespan/ops/morphology/extrema.hpp>

namespace clespan::detail {

CLESPAN_DECL void mark_extrema(const filter_call& call, local_statistic which,
                               std::span<const double> radii, connectivity shape) {
  const footprint area = footprint_of(call, radii, shape, border::nearest);
  filter_call smoothed = call;
  // Not filter_box(): rounding errors that vary with the position would be extrema on a plateau.
  const auto smooth = [&](const footprint& part) {
    if (part.radii == std::array<cl_int, 3>{}) return;
    const array_ref means =
        call.op.temporary(call.op.working_real(call.src.type, call.src.type), call.src.extents);
    merge_summaries({call.op, smoothed.src, means}, local_statistic::mean, part, {});
    smoothed.src = means;
  };
  if (area.is_box) {  // one axis at a time, which settles near ties as clEsperanto does
    smooth(footprint{{area.radii[0], 0, 0}, true});
    smooth(footprint{{0, area.radii[1], 0}, true});
    smooth(footprint{{0, 0, area.radii[2]}, true});
  } else {
    smooth(area);
  }
  filter_neighbors(
      smoothed, {&kernels::neighbor_rules_cl, pixel_type::uint8}, "mark_extrema",
      rounding::toward_zero, {border::constant},
      {neighbors_in(call.src, connectivity::box), cl_int{which == local_statistic::maximum}});
}

}  // namespace clespan::detail
