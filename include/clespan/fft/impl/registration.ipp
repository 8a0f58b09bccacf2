#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include <clespan/engines/gaussian.hpp>
#include <clespan/engines/reduction.hpp>
#include <clespan/fft.hpp>
#include <clespan/fft/impl/shift_search.hpp>
#include <clespan/frame/filter_call.hpp>
#include <clespan/ops/registration/impl/pattern_search.hpp>

namespace clespan::detail {

inline void match_template_fft(call& call, const term& pattern,
                               const match_template_options& options) {
  const operation& op = call.op;
  const pattern_search search(call, pattern, options);
  const pixel_type real = search.image().type;
  const array_ref pixels = standard_scale(op, search.image()).of(search.image(), real);
  // The windows lie inside the image, so none wraps around.
  const fourier_grid grid(op, real, smooth_extents(pixels.extents));
  const dims origin(pixels.extents.size());
  const array_ref products = grid.embed(pixels, origin, {border::constant});
  store(op, formula(real, "isnan(a) ? 0 : a", {products}), products);
  {
    const array_ref weights = grid.embed(search.weights(), origin, {border::constant});
    transform_in_place(op, weights, grid.extents(), fft_direction::forward);
    grid.filter(products, weights, true);
  }
  // In a window that varies less, the rounding of the transforms would pass for a match.
  const double noise = real == pixel_type::float64 ? 1e-12 : 1e-3;
  search.finish(pixels, box_of(products, origin, search.places(), op.name()),
                noise / std::sqrt(static_cast<double>(search.weights().size())));
}

/// Smoothing widens each gap, so a few scattered NaN would leave nothing to compare. They become
/// the mean of the pixels around. A masked area stays, as even its rim has too few of those.
inline array_ref without_small_gaps(const operation& op, const array_ref& image) {
  const auto mean_of = [&](std::string_view values) {
    array_ref mean = op.temporary(image.type, image.extents);
    blur(op, stored(op, formula(image.type, values, {image})), mean,
         std::vector(image.extents.size(), 1.0), {border::mirror});
    return mean;
  };
  return stored(op, formula(image.type, "isnan(a) && 3 * c > 1 ? b / c : a",
                            {image, mean_of("isnan(a) ? 0 : a"), mean_of("isnan(a) ? 0 : 1")}));
}

/// The shifts that phase correlation proposes, modulo the extents of the grid.
inline std::vector<xyz_shift> correlation_peaks(const operation& op, const fourier_grid& grid,
                                                const array_ref& reference,
                                                const array_ref& moving) {
  const array_ref values = grid.embed_laplacian(reference);
  const array_ref others = grid.embed_laplacian(moving);
  transform_in_place(op, values, grid.extents(), fft_direction::forward);
  transform_in_place(op, others, grid.extents(), fft_direction::forward);
  grid.whiten_cross_spectrum(values, others);
  transform_in_place(op, values, grid.extents(), fft_direction::inverse);
  return highest_peaks(op, grid, values);
}

inline double phase_cross_correlation(call& call, const term& moving,
                                      const phase_cross_correlation_options& options,
                                      std::span<double> shift) {
  const operation& op = call.op;
  call.needs_whole_image();
  if (options.upsample_factor < 1) {
    fail<argument_error>(
        {op.name(), ": upsample_factor is ", options.upsample_factor, ", but must be positive"});
  }
  if (std::isnan(options.overlap_ratio) || options.overlap_ratio < 0 || options.overlap_ratio > 1) {
    fail<argument_error>(
        {op.name(), ": overlap_ratio is ", options.overlap_ratio, ", but must be from 0 to 1"});
  }
  require_shape(op.name(), "moving", moving.extents(), call.extents());
  require_pixels(op, call.extents());
  const auto standardized = [&](const array_ref& image) {
    return squeezed(standard_scale(op, image).of(image));
  };
  array_ref first = standardized(call.src());
  array_ref second = standardized(call.input("moving", moving));
  if ((is_real(call.values().type()) || is_real(moving.type())) &&
      std::isnan(reduction(op, term(first) + second, statistic::mean).real_number())) {
    first = without_small_gaps(op, first);
    second = without_small_gaps(op, second);
  }
  const fourier_grid grid(op, pixel_type::float32, smooth_extents(first.extents));
  const std::vector<xyz_shift> peaks = correlation_peaks(op, grid, first, second);
  const shift_search search(op, first, second, options.overlap_ratio);
  const shift_match found = search.refined(search.likeliest(peaks, xyz_of(grid.extents())));

  const dims axes = axes_that_count(call.extents());
  for (std::size_t k = 0; k < axes.size(); ++k) {
    const double steps = std::round(found.shift[axes.size() - 1 - k] * options.upsample_factor);
    shift[axes[k]] = steps == 0 ? 0 : steps / options.upsample_factor;  // never -0
  }
  return found.correlation;
}

}  // namespace clespan::detail
