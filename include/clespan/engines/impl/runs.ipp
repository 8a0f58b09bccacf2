#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include <clespan/engines/runs.hpp>

namespace clespan::detail {

CLESPAN_DECL run_bounds::run_bounds(const run_list& runs) {
  for (const element_run& run : runs) {
    low = {(std::min)(low[0], run.first), (std::min)(low[1], run.dy), (std::min)(low[2], run.dz)};
    high = {(std::max)(high[0], run.last), (std::max)(high[1], run.dy),
            (std::max)(high[2], run.dz)};
  }
}

CLESPAN_DECL std::array<cl_int, 3> run_bounds::radii() const {
  return {(std::max)(-low[0], high[0]), (std::max)(-low[1], high[1]), (std::max)(-low[2], high[2])};
}

CLESPAN_DECL run_list runs_of(const std::vector<int4>& rows) {
  run_list runs;
  runs.reserve(rows.size());
  for (const int4& row : rows) runs.push_back({-row[0], row[0], row[1], row[2]});
  return runs;
}

CLESPAN_DECL void declare_reach(const filter_call& call, const element_data& element, border mode,
                                double steps) {
  const std::array<cl_int, 3> radii = run_bounds(element.runs).radii();
  std::vector<double> reach;
  for (std::size_t axis = call.user->extents().size(); axis > 0; --axis)
    reach.push_back(steps * radii[axis - 1]);
  call.user->reaches(reach, mode);
}

CLESPAN_DECL run_list placed_runs(const filter_call& call, const element_data& element) {
  const std::size_t last_axis = call.user->extents().size() - 1;
  const dims kept = call.kept_axes();
  const auto placed = [&](const element_run& run, cl_int dx) {
    const std::array<cl_int, 3> given{dx, run.dy, run.dz};
    std::array<cl_int, 3> own{};
    for (std::size_t axis = 0; axis < kept.size(); ++axis)
      own[axis] = given[last_axis - kept[kept.size() - 1 - axis]];
    return element_run{own[0], own[0], own[1], own[2], run.height};
  };
  run_list runs;
  for (const element_run& run : element.runs) {
    if (kept.back() == last_axis) {
      runs.push_back(placed(run, run.first));
      runs.back().last = run.last;
    } else {
      for (cl_int dx = run.first; dx <= run.last; ++dx) append_run(runs, placed(run, dx));
    }
  }
  return runs;
}

CLESPAN_DECL void require_flat(const operation& op, const element_data& element) {
  if (!element.is_flat()) {
    fail<argument_error>(
        {op.name(), ": the element has heights, which only grey morphology can take"});
  }
}

CLESPAN_DECL std::uint64_t offsets_in(const run_list& runs) {
  std::uint64_t count = 0;
  for (const element_run& run : runs) count += run.length();
  return count;
}

CLESPAN_DECL run_list mirrored_runs(run_list runs) {
  std::reverse(runs.begin(), runs.end());
  for (element_run& run : runs)
    run = {-run.last, -run.first, -run.dy, -run.dz, run.height, run.times};
  return runs;
}

CLESPAN_DECL run_list folded_runs(const run_list& runs, const triple& extents, border mode,
                                  folding kind) {
  const auto fold = [&](cl_int offset, std::size_t axis) {
    return static_cast<cl_int>(folded_offset(offset, extents[axis], mode));
  };
  const std::array<cl_int, 3> radii = run_bounds(runs).radii();
  std::array<cl_int, 3> kept{};
  for (std::size_t axis = 0; axis < 3; ++axis)
    kept[axis] = static_cast<cl_int>(folded_radius(radii[axis], extents[axis], mode));
  if (kept == radii) return runs;
  struct tally {
    cl_int times = 0;
    double height = 0;
  };
  std::map<std::array<cl_int, 2>, std::vector<tally>> rows;
  for (const element_run& run : runs) {
    std::vector<tally>& row = rows[{fold(run.dz, 2), fold(run.dy, 1)}];
    row.resize((2 * static_cast<std::size_t>(kept[0])) + 1);
    const auto middle = row.begin() + kept[0];
    for (cl_int dx = run.first; dx <= run.last; ++dx) {
      tally& sum = middle[fold(dx, 0)];
      sum.height = sum.times == 0 ? run.height : (std::max)(sum.height, run.height);
      sum.times = kind == folding::counted ? sum.times + run.times : 1;
    }
  }
  run_list folded;
  for (const auto& [zy, row] : rows) {
    cl_int dx = -kept[0];
    for (const tally& sum : row) {
      if (sum.times > 0) append_run(folded, {dx, dx, zy[1], zy[0], sum.height, sum.times});
      ++dx;
    }
  }
  return folded;
}

CLESPAN_DECL bool fills_bounds(const run_list& runs) {
  const run_bounds box(runs);
  auto run = runs.begin();
  for (cl_int dz = box.low[2]; dz <= box.high[2]; ++dz) {
    for (cl_int dy = box.low[1]; dy <= box.high[1]; ++dy) {
      if (run == runs.end() || *run++ != element_run{box.low[0], box.high[0], dy, dz}) return false;
    }
  }
  return run == runs.end();
}

CLESPAN_DECL std::optional<footprint> as_footprint(const operation& op, const run_list& runs) {
  const run_bounds box(runs);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (box.low[axis] != -box.high[axis]) return std::nullopt;
  }
  const footprint area{box.high, fills_bounds(runs)};
  if (area.is_box || runs_of(rows_of(op, area)) == runs) return area;
  return std::nullopt;
}

}  // namespace clespan::detail
