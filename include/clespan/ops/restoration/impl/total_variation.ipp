#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include <clespan/engines/stencil.hpp>
#include <clespan/kernels/restoration.hpp>
#include <clespan/ops/restoration/impl/parameters.hpp>
#include <clespan/ops/restoration/total_variation.hpp>

namespace clespan::detail {

/// Fills the plain buffer `dst` of reals, with `steps` steps of the dual field at most.
CLESPAN_DECL void reduce_variation(const operation& op, const array_ref& src, const array_ref& dst,
                                   double weight, int steps, const tv_chambolle_options& options) {
  const cl_int stretch = op.tuning().for_cpu ? 128 : 1;
  const auto cost = 32 * static_cast<std::uint64_t>(stretch);
  // The device stops itself at the right step. The host only asks, to queue no more idle ones.
  constexpr int steps_between_waits = 8;
  const pixel_type real = dst.type;
  const std::size_t rank = src.extents.size();
  stencil_program program{&kernels::total_variation_cl, real, real, {&kernels::step_totals_cl}};
  program.definitions.set("RANK", rank).set("STRETCH", stretch);
  const stencil pixels(op, src, program, {});
  const std::size_t groups = pixels.groups(cost, {stretch, 1});
  // At least the longest stride, and aligned so that loads coalesce.
  const std::size_t spare = 32 * divide_up(src.size() / src.extents[0], 32);
  const std::size_t field = src.size() + spare;
  const argument layout =
      vector_argument(std::array{static_cast<cl_long>(spare), static_cast<cl_long>(field)});
  const std::array duals{op.zeros(real, (rank * field) + spare),
                         op.zeros(real, (rank * field) + spare)};
  const auto dual_before = [&](int step) -> const array_ref& {
    return duals.at(static_cast<std::size_t>(step % 2));
  };
  const array_ref parts = op.temporary(real, {2 * groups});
  const array_ref energies = op.temporary(real, {2});
  const array_ref stopped = op.zeros(pixel_type::int32, 1);
  int last = steps;
  for (int step = 0; step < last; ++step) {
    report_progress(op, options, static_cast<double>(step) / steps);
    pixels.run("step_variation", dual_before(step + 1), cost,
               {reads(dual_before(step)), layout, finite_argument(real, 1 / weight), reads(stopped),
                writes(parts)},
               {stretch, 1});
    if (options.eps == 0) continue;
    op.run(pixels.program(), "judge_variation", 1,
           {reads(parts), static_cast<cl_uint>(groups), cl_int{step},
            pixel_argument(real, options.eps), writes(energies), writes(stopped)});
    if ((step + 1) % steps_between_waits != 0 && step + 1 < steps) continue;
    if (const auto at = download_one<cl_int>(op.line(), stopped); at != 0) last = at;
  }
  pixels.run("apply_variation", dst, cost,
             {reads(dual_before(last)), layout, finite_argument(real, weight)});
}

CLESPAN_DECL void denoise_tv_chambolle(const filter_call& call, std::optional<double> weight,
                                       const tv_chambolle_options& options) {
  const operation& op = call.op;
  const pixel_type real = call.real_type();
  const int iterations = options.max_num_iter.value(op.name());
  require_from_to(op, "weight", weight.value_or(0), 0, greatest_real(real));
  require_from_to(op, "eps", options.eps, 0, 1);
  require_from_to(op, "max_num_iter", iterations, 1, most_restoration_steps);
  // As scikit-image counts, the first iteration gives the image itself.
  const int steps = iterations - 1;
  if (weight && options.eps == 0) {
    call.user->reaches(steps);
  } else {
    call.user->needs_whole_image();
  }
  const double strength = weight ? *weight : noise_of(op, call.src);
  if (strength == 0) {
    store(op, call.src, call.dst);
  } else {
    call.write_as(real, rounding::to_nearest, [&](const array_ref& out) {
      reduce_variation(op, call.src, out, strength, steps, options);
    });
  }
  report_progress(op, options, 1);
}

}  // namespace clespan::detail
