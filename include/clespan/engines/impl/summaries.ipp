#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/base/limits.hpp>
#include <clespan/engines/average.hpp>
#include <clespan/engines/ball_tile.hpp>
#include <clespan/engines/missing.hpp>
#include <clespan/engines/summaries.hpp>

namespace clespan::detail {

CLESPAN_DECL summary_plan::summary_plan(const filter_call& call, const footprint& area,
                                        bool selects, border mode) {
  const operation& op = call.op;
  const triple extents = xyz_of(call.src.extents);
  if (area.side(0) * area.side(1) * area.side(2) <=
      (area.is_box ? op.tuning().one_pass_box : op.tuning().one_pass_ball)) {
    for (const int4& row : rows_of(op, area)) {
      for (cl_int dx = -row[0]; dx <= row[0]; ++dx) taps_.push_back({dx, row[1], row[2], 1});
    }
    end_pass(0, 0, 1, 0);
  } else if (area.is_box) {
    plan_box(area, extents, mode);
  } else if (selects) {
    plan_ball(rows_within(op, area, call.src));
  } else {
    const cl_int radius = *std::max_element(area.radii.begin(), area.radii.end());
    const std::size_t longest = *std::max_element(extents.begin(), extents.end());
    if (radius > limit::sphere_radius_beyond_image && static_cast<std::size_t>(radius) > longest) {
      fail<argument_error>({op.name(), ": radius is ", radius, ", but a sphere's may be only ",
                            limit::sphere_radius_beyond_image,
                            ", or else the longest extent of the image, which is ", longest});
    }
    plan_ball(rows_of(op, area));
  }
}

// Makes a pass of the taps added since the last, and returns the pixels that `into` then holds.
CLESPAN_DECL std::uint64_t summary_plan::end_pass(std::size_t from, std::size_t into,
                                                  std::uint64_t added, std::uint64_t held) {
  const cl_int first = passes_.empty() ? 0 : passes_.back().last_tap;
  passes_.push_back({from, into, added, held, first, static_cast<cl_int>(taps_.size())});
  pixels_ = held;
  for (auto tap = taps_.begin() + first; tap != taps_.end(); ++tap)
    pixels_ += added * static_cast<std::uint64_t>((*tap)[3]);
  return pixels_;
}

CLESPAN_DECL void summary_plan::plan_box(const footprint& area, const triple& extents,
                                         border mode) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const cl_int radius = area.radii[axis];
    if (radius == 0) continue;
    const auto kept = static_cast<cl_int>(folded_radius(radius, extents[axis], mode));
    int4 tap{};
    for (tap[axis] = -kept; tap[axis] <= kept; ++tap[axis]) taps_.push_back(tap);
    const auto middle = taps_.end() - kept - 1;
    for (cl_int offset = -radius; offset <= radius; ++offset)
      ++middle[folded_offset(offset, extents[axis], mode)][3];
    const std::size_t into = passes_.size() % 2;
    end_pass(1 - into, into, pixels_, 0);
  }
}

CLESPAN_DECL void summary_plan::plan_ball(std::vector<int4> rows) {
  std::sort(rows.begin(), rows.end());
  cl_int reached = -1;
  std::uint64_t in_line = 0;
  std::uint64_t in_ball = 0;
  for (auto row = rows.begin(); row != rows.end();) {
    const cl_int half_width = (*row)[0];
    while (half_width > 0 && reached < half_width) {
      taps_.push_back({++reached, 0, 0, 1});
      if (reached > 0) taps_.push_back({-reached, 0, 0, 1});
    }
    if (half_width > 0) in_line = end_pass(0, 0, 1, in_line);
    for (; row != rows.end() && (*row)[0] == half_width; ++row) {
      taps_.push_back({0, (*row)[1], (*row)[2], 1});
    }
    in_ball = end_pass(0, 1, half_width > 0 ? in_line : 1, in_ball);
  }
}

