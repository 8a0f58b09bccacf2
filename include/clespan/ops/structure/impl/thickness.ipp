#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include <clespan/kernels/structure.hpp>
#include <clespan/ops/distance/impl/nearest.hpp>
#include <clespan/ops/structure/impl/indexable.hpp>
#include <clespan/ops/structure/thickness.hpp>

namespace clespan::detail {

/// One level of the tree in thickness.cl, which describes the members.
struct ball_level {
  std::array<cl_uint, 4> part_log{};
  std::array<cl_uint, 4> split_log{};
  std::array<cl_uint, 4> cells{};

  [[nodiscard]] std::size_t count() const { return std::size_t{cells[0]} * cells[1] * cells[2]; }
};

/// From the pixels up to one cell. Cells double along their shortest side, to stay near to cubes.
CLESPAN_DECL std::vector<ball_level> ball_levels(const operation& op, const array_ref& src,
                                                 const integer_metric& metric) {
  std::vector<ball_level> levels;
  std::array<cl_uint, 4> cell_log{};
  const auto cells_along = [&](std::size_t axis) {
    return divide_up(metric.extent(axis), std::size_t{1} << cell_log.at(axis));
  };
  const auto side = [&](std::size_t axis) {
    if (cells_along(axis) == 1) return std::numeric_limits<double>::infinity();
    return std::ldexp(std::sqrt(static_cast<double>(metric.weight(axis))),
                      static_cast<int>(cell_log.at(axis)));
  };
  std::size_t start = 0;
  while (levels.empty() || levels.back().count() > 1) {
    ball_level level{.part_log = cell_log};
    for (int doubling = 0; doubling < 3; ++doubling) {
      std::size_t axis = side(1) < side(0) ? 1 : 0;
      if (side(2) < side(axis)) axis = 2;
      if (cells_along(axis) == 1) break;
      ++cell_log.at(axis);
      ++level.split_log.at(axis);
    }
    for (std::size_t axis = 0; axis < 3; ++axis) {
      level.cells.at(axis) = static_cast<cl_uint>(cells_along(axis));
    }
    level.cells[3] = static_cast<cl_uint>(start);
    start += level.count();
    require_indexable(op, src, start);
    levels.push_back(level);
  }
  return levels;
}

CLESPAN_DECL void find_thickness(const operation& op, const array_ref& src,
                                 const integer_metric& metric, const array_ref& dst) {
  constexpr std::size_t most_levels = 16;  // of 8 parts each
  constexpr std::uint64_t steps_for_each_cell = 16384;
  const std::vector<ball_level> levels = ball_levels(op, src, metric);
  const array_ref table = upload(op.line(), pixel_type::uint32, levels.data(),
                                 levels.size() * sizeof(ball_level) / sizeof(cl_uint), op.name());
  const pixel_type cost = metric.fits_32_bits() ? pixel_type::int32 : pixel_type::int64;
  const std::size_t block = op.tuning().distance_block;
  compiled_program& program = op.build(
      {&kernels::thickness_cl},
      macros().type("COST", cost).set("CELL_BLOCK", block).set("MOST_LEVELS", most_levels));
  const argument size = vector_argument(
      std::array{static_cast<cl_uint>(metric.extent(0)), static_cast<cl_uint>(metric.extent(1)),
                 static_cast<cl_uint>(metric.extent(2)), cl_uint{1}});
  const std::int64_t x = metric.weight(0);
  const std::int64_t y = metric.weight(1);
  const std::int64_t z = metric.weight(2);
  const auto groups = [&](std::size_t level) { return divide_up(levels[level].count(), block); };

  const array_ref nearest = op.temporary(pixel_type::int64, src.extents);
  nearest_search(op, src, metric, {.positions = &nearest})
      .run(std::numeric_limits<double>::infinity());
  const array_ref tree = op.temporary(cost, {std::size_t{levels.back().cells[3]} + 1, 8});
  op.run(program, "plant_balls", groups(0),
         {reads(nearest), size, x, y, z, reads(table), writes(tree)});
  for (std::size_t level = 1; level < levels.size(); ++level) {
    op.run(program, "gather_balls", groups(level),
           {reads(table), static_cast<cl_int>(level), writes(tree)});
  }
  op.run(program, "find_thickness", {groups(0), block * steps_for_each_cell},
         {reads(table), static_cast<cl_int>(levels.size() - 1), reads(tree), size, x, y, z,
          static_cast<cl_float>(metric.unit()), writes(dst)});
}

CLESPAN_DECL void local_thickness(call& call, const voxel_spacing& spacing) {
  call.needs_whole_image();
  const operation& op = call.op;
  checked_spacing(op.name(), spacing, call.extents().size());
  write_result(
      op, call.dst(), pixel_type::float32, rounding::to_nearest, [&](const array_ref& dst) {
        static_cast<void>(op.volume_of(dst));
        const integer_metric metric =
            metric_for(op.name(), dst.extents, spacing, std::numeric_limits<double>::infinity());
        require_distances_fit(op.name(), metric, pixel_type::float32);
        find_thickness(op, call.src(), metric, dst);
      });
}

}  // namespace clespan::detail
