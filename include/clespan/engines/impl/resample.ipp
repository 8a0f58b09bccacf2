#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <span>
#include <string_view>
#include <utility>

#include <clespan/engines/gaussian_cascade.hpp>
#include <clespan/engines/resample.hpp>
#include <clespan/kernels/transform.hpp>

namespace clespan::detail {

CLESPAN_DECL std::size_t covering_extent(std::string_view operation, double length) {
  if (std::isnan(length) || length > 2e9) {
    fail<shape_error>({operation, ": the result would be ", length, " pixels long"});
  }
  if (length > 0 && length < 1) return 1;
  return static_cast<std::size_t>(std::llround(length * (1 + 1e-12)));
}

/// Whether `plan` only changes the size of the pixels, and so shows nothing but the source.
CLESPAN_DECL bool only_rescales(const sampling& plan, const vector3& lengths, bool is_fitted) {
  const vector3 counts = lengths_of(plan.result);
  bool rescales = false;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const vector3& steps = plan.position.linear[axis];
    if (steps[(axis + 1) % 3] != 0 || steps[(axis + 2) % 3] != 0) return false;
    const double first = plan.position.shift[axis] + 0.5;
    const double last = first + (steps[axis] * (counts[axis] - 1));
    if (!is_fitted && ((std::min)(first, last) < 0 || (std::max)(first, last) > lengths[axis]))
      return false;
    rescales = rescales || std::abs(steps[axis]) != 1;
  }
  return rescales;
}

CLESPAN_DECL sampling sampling_of(const sampled_image& src, affine_map forward, const reading& how,
                                  bool resize, const dims& size) {
  const std::string_view name = src.name;
  const dims& extents = src.extents;
  dims result = extents;
  const vector3 lengths = lengths_of(extents);
  for (std::size_t axis = 0; resize && axis < extents.size(); ++axis) {
    const std::size_t row = 3 - extents.size() + axis;
    double length = 0;
    forward.shift[row] = 0;
    for (std::size_t column = 0; column < 3; ++column) {
      const double edge = forward.linear[row][column] * lengths[column];
      length += std::abs(edge);
      forward.shift[row] -= (std::min)(edge, 0.0);
    }
    result[axis] = covering_extent(name, length);
  }
  const affine_map position = affine_map::translation({0.5, 0.5, 0.5})
                                  .then(forward.inverse(name))
                                  .then(affine_map::translation({-0.5, -0.5, -0.5}));
  sampling plan{size.empty() ? result : size, position, how.method};
  const bool has_outside = !only_rescales(plan, lengths, resize && size.empty());
  plan.outside = {how.edge.value_or(has_outside ? border::constant : border::reflect), how.constant,
                  how.ends_at_centers};
  for (std::size_t axis = 0; how.antialias && axis < 3; ++axis) {
    plan.shrinkage[axis] =
        1 / std::hypot(forward.linear[0][axis], forward.linear[1][axis], forward.linear[2][axis]);
  }
  return plan;
}

/// A sampling in the fixed point that the kernel works in, x first.
struct fixed_sampling {
  fixed_sampling(std::string_view name, const sampling& plan);

  /// For parts of the source and of the result.
  void move_to(const sampling_window& window);

  using long4 = std::array<cl_long, 4>;
  long4 origin{};
  std::array<long4, 3> per_step{};
  std::array<cl_int, 4> exact{};  // whether every position along an axis is a pixel's centre
  std::array<cl_float, 2> lean{};
  cl_int bits = 0;
  int order = 0;
  bool skewed = false;
  bool planar = false;
};

