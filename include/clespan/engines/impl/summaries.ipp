#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/engines/summaries.hpp>

namespace clespan::detail {

CLESPAN_DECL summary_plan::summary_plan(const operation& op, const footprint& area) {
  constexpr std::uint64_t most_in_one_pass = 125;  // of the box around the footprint
  if (area.side(0) * area.side(1) * area.side(2) <= (area.is_box ? 27 : most_in_one_pass)) {
    for (const int4& row : rows_of(op, area)) {
      for (cl_int dx = -row[0]; dx <= row[0]; ++dx) taps_.push_back({dx, row[1], row[2], 0});
    }
    end_pass(0, 0, 1, 0);
  } else if (area.is_box) {
    plan_box(area);
  } else {
    plan_ball(rows_of(op, area));
  }
}

// Makes a pass of the taps added since the last, and returns the pixels that `into` then holds.
CLESPAN_DECL std::uint64_t summary_plan::end_pass(std::size_t from, std::size_t into,
                                                  std::uint64_t added, std::uint64_t held) {
  const cl_int first = passes_.empty() ? 0 : passes_.back().last_tap;
  passes_.push_back({from, into, added, held, first, static_cast<cl_int>(taps_.size())});
  return pixels_ = held + (added * passes_.back().taps());
}

CLESPAN_DECL void summary_plan::plan_box(const footprint& area) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (area.radii[axis] == 0) continue;
    int4 tap{};
    for (tap[axis] = -area.radii[axis]; tap[axis] <= area.radii[axis]; ++tap[axis]) {
      taps_.push_back(tap);
    }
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
      taps_.push_back({++reached, 0, 0, 0});
      if (reached > 0) taps_.push_back({-reached, 0, 0, 0});
    }
    if (half_width > 0) in_line = end_pass(0, 0, 1, in_line);
    for (; row != rows.end() && (*row)[0] == half_width; ++row) {
      taps_.push_back({0, (*row)[1], (*row)[2], 0});
    }
    in_ball = end_pass(0, 1, half_width > 0 ? in_line : 1, in_ball);
  }
}

CLESPAN_DECL void merge_summaries(const filter_call& call, local_statistic statistic,
                                  const footprint& area, const filter_options& options) {
  const operation& op = call.op;
  const array_ref& src = call.src;
  const summary_plan plan(op, area);
  const bool selects = statistic < local_statistic::mean;
  const bool sums_exactly = statistic == local_statistic::mean && !facts(src.type).is_real &&
                            src.pixel_bytes() < 8 && plan.pixels() <= INT32_MAX &&
                            options.border != border::constant;
  stencil_program program{&kernels::summaries_cl, selects ? src.type : call.real_type()};
  if (!selects) program.work = sums_exactly ? pixel_type::int64 : program.result;
  program.definitions.set("STATISTIC", static_cast<int>(statistic));
  const pixel_type summary_type = selects ? src.type : program.work;
  const dims summary_extents{src.size(), statistic > local_statistic::mean ? 2U : 1U};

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
  call.write_as(program.result, selects ? rounding::toward_zero : rounding::to_nearest, fill);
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
  merge_summaries(call, statistic, area, options);
}

}  // namespace clespan::detail
