#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/frame/call.hpp>
#include <clespan/ops/pointwise/color.hpp>

namespace clespan::detail {

CLESPAN_DECL std::size_t color_axis(const call& call, const color_options& options) {
  const dims& extents = call.extents();
  const auto suits = [&](std::size_t axis) {
    return axis < extents.size() && (extents[axis] == 3 || extents[axis] == 4);
  };
  const std::size_t axis = options.channel_axis.value_or(suits(0) ? 0 : extents.size() - 1);
  if (!suits(axis))
    fail<shape_error>(
        {call.op.name(), ": shape ", extents, " has not 3 or 4 colours along axis ", axis});
  if (!options.channel_axis && axis == 0 && suits(extents.size() - 1)) {
    fail<shape_error>({call.op.name(), ": in shape ", extents,
                       " the first or the last axis may be the colours; give channel_axis"});
  }
  return axis;
}

/// The red, green and blue of each pixel of a result that has `results` values along the axis.
CLESPAN_DECL std::vector<term> colors_of(call& call, std::size_t axis, std::size_t results,
                                         pixel_type real) {
  const array_ref& src = call.src();
  const std::uint64_t stride = dense_strides(src.extents)[axis];
  const term red = formula(pixel_type::int64, "a * b + c",
                           {divided_index(index_term(), stride * results, false),
                            stride * src.extents[axis], divided_index(index_term(), stride, true)});
  std::vector<term> colors;
  colors.reserve(3);
  for (std::uint64_t color = 0; color < 3; ++color)
    colors.push_back(formula(real, "a[b + c]", {table_term(src), red, color * stride}));
  return colors;
}

CLESPAN_DECL void rgb2gray(call& call, const color_options& options) {
  call.depends_on_position();
  const std::size_t axis = color_axis(call, options);
  dims shape = call.extents();
  shape.erase(shape.begin() + static_cast<std::ptrdiff_t>(axis));
  const array_ref& dst = call.dst(shape);
  if (dst.size() == 0) return;
  const std::vector<term> rgb =
      colors_of(call, axis, 1, call.op.working_real(call.values().type(), dst.type));
  // From green, so that grey stays as it is.
  store(call.op, rgb[1] + (((rgb[0] - rgb[1]) * 0.2125) + ((rgb[2] - rgb[1]) * 0.0721)), dst);
}

/// For each stain, what each colour's absorption counts for.
CLESPAN_DECL stain_colors unmixing_of(const operation& op, stain_colors stains) {
  const auto across = [&](std::size_t first, std::size_t color) {
    const auto& a = stains.at(first % 3);
    const auto& b = stains.at((first + 1) % 3);
    return (a.at((color + 1) % 3) * b.at((color + 2) % 3)) -
           (a.at((color + 2) % 3) * b.at((color + 1) % 3));
  };
  if (stains[2] == std::array<double, 3>{}) stains[2] = {across(0, 0), across(0, 1), across(0, 2)};
  const double volume =
      (stains[0][0] * across(1, 0)) + (stains[0][1] * across(1, 1)) + (stains[0][2] * across(1, 2));
  double box = 1;
  for (const auto& [red, green, blue] : stains) box *= std::hypot(red, green, blue);
  if (const bool are_apart = std::abs(volume) > 1e-6 * box; !are_apart) {
    fail<argument_error>({op.name(), ": the colour of one stain is a mixture of the others'"});
  }
  stain_colors weights{};
  for (std::size_t k = 0; k < 9; ++k)
    weights.at(k / 3).at(k % 3) = across((k / 3) + 1, k % 3) / volume;
  return weights;
}

CLESPAN_DECL void separate_stains(call& call, const stain_colors& stains,
                                  const color_options& options) {
  call.depends_on_position();
  const operation& op = call.op;
  const std::size_t axis = color_axis(call, options);
  const stain_colors weights = unmixing_of(op, stains);
  const pixel_type type = call.values().type();
  const double white =
      options.white.value_or(is_real(type) ? 1 : static_cast<double>(highest_whole(type).low));
  if (!std::isfinite(white) || white <= 0)
    fail<argument_error>({op.name(), ": white is ", white, ", but must be finite and above 0"});
  dims shape = call.extents();
  shape[axis] = 3;
  const array_ref& dst = call.dst(shape);
  if (dst.size() == 0) return;
  const pixel_type real = op.working_real(type, dst.type);
  const term stain = coordinate_term(shape.size() - 1 - axis);
  term amount = convert(0, real);
  std::size_t color = 0;
  for (const term& light : colors_of(call, axis, 3, real)) {
    const term share = light * (1 / white);
    const term absorbed =
        real_formula("log(a)", choose(share < 1e-6, 1e-6, share)) * (1 / std::log(1e-6));
    const auto weight = [&](std::size_t row) { return convert(weights.at(row).at(color), real); };
    amount = amount + (absorbed * formula(real, "a == 0 ? b : a == 1 ? c : d",
                                          {stain, weight(0), weight(1), weight(2)}));
    ++color;
  }
  store(op, choose(amount < 0, 0, amount), dst);
}

}  // namespace clespan::detail
