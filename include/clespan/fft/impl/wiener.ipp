#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include <clespan/fft.hpp>
#include <clespan/fft/impl/grid.hpp>
#include <clespan/fft/impl/weights.hpp>

namespace clespan::detail {

/// Nothing was observed in the margin of `values`, and any content there that the blur could not
/// have made rings into the image. Conjugate gradients change it until the misfit is least. Their
/// numbers stay on the device, so nothing waits.
inline void fit_margins(const operation& op, const fourier_grid& grid, const array_ref& values,
                        const dims& image, const array_ref& misfit_filter, int steps) {
  const pixel_type real = values.type;
  const array_ref is_margin = grid.fade_margins(values, image);
  if (steps == 0) return;
  const array_ref misfit = grid.blank();
  const auto find_misfit = [&](const array_ref& of) {
    copy_pixels(op.line(), of, misfit, op.name());
    grid.filter(misfit, misfit_filter, false);
  };
  const auto dot = [&](const array_ref& a, const array_ref& b) {
    const array_ref sum = op.temporary(real, {1});
    reduction(op, formula(real, "a ? b * c : 0", {is_margin, a, b}), statistic::sum).into(sum);
    return table_term(sum);
  };
  // into = a + sign * above / below * b
  const auto mix = [&](const array_ref& into, const array_ref& a, double sign, const term& above,
                       const term& below, const array_ref& b) {
    store(op,
          formula(real, "a && isfinite(d[0] / e[0]) ? b + c * (d[0] / e[0]) * f : b",
                  {is_margin, a, convert(sign, real), above, below, b}),
          into);
  };

  find_misfit(values);
  const array_ref residual = stored(op, formula(real, "a ? b : 0", {is_margin, misfit}));
  const array_ref direction = duplicate(op.line(), residual, op.name());
  term squares = dot(residual, residual);
  for (int step = 1;; ++step) {
    find_misfit(direction);
    const term curvature = dot(direction, misfit);
    mix(values, values, -1, squares, curvature, direction);
    if (step == steps) return;
    mix(residual, residual, -1, squares, curvature, misfit);
    const term next = dot(residual, residual);
    mix(direction, residual, 1, next, squares, direction);
    squares = next;
  }
}

inline void wiener(const filter_call& call, const term& psf, double balance,
                   const wiener_options& options) {
  const operation& op = call.op;
  call.user->needs_whole_image();
  if (std::isnan(balance) || balance < 0 || balance > 1e20)
    fail<argument_error>({op.name(), ": balance is ", balance, ", but must be from 0 to 1e20"});
  if (options.edge_iterations < 0 || options.edge_iterations > 10000) {
    fail<argument_error>({op.name(), ": edge_iterations is ", options.edge_iterations,
                          ", but must be from 0 to 10000"});
  }
  const array_ref weights = point_spread_for(call, psf);
  if (call.src.size() == 0) return;
  const dims& image = call.src.extents;
  dims extents = image;
  for (std::size_t axis = 0; axis < image.size(); ++axis) {
    if (options.periodic && weights.extents[axis] > image[axis]) {
      fail<shape_error>({op.name(), ": psf of shape ", psf.extents(),
                         " does not fit into a periodic image of shape ", call.user->extents()});
    }
    constexpr std::size_t least_margin = 16;
    if (!options.periodic && image[axis] > 1)
      extents[axis] += (std::max)(2 * weights.extents[axis], least_margin);
  }
  // The mean passes the filter as it is, and would only cost digits.
  const double mean = reduction(op, call.src, statistic::mean).real_number();
  if (!std::isfinite(mean)) {
    fail<argument_error>(
        {op.name(), ": src has pixels that are not finite; deconvolve_fft leaves those out"});
  }
  const term level = convert(mean, weights.type);

  const fourier_grid grid(op, weights.type, options.periodic ? image : smooth_extents(extents));
  const dims origin(image.size());
  const array_ref filter = grid.embed_kernel(weights);
  transform_in_place(op, filter, grid.extents(), fft_direction::forward);
  const array_ref misfit_filter = grid.make_wiener_filter(filter, balance);
  const array_ref values = grid.embed(call.src, origin, {});
  store(op, term(values) - level, values);
  if (!options.periodic)
    fit_margins(op, grid, values, image, misfit_filter, options.edge_iterations);
  grid.filter(values, filter, false);
  store(op, term(box_of(values, origin, image, op.name())) + level, call.dst);
}

}  // namespace clespan::detail
