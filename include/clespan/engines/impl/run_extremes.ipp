#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include <clespan/engines/ball_tile.hpp>
#include <clespan/engines/box.hpp>
#include <clespan/engines/run_extremes.hpp>

namespace clespan::detail {

/// The passes of kernels/filter/run_extremes.cl for some runs.
class extreme_plan {
 public:
  /// Reads the image, or the last stretches that were made, and makes longer ones or adds to the
  /// result.
  struct pass {
    cl_int first_tap;
    cl_int last_tap;
    bool makes_stretches;
  };

  extreme_plan(const run_list& runs, double sign) {
    const run_bounds box(runs);
    margin = static_cast<std::size_t>(box.high[0] - box.low[0]);
    const std::vector<cl_int> spans = cheapest_spans(runs);
    for (std::size_t level = 0; level + 1 < spans.size(); ++level) {
      const cl_int span = spans[level];
      const cl_int next = spans[level + 1];
      const cl_int start = level == 0 ? 0 : box.low[0];  // stretches begin at the least offset
      for (const element_run& run : runs) {
        const auto length = static_cast<cl_int>(run.length());
        if (length < span || length >= next) continue;
        for (cl_int dx = run.first; dx <= run.last; dx += span)
          add_tap((std::min)(dx, run.last + 1 - span) - start, run.dy, run.dz, sign * run.height);
      }
      end_pass(false);
      if (level + 2 == spans.size()) break;
      for (cl_int dx = 0; dx < next; dx += span) add_tap(box.low[0] + dx - start, 0, 0, 0);
      end_pass(true);
    }
  }

  std::vector<int4> taps;
  std::vector<double> heights;
  std::vector<pass> passes;
  std::size_t margin;  // by which a row of stretches is longer than one of the image

 private:
  /// Writing a buffer and reading it again takes about as long as so many taps.
  static constexpr std::uint64_t taps_for_a_pass = 8;

  /// Rising powers of two from 1. The last is longer than any run, and each other is a length of
  /// stretch that serves the runs up to the next.
  static std::vector<cl_int> cheapest_spans(const run_list& runs) {
    std::size_t longest = 0;
    for (const element_run& run : runs) longest = (std::max)(longest, run.length());
    const auto levels = static_cast<std::size_t>(std::bit_width(longest));
    std::vector<std::uint64_t> cost(levels + 1, UINT64_MAX);  // from a level on
    std::vector<std::size_t> next(levels);
    cost[levels] = 0;
    for (std::size_t level = levels; level-- > 0;) {
      std::vector<std::uint64_t> taps_by_level(levels + 1);
      for (const element_run& run : runs) {
        taps_by_level[static_cast<std::size_t>(std::bit_width(run.length()))] +=
            divide_up(run.length(), std::size_t{1} << level);
      }
      std::uint64_t served = 0;
      for (std::size_t later = level + 1; later <= levels; ++later) {
        served += taps_by_level[later];
        const std::uint64_t making = taps_for_a_pass + (std::uint64_t{1} << (later - level));
        const std::uint64_t all = (served > 0 ? served + taps_for_a_pass : 0) +
                                  (later < levels ? making : 0) + cost[later];
        if (all >= cost[level]) continue;
        cost[level] = all;
        next[level] = later;
      }
    }
    std::vector<cl_int> spans{1};
    for (std::size_t level = 0; level < levels; level = next[level])
      spans.push_back(cl_int{1} << next[level]);
    return spans;
  }

  void add_tap(cl_int dx, cl_int dy, cl_int dz, double height) {
    taps.push_back({dx, dy, dz, 0});
    heights.push_back(height);
  }

