#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <span>
#include <vector>

#include <clespan/frame/call.hpp>
#include <clespan/kernels/generate.hpp>
#include <clespan/ops/generate/tissue.hpp>

namespace clespan::detail {

/// Normal deviates that are the same with every standard library: SplitMix64, then Box-Muller.
class normal_draws {
 public:
  explicit normal_draws(std::uint64_t seed) : state_(seed) {}

  double next();

 private:
  double uniform();

  std::uint64_t state_;
};

/// One axis of the grid of seeds.
struct tissue_axis {
  std::size_t extent = 1;
  double delta = 1;
  double sigma = 0;
  std::size_t cells = 1;
  double reach = 0;  // the furthest that a seed lies from `cell * delta`

  cl_int place(std::size_t cell, double stagger, normal_draws& draws);
};

CLESPAN_DECL double normal_draws::next() {
  const double radius = std::sqrt(-2 * std::log(uniform()));
  return radius * std::cos(2 * std::numbers::pi * uniform());
}

CLESPAN_DECL double normal_draws::uniform() {
  std::uint64_t bits = state_ += 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return static_cast<double>(((bits ^ (bits >> 31U)) >> 11U) + 1) * 0x1p-53;
}

CLESPAN_DECL cl_int tissue_axis::place(std::size_t cell, double stagger, normal_draws& draws) {
  const double home = static_cast<double>(cell) * delta;
  const double wanted = home + (stagger * delta) + (sigma * draws.next());
  const double placed = std::floor(std::clamp(wanted, 0.0, static_cast<double>(extent - 1)));
  reach = (std::max)(reach, std::abs(placed - home));
  return static_cast<cl_int>(placed);
}

/// The axes x, y and z. Throws argument_error.
CLESPAN_DECL std::array<tissue_axis, 3> tissue_axes(const operation& op, const dims& extents,
                                                    std::span<const double> delta,
                                                    std::span<const double> sigma) {
  std::array<tissue_axis, 3> axes{};
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    if (extents[axis] <= 1) continue;
    if (!std::isfinite(delta[axis] + sigma[axis]) || delta[axis] < 1 || sigma[axis] < 0) {
      fail<argument_error>({op.name(), ": on axis ", axis, ", delta is ", delta[axis],
                            " and sigma is ", sigma[axis],
                            ", but they must be finite, and at least 1 and 0"});
    }
    const auto length = static_cast<double>(extents[axis]);
    axes[extents.size() - 1 - axis] = {extents[axis], delta[axis], sigma[axis],
                                       static_cast<std::size_t>(std::ceil(length / delta[axis]))};
  }
  return axes;
}

CLESPAN_DECL void artificial_tissue(call& user, axis_values delta, axis_values sigma,
                                    const tissue_options& options) {
  user.depends_on_position();
  const operation& op = user.op;
  const array_ref& dst = user.dst();
  const volume_extents size = op.volume_of(dst);
  auto [x, y, z] = tissue_axes(op, dst.extents, delta, sigma);
  if (dst.size() == 0) return;
  const std::size_t count = x.cells * y.cells * z.cells;
  if (count > (std::min)(highest_whole(dst.type).low, std::uint64_t{UINT32_MAX})) {
    fail<argument_error>(
        {op.name(), ": ", count, " cells are too many for ", name_of(dst.type), " labels"});
  }

  normal_draws draws(options.seed);
  std::vector<cl_int> places;
  places.reserve(3 * count);
  for (std::size_t cell = 0; cell < count; ++cell) {
    const std::size_t row = cell / x.cells % y.cells;
    places.push_back(x.place(cell % x.cells, row % 2 == 1 ? 0.5 : 0, draws));
    places.push_back(y.place(row, 0, draws));
    places.push_back(z.place(cell / x.cells / y.cells, 0, draws));
  }
  const array_ref seeds = upload(op.line(), places, op.name());

  // The further that the seeds have strayed, the more of them each pixel visits.
  const double furthest = x.delta + x.reach + y.delta + y.reach + z.delta + z.reach;
  double visits = 1;
  std::array<std::array<float, 4>, 2> grid{};
  std::array<cl_int, 4> cells{};
  for (std::size_t axis = 0; const tissue_axis& along : {x, y, z}) {
    visits *= (std::min)(static_cast<double>(along.cells),
                         1 + (2 * (furthest + along.reach) / along.delta));
    grid[0][axis] = static_cast<float>(1 / along.delta);
    grid[1][axis] = static_cast<float>(along.reach + 1);
    cells[axis++] = static_cast<cl_int>(along.cells);
  }

  compiled_program& program = op.build({&kernels::tissue_cl}, macros().type("DST", dst.type));
  const std::size_t group = op.tuning().group;
  write_result(op, dst, dst.type, rounding::toward_zero, [&](const array_ref& out) {
    op.run(program, "grow_tissue",
           {divide_up(out.size(), group), group * static_cast<std::uint64_t>(visits)},
           {reads(seeds), writes(out), std::uint64_t{out.size()}, size.width, size.height,
            vector_argument(cells), vector_argument(grid[0]), vector_argument(grid[1])});
  });
}

}  // namespace clespan::detail
