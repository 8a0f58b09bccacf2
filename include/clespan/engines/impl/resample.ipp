#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <string_view>

#include <clespan/engines/resample.hpp>

namespace clespan::detail {

CLESPAN_DECL void require_finite_values(std::string_view operation, std::string_view name,
                                        std::span<const double> values) {
  for (const double value : values) {
    if (!std::isfinite(value)) {
      fail<argument_error>({operation, ": ", name, " holds ", value, ", but must be finite"});
    }
  }
}

CLESPAN_DECL std::size_t covering_extent(std::string_view operation, double length) {
  if (std::isnan(length) || length > 2e9) {
    fail<shape_error>({operation, ": the result would be ", length, " pixels long"});
  }
  if (length > 0 && length < 1) return 1;
  return static_cast<std::size_t>(std::llround(length * (1 + 1e-12)));
}

CLESPAN_DECL sampling sampling_of(std::string_view name, const dims& extents, affine_map forward,
                                  interpolation method, bool resize) {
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
  return {name, result, position, method};
}

CLESPAN_DECL fixed_sampling::fixed_sampling(const sampling& plan) {
  const auto is_whole = [](double value) { return std::abs(value - std::rint(value)) < 1e-12; };
  const vector3 lengths = lengths_of(plan.result);
  double farthest = 4;
  for (std::size_t row = 0; row < 3; ++row) {
    const vector3& steps = plan.position.linear[row];
    double reach = std::abs(plan.position.shift[row]) + std::abs(plan.lean[row]) + 1;
    for (std::size_t k = 0; k < 3; ++k) reach += std::abs(steps[k]) * lengths[k];
    if (std::isnan(reach) || reach > 1e15) {
      fail<argument_error>({plan.name, ": the transform reaches ", reach, " pixels away"});
    }
    farthest = (std::max)(farthest, reach);
    exact[2 - row] = is_whole(steps[0]) && is_whole(steps[1]) && is_whole(steps[2]) &&
                     is_whole(plan.position.shift[row]);
  }
  bits = 61 - std::ilogb(farthest);
  skewed = plan.lean != vector3{};
  // Every method gives the pixel itself at its centre, and nearest keeps all its bits.
  const bool on_centres = !skewed && exact[0] != 0 && exact[1] != 0 && exact[2] != 0;
  method = on_centres ? interpolation::nearest : plan.method;

  for (std::size_t k = 0; k < 3; ++k) {
    const auto fixed = [&](double value) {
      return std::llround(std::ldexp(exact[k] != 0 ? std::rint(value) : value, bits));
    };
    // A position on the line between two pixels takes the later one, despite rounding errors.
    const bool rounds = method == interpolation::nearest && exact[k] == 0;
    origin[k] = fixed(plan.position.shift[2 - k] + (rounds ? 0.5 + 1e-9 : 0));
    for (std::size_t along = 0; along < 3; ++along) {
      per_step[along][k] = fixed(plan.position.linear[2 - k][2 - along]);
    }
    if (k < 2) lean[k] = static_cast<float>(std::ldexp(plan.lean[2 - k], bits));
  }
  planar = exact[2] != 0 && per_step[2] == long4{0, 0, cl_long{1} << bits, 0};
}

CLESPAN_DECL void resample(const array_ref& source, const array_ref& dst, const sampling& plan) {
  const operation op(plan.name, dst);
  require_shape(op.name(), "dst", dst.extents, plan.result);
  const fixed_sampling fixed(plan);
  array_ref src = op.input("src", source);
  if (dst.size() == 0) return;
  if (src.size() == 0) src = op.zeros(src.type, 1);
  const volume_extents from = op.volume_of(src);
  const volume_extents size = op.volume_of(dst);

  const bool selects = fixed.method == interpolation::nearest;
  const bool cubic = fixed.method == interpolation::cubic;
  const pixel_type real = selects ? pixel_type::float32 : op.working_real(src.type, dst.type);
  if (cubic) src = with_pixel_type(op, src, real);
  // The kernel's arrangement of items on a GPU is for this width and height.
  const std::size_t columns = op.tuning().resample_columns;
  const std::size_t rows = op.tuning().resample_rows;
  const std::size_t planes = cubic ? 4 : op.tuning().resample_planes;
  macros definitions;
  definitions.type("SRC", src.type).type("DST", dst.type).type("REAL", real);
  definitions.set("TAPS", 1 << static_cast<int>(fixed.method)).set("SKEWED", fixed.skewed);
  definitions.set("COLUMNS", columns).set("ROWS", rows).set("PLANES", planes);
  compiled_program& program = op.build({&kernels::resample_cl}, definitions);

  constexpr std::size_t per_launch = std::size_t{1} << 17;
  const triple extents = xyz_of(src.extents);
  std::size_t stride = 1;
  for (std::size_t k = 0; cubic && k < 3; stride *= extents[k++]) {
    if (fixed.exact[k] != 0) continue;
    const array_ref coefficients = op.temporary(real, src.extents);
    run_in_parts(op, program, "spline_coefficients", divide_up(src.size(), columns * rows),
                 per_launch,
                 {reads(src), writes(coefficients), static_cast<cl_long>(src.size()),
                  static_cast<cl_long>(stride), static_cast<cl_int>(extents[k])});
    src = coefficients;
  }

  const auto [width, height, depth] = xyz_of(dst.extents);
  const bool flat = height < 4;
  const std::size_t per_plane = flat ? divide_up(width, columns * rows) * height
                                     : divide_up(width, columns) * divide_up(height, rows);
  const std::size_t blocks = per_plane * divide_up(depth, planes);
  op.write(dst, {&src}, [&](const array_ref& out) {
    run_in_parts(op, program, "resample", blocks, per_launch,
                 {reads(src), writes(out),
                  vector_argument(std::array{from.width, from.height, from.depth, 0}),
                  vector_argument(std::array{size.width, size.height, size.depth, 0}),
                  vector_argument(fixed.origin), vector_argument(fixed.per_step[0]),
                  vector_argument(fixed.per_step[1]), vector_argument(fixed.per_step[2]),
                  fixed.bits, vector_argument(fixed.exact), vector_argument(fixed.lean),
                  static_cast<cl_int>(fixed.planar), static_cast<cl_int>(flat)});
  });
}

}  // namespace clespan::detail
