#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <clespan/frame/call.hpp>
#include <clespan/ops/structure/branches.hpp>
#include <clespan/ops/structure/impl/tracing.hpp>

namespace clespan::detail {

/// The branches of one image, with its extents and spacing, x first.
struct traced_image {
  std::vector<branch> branches{};
  triple extents{1, 1, 1};
  std::array<double, 3> spacing{1, 1, 1};

  [[nodiscard]] double coordinate(const branch_end& end, std::size_t axis) const {
    const std::uint64_t stride = axis == 0 ? 1 : axis == 1 ? extents[0] : extents[0] * extents[1];
    const std::uint64_t index = end.place / stride % extents.at(axis);
    return static_cast<double>(index);
  }
};

CLESPAN_DECL table table_of_skeletons(call& call, const voxel_spacing& spacing,
                                      table (*tabulate)(const traced_image&)) {
  call.needs_whole_image();
  const std::size_t rank = call.extents().size() - (call.has_frames() ? 1 : 0);
  const std::array<double, 3> given = checked_spacing(call.op.name(), spacing, rank);
  traced_image image;
  for (std::size_t axis = 0; axis < rank; ++axis)
    image.spacing.at(axis) = given.at(rank - 1 - axis);
  table all = tabulate(image);
  if (call.has_frames()) all.tag("frame", 0);
  for (std::size_t frame = 0; frame < call.frames(); ++frame) {
    const array_ref src = call.frame_of(call.src(), frame);
    image.extents = xyz_of(src.extents);
    image.branches = trace_branches(call.op, src, image.spacing);
    table rows = tabulate(image);
    if (!call.has_frames()) return rows;
    all.append(rows.tag("frame", static_cast<double>(frame)));
  }
  return all;
}

CLESPAN_DECL const char* kind_of_branch(const branch& row) {
  const auto [least, most] = std::minmax(row.start.degree, row.end.degree);
  if (most == 0) return "point";
  if (most == 1) return "line";
  if (least == 1) return "tip";
  return row.start.place == row.end.place ? "cycle" : "link";
}

CLESPAN_DECL table table_of_branches(const traced_image& image) {
  table rows;
  const auto add = [&](const std::string& name, function_ref<double(const branch&)> cell) {
    std::vector<double> cells(image.branches.size());
    std::transform(image.branches.begin(), image.branches.end(), cells.begin(), cell);
    rows.add(name, std::move(cells));
  };
  add("label", [](const branch& row) -> double { return row.label; });
  std::vector<std::string> kinds;
  kinds.reserve(image.branches.size());
  for (const branch& row : image.branches) kinds.emplace_back(kind_of_branch(row));
  rows.add_text("kind", std::move(kinds));
  add("length", [](const branch& row) { return row.length; });
  add("distance", [&](const branch& row) {
    const auto along = [&](std::size_t axis) {
      return (image.coordinate(row.end, axis) - image.coordinate(row.start, axis)) *
             image.spacing.at(axis);
    };
    return std::hypot(along(0), along(1), along(2));
  });
  add("pixels", [](const branch& row) {
    return row.steps + (row.steps > 0 && row.start.place == row.end.place ? 0.0 : 1.0);
  });
  for (const auto end : {&branch::start, &branch::end}) {
    const std::string name = end == &branch::start ? "start_" : "end_";
    add(name + "degree", [&](const branch& row) -> double { return (row.*end).degree; });
    for (std::size_t axis = 0; axis < 3; ++axis) {
      add(name + "xyz"[axis], [&](const branch& row) { return image.coordinate(row.*end, axis); });
    }
  }
  return rows;
}

CLESPAN_DECL table table_of_totals(const traced_image& image) {
  const std::size_t count = image.branches.empty() ? 0 : image.branches.back().label;
  const std::vector<double> zeros(count);
  auto labels = zeros;
  auto lengths = zeros;
  auto longest = zeros;
  auto branches = zeros;
  auto end_points = zeros;
  auto junctions = zeros;
  auto cycles = zeros;
  for (const branch& row : image.branches) {
    const std::size_t k = row.label - 1;
    labels[k] = row.label;
    lengths[k] += row.length;
    longest[k] = (std::max)(longest[k], row.length);
    ++branches[k];
    for (const std::uint32_t degree : {row.start.degree, row.end.degree}) {
      if (degree == 1) ++end_points[k];
      if (degree == 2) cycles[k] = 1;
      if (degree > 2) junctions[k] += 1.0 / degree;  // each of its branches has a share
    }
  }
  for (std::size_t k = 0; k < count; ++k) {
    junctions[k] = std::round(junctions[k]);
    const double nodes = end_points[k] + junctions[k];
    if (nodes > 0) cycles[k] = branches[k] - nodes + 1;
  }
  table rows;
  rows.add("label", std::move(labels)).add("length", std::move(lengths));
  rows.add("longest_branch", std::move(longest)).add("branches", std::move(branches));
  rows.add("end_points", std::move(end_points)).add("junctions", std::move(junctions));
  rows.add("cycles", std::move(cycles));
  return rows;
}

CLESPAN_DECL table skeleton_branches(call& call, const voxel_spacing& spacing) {
  return table_of_skeletons(call, spacing, table_of_branches);
}

CLESPAN_DECL table skeleton_statistics(call& call, const voxel_spacing& spacing) {
  return table_of_skeletons(call, spacing, table_of_totals);
}

}  // namespace clespan::detail
