#pragma once

#include <array>
#include <cstdint>
#include <span>

#include <clespan/kernels/morphology.hpp>
#include <clespan/ops/filter/summaries.hpp>

namespace clespan {
namespace detail {

CLESPAN_HOST_CONTROL inline void mark_extrema(const filter_call& call, local_statistic which,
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
  filter_neighbours(smoothed, {&kernels::neighbour_rules_cl, pixel_type::uint8}, "mark_extrema",
                    rounding::toward_zero, {border::constant},
                    {call.reach(connectivity::box), cl_int{which == local_statistic::maximum}});
}

}  // namespace detail

/// 1 where a pixel is greater than all of its 8 or 26 neighbours inside the image, else 0; a
/// plateau has no maximum. `radius` and `footprint` only choose a mean_filter() that comes first.
/// NaN is no maximum, and hides none. Throws shape_error if the shapes differ, and argument_error
/// for a negative or NaN radius.
template <readable Src, writable Dst>
void detect_maxima(const Src& src, Dst&& dst, const per_axis<double, Src::rank()>& radius = 0,
                   connectivity footprint = connectivity::box) {
  detail::mark_extrema(detail::begin_filter("detect_maxima", src, dst),
                       detail::local_statistic::maximum, radius.values(), footprint);
}

/// As above, into a new array of uint8.
template <readable Src>
[[nodiscard]] auto detect_maxima(const Src& src, const per_axis<double, Src::rank()>& radius = 0,
                                 connectivity footprint = connectivity::box) {
  auto dst = detail::create_result<std::uint8_t>("detect_maxima", src);
  clespan::detect_maxima(src, dst, radius, footprint);
  return dst;
}

/// As detect_maxima(), for pixels that are less than their neighbours.
template <readable Src, writable Dst>
void detect_minima(const Src& src, Dst&& dst, const per_axis<double, Src::rank()>& radius = 0,
                   connectivity footprint = connectivity::box) {
  detail::mark_extrema(detail::begin_filter("detect_minima", src, dst),
                       detail::local_statistic::minimum, radius.values(), footprint);
}

/// As above, into a new array of uint8.
template <readable Src>
[[nodiscard]] auto detect_minima(const Src& src, const per_axis<double, Src::rank()>& radius = 0,
                                 connectivity footprint = connectivity::box) {
  auto dst = detail::create_result<std::uint8_t>("detect_minima", src);
  clespan::detect_minima(src, dst, radius, footprint);
  return dst;
}

}  // namespace clespan