CLESPAN_DECL fixed_sampling::fixed_sampling(std::string_view name, const sampling& plan) {
  const bool repeats =
      plan.outside.border != border::constant && plan.outside.border != border::nearest;
  const auto is_whole = [](double value) { return std::abs(value - std::rint(value)) < 1e-12; };
  const vector3 lengths = lengths_of(plan.result);
  double farthest = 4;
  for (std::size_t row = 0; row < 3; ++row) {
    const vector3& steps = plan.position.linear[row];
    double reach = std::abs(plan.position.shift[row]) + std::abs(plan.lean[row]) + 1;
    for (std::size_t k = 0; k < 3; ++k) reach += std::abs(steps[k]) * lengths[k];
    if (std::isnan(reach) || reach > (repeats ? 2e9 : 1e15)) {
      fail<argument_error>({name, ": the transform reaches ", reach, " pixels away"});
    }
    farthest = (std::max)(farthest, reach);
    exact[2 - row] = is_whole(steps[0]) && is_whole(steps[1]) && is_whole(steps[2]) &&
                     is_whole(plan.position.shift[row]);
  }
  bits = 61 - std::ilogb(farthest);
  skewed = plan.lean != vector3{};
  // Every method gives the pixel itself at its centre, and nearest keeps all its bits.
  const bool on_centres = !skewed && exact[0] != 0 && exact[1] != 0 && exact[2] != 0;
  order = spline_order(name, plan.method);
  if (on_centres) order = 0;

  for (std::size_t k = 0; k < 3; ++k) {
    const auto fixed = [&](double value) {
      return std::llround(std::ldexp(exact[k] != 0 ? std::rint(value) : value, bits));
    };
    // The taps of an even order lie around the nearest pixel. A position on the line between two
    // pixels takes the later one, despite rounding errors.
    const double half = order == 0 ? 0.5 + 1e-9 : 0.5;
    origin[k] = fixed(plan.position.shift[2 - k] + (order % 2 == 0 && exact[k] == 0 ? half : 0));
    for (std::size_t along = 0; along < 3; ++along) {
      per_step[along][k] = fixed(plan.position.linear[2 - k][2 - along]);
    }
    if (k < 2) lean[k] = static_cast<float>(std::ldexp(plan.lean[2 - k], bits));
  }
  planar = exact[2] != 0 && per_step[2] == long4{0, 0, cl_long{1} << bits, 0};
}

CLESPAN_DECL void fixed_sampling::move_to(const sampling_window& window) {
  for (std::size_t k = 0, rank = window.from.size(); k < rank; ++k) {
    origin[k] -= static_cast<cl_long>(window.from[rank - 1 - k]) << bits;
    for (std::size_t along = 0; along < rank; ++along)
      origin[k] += static_cast<cl_long>(window.to[rank - 1 - along]) * per_step[along][k];
  }
}

/// A triangle as wide as two pixels of the result, which removes what those are too coarse for.
CLESPAN_DECL axis_weights shrinking_weights(double shrinkage, std::size_t extent) {
  constexpr double harmless = 1.25;  // the interpolation itself smooths that much
  if (shrinkage <= harmless || extent == 1) return {1.0};
  const double width = (std::min)(shrinkage, 2 * static_cast<double>(extent));
  const auto radius = static_cast<std::size_t>(std::ceil(width - 1e-9)) - 1;
  axis_weights weights((2 * radius) + 1);
  for (std::size_t k = 0; k <= radius; ++k)
    weights[radius - k] = weights[radius + k] = width - static_cast<double>(k);
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= total;
  return weights;
}

CLESPAN_DECL std::array<axis_weights, 3> weights_of(const gaussian_smoothing& gaussian) {
  std::array<axis_weights, 3> along;
  for (std::size_t k = 0; k < 3; ++k) {
    const double sigma = gaussian.sigma[2 - k];
    along[k] = gaussian_weights(sigma, static_cast<std::size_t>(std::llround(4 * sigma)));
  }
  return along;
}

CLESPAN_DECL void gaussian_smoothing::run(const operation& op, const array_ref& src,
                                          const array_ref& dst) const {
  filter_separably(op, src, dst, weights_of(*this), edge);
}

/// What smooths a source of that shape along x, y and z.
CLESPAN_DECL std::array<axis_weights, 3> smoothing_of(const sampling& plan, const dims& source) {
  std::array<axis_weights, 3> along{{{1}, {1}, {1}}};
  if (plan.method == interpolation::nearest) return along;
  if (plan.gaussian) return weights_of(*plan.gaussian);
  for (std::size_t k = 0; k < 3; ++k)
    along[k] = shrinking_weights(plan.shrinkage[2 - k], xyz_of(source)[k]);
  return along;
}

CLESPAN_DECL vector3 sampling_margins(const sampling& plan, const dims& source) {
  const int order = spline_order("sampling", plan.method);
  const std::size_t spline_reach = spline_prefilter(order, pixel_type::float64).reach();
  const std::array<axis_weights, 3> along = smoothing_of(plan, source);
  vector3 margins{};
  for (std::size_t row = 0; row < 3; ++row) {
    margins[row] = (static_cast<double>(along[2 - row].size()) / 2) + std::abs(plan.lean[row]) + 2 +
                   (order > 1 ? static_cast<double>(spline_reach) + 2 : 0);
  }
  return margins;
}