  void end_pass(bool makes_stretches) {
    const cl_int first = passes.empty() ? 0 : passes.back().last_tap;
    const auto last = static_cast<cl_int>(taps.size());
    if (last > first) passes.push_back({first, last, makes_stretches});
  }
};

CLESPAN_DECL array_ref upload_heights(const operation& op, pixel_type type,
                                      const std::vector<double>& heights) {
  if (is_real(type)) return upload_reals(op, type, heights);
  std::vector<std::int64_t> whole_heights;
  whole_heights.reserve(heights.size());
  for (const double height : heights) whole_heights.push_back(convert_pixel<std::int64_t>(height));
  return upload(op.line(), whole_heights, op.name());
}

/// Between plain buffers of one type.
CLESPAN_DECL void run_extreme_passes(const operation& op, const array_ref& src,
                                     const array_ref& dst, const run_list& runs, bool greatest,
                                     const filter_options& options) {
  const extreme_plan plan(runs, greatest ? 1 : -1);
  const bool has_heights =
      std::any_of(plan.heights.begin(), plan.heights.end(), [](double h) { return h != 0; });
  const cl_int lanes = op.tuning().for_cpu ? 1 : 32;
  const cl_int per_item = op.tuning().for_cpu ? 1024 : 4;
  stencil_program program{&kernels::run_extremes_cl, src.type};
  program.definitions.set("HAS_HEIGHTS", has_heights).set("LANES", lanes).set("PER_ITEM", per_item);
  const array_ref taps = upload_offsets(op, plan.taps);
  const array_ref heights = has_heights ? upload_heights(op, src.type, plan.heights) : src;
  using limits = std::numeric_limits<double>;
  const double furthest = greatest ? -limits::infinity() : limits::infinity();
  const argument neutral =
      pixel_argument(src.type, is_real(src.type) ? limits::quiet_NaN() : furthest);
  dims wider = src.extents;
  wider.back() += plan.margin;

  array_ref from = src;
  bool has_begun = false;
  for (const extreme_plan::pass& pass : plan.passes) {
    const array_ref into = pass.makes_stretches ? op.temporary(src.type, wider) : dst;
    const volume_extents size = op.volume_of(into);
    const cl_int blocks = ((size.width - 1) / (lanes * per_item)) + 1;
    stencil(op, from, program, options)
        .run_over({blocks * lanes, size.height, size.depth, 1}, "extreme_of_taps", into,
                  static_cast<std::uint64_t>(pass.last_tap - pass.first_tap) *
                      static_cast<std::uint64_t>((std::min)(per_item, size.width)),
                  {reads(taps), reads(heights), pass.first_tap, pass.last_tap, size.width, neutral,
                   cl_int{has_begun && !pass.makes_stretches}, cl_int{greatest}});
    if (pass.makes_stretches) from = into;
    has_begun = has_begun || !pass.makes_stretches;
  }
}

/// Footprints that give the same, one after another: the sides of a large box, or else the runs.
CLESPAN_DECL std::vector<run_list> factors_of_runs(const run_list& runs) {
  constexpr std::size_t most_rows_at_once = 8;
  if (runs.size() <= most_rows_at_once || !fills_bounds(runs)) return {runs};
  const run_bounds box(runs);
  std::vector<run_list> sides(3);
  sides[0].push_back({box.low[0], box.high[0], 0, 0});
  for (cl_int dy = box.low[1]; dy <= box.high[1]; ++dy) sides[1].push_back({0, 0, dy, 0});
  for (cl_int dz = box.low[2]; dz <= box.high[2]; ++dz) sides[2].push_back({0, 0, 0, dz});
  std::erase(sides, run_list{{0, 0, 0, 0}});
  return sides;
}

CLESPAN_DECL void extreme_over_runs(const filter_call& call, const run_list& runs, bool greatest,
                                    const filter_options& options) {
  const operation& op = call.op;
  if (call.src.size() == 0) return;
  if (const std::optional<footprint> area = as_footprint(op, runs)) {
    if (area->is_box) {
      filter_box(op, call.src, call.dst, greatest ? box_statistic::maximum : box_statistic::minimum,
                 area->radii, options);
      return;
    }
    const auto statistic = greatest ? local_statistic::maximum : local_statistic::minimum;
    if (try_ball_tiles(call, statistic, *area, options)) return;
  }
  const std::vector<run_list> factors =
      factors_of_runs(folded_runs(runs, xyz_of(call.src.extents), options.border, folding::merged));
  call.write_as(call.src.type, rounding::toward_zero, [&](const array_ref& out) {
    array_ref from = call.src;
    for (const run_list& factor : factors) {
      const array_ref into = &factor == &factors.back() ? out : op.temporary(out.type, out.extents);
      run_extreme_passes(op, from, into, factor, greatest, options);
      from = into;
    }
  });
}

}  // namespace clespan::detail
