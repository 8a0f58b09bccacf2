#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/base/impl/finite.hpp>
#include <clespan/base/limits.hpp>
#include <clespan/engines/components.hpp>
#include <clespan/engines/gaussian.hpp>
#include <clespan/engines/reduction.hpp>
#include <clespan/engines/scatter.hpp>
#include <clespan/engines/summaries.hpp>
#include <clespan/ops/threshold/local.hpp>

namespace clespan::detail {

CLESPAN_DECL std::vector<double> window_radii(const operation& op, window_sizes window) {
  std::vector<double> radii;
  for (const std::int64_t side : window) {
    radii.push_back(static_cast<double>(side - 1) / 2);
    if (side < 1 || side % 2 == 0 || radii.back() > limit::radius) {
      fail<argument_error>(
          {op.name(), ": the window's side is ", side, ", but must be odd, and from 1 to 2000001"});
    }
  }
  return radii;
}

/// A statistic of each pixel's window, without NaN.
CLESPAN_DECL array_ref window_statistic(const filter_call& call, local_statistic statistic,
                                        const std::vector<double>& radii, border mode) {
  array_ref found =
      call.op.temporary(call.op.working_real(call.src.type, call.src.type), call.src.extents);
  filter_statistic({call.op, call.src, found}, statistic, call.kept(axis_values(radii)),
                   connectivity::box, {.border = mode, .skip_nan = true});
  return found;
}

CLESPAN_DECL void threshold_local(const filter_call& call, window_sizes window,
                                  const local_threshold_options& options) {
  const std::vector<double> radii = window_radii(call.op, window);
  require_finite(call.op.name(), "offset", options.offset);
  if (options.method == local_mean::box) {
    call.user->reaches(radii, options.border);
    store(call.op,
          term(call.src) >
              term(window_statistic(call, local_statistic::mean, radii, options.border)) -
                  options.offset,
          call.dst);
    return;
  }
  const auto reach_of = [](double radius) { return std::round(4 * radius / 3); };
  std::vector<double> reach = radii;
  for (double& radius : reach) radius = reach_of(radius);
  call.user->reaches(reach, options.border);
  std::array<axis_weights, 3> along{{{1.0}, {1.0}, {1.0}}};
  std::size_t from_x = call.src.extents.size();
  for (const double radius : call.kept(axis_values(radii))) {
    along.at(--from_x) = gaussian_weights(radius / 3, static_cast<std::size_t>(reach_of(radius)));
  }
  const array_ref means =
      call.op.temporary(call.op.working_real(call.src.type, call.src.type), call.src.extents);
  // Looking for NaN costs far less than leaving it out.
  const bool has_gaps = is_real(call.src.type) && real_sum(call.op, term(call.src) != call.src) > 0;
  filter_separably(call.op, call.src, means, along,
                   {.border = options.border, .skip_nan = has_gaps});
  store(call.op, term(call.src) > term(means) - options.offset, call.dst);
}

CLESPAN_DECL void threshold_by_deviation(const filter_call& call, window_sizes window,
                                         bool is_sauvola,
                                         const deviation_threshold_options& options) {
  const std::vector<double> radii = window_radii(call.op, window);
  call.user->reaches(radii, border::mirror);
  const pixel_facts& type = facts(call.src.type);
  const double r = options.r.value_or(
      type.is_real ? 1 : (std::ldexp(1, 8 * static_cast<int>(type.bytes)) - 1) / 2);
  require_finite(call.op.name(), "k", options.k);
  if (!std::isfinite(r) || r <= 0)
    fail<argument_error>({call.op.name(), ": r is ", r, ", but must be finite and above 0"});
  const term mean = window_statistic(call, local_statistic::mean, radii, border::mirror);
  const term deviation = window_statistic(call, local_statistic::deviation, radii, border::mirror);
  const term level = is_sauvola ? mean * ((deviation * (options.k / r)) + (1 - options.k))
                                : mean - (deviation * options.k);
  store(call.op, term(call.src) > level, call.dst);
}

CLESPAN_DECL void apply_hysteresis_threshold(const filter_call& call, double low, double high,
                                             connectivity neighbors) {
  call.user->needs_whole_image();
  const operation& op = call.op;
  if (const bool is_range = low <= high; !is_range) {
    fail<argument_error>({op.name(), ": low is ", low, " and high ", high,
                          ", but they must be numbers, the lower one first"});
  }
  if (call.src.size() == 0) return;
  const array_ref parts = op.temporary(pixel_type::uint32, call.src.extents);
  const std::size_t count =
      count_components(op, stored(op, term(call.src) > low), parts, neighbors);
  const array_ref is_high = op.zeros(pixel_type::uint32, count + 1);
  flag_entries(op, choose(term(call.src) > high, parts, 0), is_high);
  store(op, formula(pixel_type::uint8, "a != 0 && b[a] != 0", {parts, table_term(is_high)}),
        call.dst);
}

}  // namespace clespan::detail
