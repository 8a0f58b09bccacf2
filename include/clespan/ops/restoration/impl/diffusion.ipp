#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <utility>
#include <vector>

#include <clespan/engines/range.hpp>
#include <clespan/engines/stencil.hpp>
#include <clespan/kernels/restoration.hpp>
#include <clespan/ops/restoration/diffusion.hpp>
#include <clespan/ops/restoration/impl/parameters.hpp>

namespace clespan::detail {

/// What diffusion.cl takes for each axis. Throws argument_error.
struct diffusion_axes {
  diffusion_axes(const filter_call& call, const diffusion_options& options);

  static argument as_argument(pixel_type real, const std::array<double, 4>& values);

  std::array<double, 4> scales{};
  std::array<double, 4> rates{};
};

CLESPAN_DECL diffusion_axes::diffusion_axes(const filter_call& call,
                                            const diffusion_options& options) {
  const auto all = checked_spacing(call.op.name(), options.spacing, call.user->extents().size());
  const std::vector<double> spacing = call.kept<double>(all);
  const double finest = *std::min_element(spacing.begin(), spacing.end());
  double outflow = 0;
  for (std::size_t axis = 0; axis < spacing.size(); ++axis) {
    const double scale = finest / spacing[spacing.size() - 1 - axis];
    scales.at(axis) = scale;
    rates.at(axis) = options.rate == diffusion_rate::itk ? scale : scale * scale;
    outflow += 2 * rates.at(axis);
  }
  const double time_step =
      options.time_step.value_or(std::ldexp(finest, -1 - static_cast<int>(spacing.size())));
  // In a longer step, a pixel could give away more than it has.
  require_from_to(call.op, "time_step", time_step, 0, finest / outflow);
  for (double& rate : rates) rate *= time_step / finest;
}

CLESPAN_DECL argument diffusion_axes::as_argument(pixel_type real,
                                                  const std::array<double, 4>& values) {
  if (real == pixel_type::float64) return vector_argument(values);
  return vector_argument(std::array{static_cast<float>(values[0]), static_cast<float>(values[1]),
                                    static_cast<float>(values[2]), 0.0F});
}

/// Takes the steps on a plain buffer of reals, and returns it or another.
CLESPAN_DECL array_ref diffused(const operation& op, array_ref image, int steps,
                                const diffusion_axes& axes, const diffusion_options& options) {
  constexpr std::uint64_t cost = 64;
  const pixel_type real = image.type;
  stencil_program program{&kernels::diffusion_cl, real, real, {&kernels::step_totals_cl}};
  program.definitions.set("RANK", image.extents.size());
  stencil pixels(op, image, program, {});
  const std::size_t groups = pixels.groups(cost);
  array_ref next = op.temporary(real, image.extents);
  const array_ref parts = op.temporary(real, {2 * groups});
  const array_ref falloff = op.temporary(real, {1});
  const argument scales = diffusion_axes::as_argument(real, axes.scales);
  const argument rates = diffusion_axes::as_argument(real, axes.rates);
  const double relative = -std::numbers::log2e / (2 * options.conductance * options.conductance);
  for (int step = 0; step < steps; ++step) {
    report_progress(op, options, static_cast<double>(step) / steps);
    pixels.read(image);
    pixels.run("sum_gradients", next, cost, {scales, writes(parts)});
    op.run(pixels.program(), "find_falloff", 1,
           {reads(parts), static_cast<cl_uint>(groups), pixel_argument(real, relative),
            writes(falloff)});
    pixels.run("diffuse", next, cost, {scales, rates, reads(falloff)});
    std::swap(image, next);
  }
  return image;
}

CLESPAN_DECL void gradient_anisotropic_diffusion(const filter_call& call,
                                                 const diffusion_options& options) {
  call.user->needs_whole_image();
  const operation& op = call.op;
  const int steps = options.num_iter.value(op.name());
  require_from_to(op, "num_iter", steps, 0, most_restoration_steps);
  require_from_to(op, "conductance", options.conductance, 1e-6, 1e6);
  const diffusion_axes axes(call, options);
  if (call.src.size() > 0) {
    // Without its offset, an image loses none of the small changes to rounding.
    const pixel_type real = call.real_type();
    const value_range range = finite_range_of(op, call.src);
    const double level = std::clamp(0.0, range.least.real, range.greatest.real);
    const double unit =
        unit_for(real, (std::max)(range.greatest.real - level, level - range.least.real));
    const term start = formula(
        real, "(a - b) * c", {convert(call.src, real), convert(level, real), convert(unit, real)});
    const array_ref end = diffused(op, stored(op, start), steps, axes, options);
    store(op, formula(real, "a * b + c", {end, convert(1 / unit, real), convert(level, real)}),
          call.dst);
  }
  report_progress(op, options, 1);
}

}  // namespace clespan::detail