/// The plain buffer `src`, which may be a part of `source`, smoothed along the axes that shrink.
CLESPAN_DECL array_ref smoothed_for(const operation& op, const sampling& plan, array_ref src,
                                    const dims& source, pixel_type real) {
  const std::array<axis_weights, 3> along = smoothing_of(plan, source);
  if (along[0].size() * along[1].size() * along[2].size() == 1) return src;
  array_ref smooth = op.temporary(real, src.extents);
  const filter_options edge{plan.outside.border == border::wrap ? border::wrap : border::reflect};
  filter_separably(op, src, smooth, along, plan.gaussian ? plan.gaussian->edge : edge);
  return smooth;
}

CLESPAN_DECL void run_sampling(const operation& op, compiled_program& program,
                               const fixed_sampling& fixed, std::size_t planes,
                               const array_ref& src, const array_ref& dst,
                               const interpolator& reader) {
  const volume_extents from = op.volume_of(src);
  const volume_extents size = op.volume_of(dst);
  const std::size_t columns = op.tuning().resample_columns;
  const std::size_t rows = op.tuning().resample_rows;
  const auto [width, height, depth] = xyz_of(dst.extents);
  const bool flat = height < 4;
  const std::size_t per_plane = flat ? divide_up(width, columns * rows) * height
                                     : divide_up(width, columns) * divide_up(height, rows);
  op.run(program, "resample",
         {per_plane * divide_up(depth, planes), columns * rows * planes * reader.steps()},
         {reads(src), writes(dst), vector_argument(int4{from.width, from.height, from.depth, 0}),
          vector_argument(int4{size.width, size.height, size.depth, 0}),
          vector_argument(fixed.origin), vector_argument(fixed.per_step[0]),
          vector_argument(fixed.per_step[1]), vector_argument(fixed.per_step[2]), fixed.bits,
          vector_argument(fixed.exact), vector_argument(fixed.lean),
          static_cast<cl_int>(fixed.planar), static_cast<cl_int>(flat), reader.fill()});
}

CLESPAN_DECL void require_samplable(std::string_view name, const sampling& plan) {
  require_interpolable(name, fixed_sampling(name, plan).order, plan.outside);
}

CLESPAN_DECL void resample(call& call, const sampling& plan) {
  call.depends_on_position();
  require_samplable(call.op.name(), plan);
  const array_ref& dst = call.dst(plan.result);
  sample(call.op, plan, call.src(), dst, {call.extents(), {}, {}});
}

CLESPAN_DECL void sample(const operation& op, sampling plan, array_ref src, const array_ref& dst,
                         const sampling_window& window) {
  fixed_sampling fixed(op.name(), plan);
  if (dst.size() == 0) return;
  if (src.size() == 0) {
    store(op, plan.outside.constant, dst, rounding::toward_zero);
    return;
  }
  const pixel_type real = op.working_real(src.type, dst.type);
  src = smoothed_for(op, plan, std::move(src), window.source, real);
  interpolator reader(op, std::move(src), dst.type,
                      {fixed.order, plan.outside, real, plan.method != interpolation::nearest});
  const std::size_t planes = fixed.order > 3   ? 2
                             : fixed.order > 1 ? 4
                                               : op.tuning().resample_planes;
  compiled_program& program = reader.build(kernels::resample_cl, [&](macros& definitions) {
    definitions.set("SKEWED", fixed.skewed)
        .set("COLUMNS", op.tuning().resample_columns)
        .set("ROWS", op.tuning().resample_rows)
        .set("PLANES", planes);
  });
  const array_ref pixels = reader.prepare(program, fixed.exact);
  for (std::size_t k = 0; k < 3; ++k)
    plan.position.shift[2 - k] += fixed.exact[k] != 0 ? 0 : static_cast<double>(reader.margin());
  fixed = fixed_sampling(op.name(), plan);
  fixed.move_to(window);
  write_result(op, dst, dst.type, rounding::to_nearest, [&](const array_ref& out) {
    run_sampling(op, program, fixed, planes, pixels, out, reader);
  });
}

}  // namespace clespan::detail
