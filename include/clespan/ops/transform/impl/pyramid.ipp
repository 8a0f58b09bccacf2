#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string_view>

#include <clespan/base/limits.hpp>
#include <clespan/ops/transform/impl/samplings.hpp>
#include <clespan/ops/transform/pyramid.hpp>
#include <clespan/ops/transform/resize.hpp>

namespace clespan::detail {

/// The step from one level of a pyramid to the next, in its two parts.
struct pyramid_step {
  pyramid_step(const sampled_image& src, axis_values factors, bool expands,
               const pyramid_options& options);

  sampling resizing;
  gaussian_smoothing smoothing;
};

CLESPAN_DECL pyramid_step::pyramid_step(const sampled_image& src, axis_values factors, bool expands,
                                        const pyramid_options& options) {
  const std::string_view name = expands ? "upscale" : "downscale";
  const auto require_from = [&](double least, std::string_view what, double value) {
    if (std::isnan(value) || value < least || value > limit::sigma) {
      fail<argument_error>(
          {src.name, ": ", what, " is ", value, ", but must be from ", least, " to 1000000"});
    }
  };
  require_from(0, "sigma", options.sigma.value_or(0));
  smoothing.edge = {options.border.value_or(border::reflect), options.constant};
  dims size = src.extents;
  for (std::size_t axis = 0; axis < size.size(); ++axis) {
    const double factor = factors[axis];
    require_from(1, name, factor);
    const auto extent = static_cast<double>(size[axis]);
    size[axis] = covering_extent(src.name, std::ceil(expands ? extent * factor : extent / factor));
    if (factor > 1) smoothing.sigma[3 - size.size() + axis] = options.sigma.value_or(factor / 3);
  }
  if (*std::max_element(factors.begin(), factors.end()) == 1)
    fail<argument_error>({src.name, ": ", name, " is 1, but must be above that on some axis"});
  resizing = resize_sampling(
      src, size,
      {options.interpolation, options.border.value_or(border::mirror), options.constant, false});
  require_samplable(src.name, resizing);
}

CLESPAN_DECL sampling reducing_sampling(const sampled_image& src, axis_values downscale,
                                        const pyramid_options& options) {
  pyramid_step step(src, downscale, false, options);
  step.resizing.gaussian = step.smoothing;
  return step.resizing;
}

/// The plain buffer `src`, sampled into a new one.
CLESPAN_DECL array_ref next_level(const operation& op, const sampling& plan, const array_ref& src,
                                  pixel_type type) {
  array_ref level = op.temporary(type, plan.result);
  sample(op, plan, src, level, {src.extents, {}, {}});
  return level;
}

CLESPAN_DECL void pyramid_reduce(call& call, axis_values downscale,
                                 const pyramid_options& options) {
  resample(call, reducing_sampling(call, downscale, options));
}

CLESPAN_DECL void pyramid_expand(call& call, axis_values upscale, const pyramid_options& options) {
  const pyramid_step step(call, upscale, true, options);
  if (options.interpolation == interpolation::nearest) {
    resample(call, step.resizing);
    return;
  }
  call.depends_on_position();
  const array_ref& dst = call.dst(step.resizing.result);
  const pixel_type real = call.op.working_real(call.values().type(), dst.type);
  step.smoothing.run(call.op, next_level(call.op, step.resizing, call.src(), real), dst);
}

/// Whether a pyramid ends with `levels`, when the next would have that shape.
CLESPAN_DECL bool is_whole_pyramid(const pyramid_levels& levels, std::int64_t max_layer,
                                   const dims& next) {
  return std::ssize(levels) - 1 == max_layer || next == levels.back().extents;
}

CLESPAN_DECL void begin_pyramid(call& call, std::int64_t max_layer) {
  call.depends_on_position();
  if (max_layer < -1) {
    fail<argument_error>(
        {call.op.name(), ": max_layer is ", max_layer, ", but must be at least 0, or -1 for all"});
  }
}

CLESPAN_DECL pyramid_levels pyramid_gaussian(call& call, pixel_type type, std::int64_t max_layer,
                                             axis_values downscale,
                                             const pyramid_options& options) {
  begin_pyramid(call, max_layer);
  const operation& op = call.op;
  const bool selects = options.interpolation == interpolation::nearest;
  // Each level comes from the one before as it was computed, so integers are rounded only once.
  const pixel_type working = selects ? type : op.working_real(call.values().type(), type);
  pyramid_levels levels;
  for (array_ref level = call.src();;) {
    const sampling plan = reducing_sampling({op.name(), level.extents}, downscale, options);
    const bool is_new = !levels.empty() && level.type == type;
    levels.push_back(is_new ? level : op.temporary(type, level.extents));
    if (!is_new)
      store(op, level, levels.back(), selects ? rounding::toward_zero : rounding::to_nearest);
    call.also_writes(levels.back());
    if (is_whole_pyramid(levels, max_layer, plan.result)) return levels;
    level = next_level(op, plan, level, working);
  }
}

CLESPAN_DECL pyramid_levels pyramid_laplacian(call& call, pixel_type type, std::int64_t max_layer,
                                              axis_values downscale,
                                              const pyramid_options& options) {
  begin_pyramid(call, max_layer);
  const operation& op = call.op;
  pyramid_levels levels;
  for (array_ref level = call.src();;) {
    const pyramid_step step({op.name(), level.extents}, downscale, false, options);
    const array_ref smooth = op.temporary(type, level.extents);
    step.smoothing.run(op, level, smooth);
    levels.push_back(stored(op, convert(level, type) - smooth));
    call.also_writes(levels.back());
    if (is_whole_pyramid(levels, max_layer, step.resizing.result)) return levels;
    level = next_level(op, step.resizing, smooth, type);
  }
}

}  // namespace clespan::detail
