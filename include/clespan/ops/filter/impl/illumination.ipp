#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include <clespan/base/impl/finite.hpp>
#include <clespan/base/limits.hpp>
#include <clespan/engines/gaussian.hpp>
#include <clespan/engines/reduction.hpp>
#include <clespan/engines/summaries.hpp>
#include <clespan/ops/filter/illumination.hpp>

namespace clespan::detail {

CLESPAN_DECL void rolling_ball(const filter_call& call, double radius,
                               const voxel_spacing& spacing) {
  const operation& op = call.op;
  const std::size_t rank = call.user->extents().size();
  const std::array<double, 3> steps = checked_spacing(op.name(), spacing, rank);
  std::vector<double> radii;
  for (std::size_t axis = 0; axis < rank; ++axis) {
    radii.push_back(radius / steps.at(axis) * (1 + 1e-6));
    if (std::isnan(radius) || radius < 1e-15 || radius > 1e15 || radii.back() > limit::radius) {
      fail<argument_error>(
          {op.name(), ": radius is ", radius, ", but must be above 0, and at most 1000000 pixels"});
    }
  }
  call.user->reaches(radii);
  const std::vector<double> own = call.kept(axis_values(radii));
  std::array<double, 3> squares{1, 1, 1};  // of the steps, from x on
  std::uint64_t taps = 1;
  for (std::size_t k = 0; k < own.size(); ++k) {
    const std::size_t axis = own.size() - 1 - k;
    squares.at(k) = std::pow(steps.at(call.kept_axes()[axis]), 2);
    taps *= (std::min)(static_cast<std::size_t>(2 * own[axis]) + 1, call.src.extents[axis]);
  }
  const pixel_type real = call.real_type();
  call.write_as(real, rounding::to_nearest, [&](const array_ref& out) {
    const array_ref floors = op.temporary(call.src.type, call.src.extents);
    filter_statistic({op, call.src, floors}, local_statistic::minimum, own, connectivity::box, {});
    const triple xyz = xyz_of(out.extents);
    op.run(
        op.build({&kernels::rolling_ball_cl},
                 macros().type("SRC", call.src.type).type("REAL", real)),
        "roll_ball", {divide_up(xyz[0], 128) * divide_up(xyz[1], 16) * xyz[2], 2048 * taps},
        {reads(call.src), reads(floors), writes(out), vector_argument(op.squeezed_volume_of(out)),
         pixel_argument(real, radius), pixel_argument(real, squares[0]),
         pixel_argument(real, squares[1]), pixel_argument(real, squares[2])});
  });
}

CLESPAN_DECL void estimate_flat_field(call& call, axis_values sigma) {
  call.needs_whole_image();
  const operation& op = call.op;
  require_pixels(op, call.extents());
  const array_ref& dst = call.dst({call.extents().begin() + 1, call.extents().end()});
  const array_ref mean = op.temporary(dst.type, dst.extents);
  reduction(op, call.values(), statistic::mean, 0, 1).skip_nan().into(mean);
  blur(op, mean, dst, sigma, {.border = border::nearest, .skip_nan = true});
}

CLESPAN_DECL void correct_flat_field(call& call, const term& flat, const term& dark,
                                     double offset) {
  call.needs_whole_image();
  const operation& op = call.op;
  const array_ref& dst = call.dst();
  if (!dark.is_scalar()) require_shape(op.name(), "dark", dark.extents(), flat.extents());
  if (dims joint = call.extents(); !broadcast(joint, flat.extents()) || joint != call.extents()) {
    require_shape(op.name(), "flat", flat.extents(), call.extents());
  }
  require_finite(op.name(), "offset", offset);
  if (dst.size() == 0) return;
  const pixel_type real = op.working_real(call.values().type(), dst.type);
  const auto lit = [&](const term& pixels) {
    const term risen = convert(pixels, real) - offset;
    return dark.is_scalar() ? risen : risen - convert(dark, real);
  };
  const array_ref mean = op.temporary(real, {1});
  reduction(op, lit(flat), statistic::mean).skip_nan().into(mean);
  store(op, formula(real, "b > 0 ? a * (c / b) : a", {lit(call.values()), lit(flat), mean}), dst);
}

}  // namespace clespan::detail