CLESPAN_DECL void merge_summaries(const filter_call& call, local_statistic statistic,
                                  const footprint& area, const filter_options& options) {
  const operation& op = call.op;
  const array_ref& src = call.src;
  if (src.size() == 0) return;
  const bool selects = statistic < local_statistic::mean;
  const bool spreads = statistic > local_statistic::mean;
  const bool counts = spreads && skips_nan(src, options);
  const summary_plan plan(call, area, selects, options.border);
  const bool sums_exactly = statistic == local_statistic::mean && !facts(src.type).is_real &&
                            src.pixel_bytes() < 8 && plan.pixels() <= INT32_MAX &&
                            options.border != border::constant;
  stencil_program program{&kernels::summaries_cl, selects ? src.type : call.real_type()};
  if (!selects) program.work = program.result;
  if (statistic == local_statistic::mean && op.device().info.supports_double)
    program.work = pixel_type::float64;
  if (sums_exactly) program.work = pixel_type::int64;
  program.definitions.set("STATISTIC", static_cast<int>(statistic)).set("SKIPS_NAN", counts);
  const pixel_type summary_type = selects ? src.type : program.work;
  const dims summary_extents{src.size(), counts ? 4U : spreads ? 2U : 1U};

  const auto fill = [&](const array_ref& out) {
    const stencil engine(op, src, program, options);
    const array_ref taps = upload_offsets(op, plan.taps());
    std::array<array_ref, 2> buffers;
    for (const summary_plan::pass& pass : plan.passes()) {
      const bool finishes = &pass == &plan.passes().back();
      array_ref& totals = buffers[pass.into];
      if (!totals.memory) totals = finishes ? out : op.temporary(summary_type, summary_extents);
      engine.run("merge_summaries", out, 2 * pass.taps(),
                 {reads(taps), pass.first_tap, pass.last_tap,
                  reads(pass.added > 1 ? buffers[pass.from] : src), pass.added, writes(totals),
                  pass.held, cl_int{finishes}});
    }
  };
  if (statistic == local_statistic::mean) {
    write_averages(op, src, call.dst, program.result, fill);
  } else {
    call.write_as(program.result, selects ? rounding::toward_zero : rounding::to_nearest, fill);
  }
}

/// The variance or deviation of short integers in a wide box, from exact running sums.
CLESPAN_DECL bool try_running_spread(const filter_call& call, local_statistic statistic,
                                     const footprint& area, const filter_options& options) {
  const operation& op = call.op;
  const triple extents = xyz_of(call.src.extents);
  double pixels = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (static_cast<std::size_t>(area.radii[axis]) >= extents[axis]) return false;
    pixels *= static_cast<double>(area.side(axis));
  }
  const bool is_exact = call.src.pixel_bytes() <= 2 && op.device().info.supports_double &&
                        pixels <= 0x1p18 && options.border != border::constant;
  if (!area.is_box || !is_exact || area.side(0) + area.side(1) + area.side(2) < 20) return false;
  const term count = convert(pixels, pixel_type::float64);
  const auto sums_of = [&](const array_ref& values) {
    const array_ref means = op.temporary(pixel_type::float64, values.extents);
    filter_box(op, values, means, box_statistic::mean, area.radii, options);
    return formula(pixel_type::int64, "(long)rint(a * b)", {means, count});
  };
  const term sum = sums_of(call.src);
  const term squares =
      sums_of(stored(op, formula(pixel_type::uint32, "(uint)a * (uint)a", {call.src})));
  // About the whole number nearest to the mean, nothing cancels.
  const term centre = formula(pixel_type::int64, "(long)rint(a / b)", {sum, count});
  const term shift = formula(pixel_type::float64, "(a - b * c) / c", {sum, centre, count});
  const term spread = formula(pixel_type::float64, "(a - c * (2 * b - c * (long)d)) / d",
                              {squares, sum, centre, count});
  store(op,
        formula(pixel_type::float64,
                statistic == local_statistic::variance ? "a - b * b" : "sqrt(a - b * b)",
                {spread, shift}),
        call.dst);
  return true;
}

CLESPAN_DECL void filter_summaries(const filter_call& call, local_statistic statistic,
                                   const footprint& area, const filter_options& options) {
  if (area.is_box && statistic <= local_statistic::mean) {
    constexpr std::array as_box{box_statistic::minimum, box_statistic::maximum,
                                box_statistic::mean};
    filter_box(call.op, call.src, call.dst, as_box[static_cast<std::size_t>(statistic)], area.radii,
               options);
    return;
  }
  if (statistic > local_statistic::mean && try_running_spread(call, statistic, area, options))
    return;
  if (statistic == local_statistic::mean && skips_nan(call.src, options)) {
    const auto average = [&](const array_ref& from, const array_ref& into,
                             const filter_options& edge) {
      filter_summaries({call.op, from, into}, statistic, area, edge);
    };
    store(call.op, average_without_nan(call.op, call.src, call.real_type(), options, 2, average),
          call.dst);
    return;
  }
  if (statistic <= local_statistic::mean && try_ball_tiles(call, statistic, area, options)) return;
  merge_summaries(call, statistic, area, options);
}

}  // namespace clespan::detail
