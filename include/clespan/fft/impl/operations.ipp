#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/engines/reduction.hpp>
#include <clespan/fft.hpp>
#include <clespan/fft/impl/grid.hpp>
#include <clespan/fft/impl/weights.hpp>
#include <clespan/frame/filter_call.hpp>

namespace clespan::detail {

inline void fft(call& call) {
  call.needs_whole_image();
  const array_ref& dst = call.dst(spectrum_extents(call.extents()));
  if (dst.size() == 0) return;
  const fourier_grid grid(call.op, real_type({call.values().type()}), call.extents());
  const array_ref values = grid.embed(call.src(), dims(dst.extents.size()), {border::constant});
  transform_in_place(call.op, values, grid.extents(), fft_direction::forward);
  convert_pixels(call.op, values, dst, rounding::to_nearest);
}

inline void ifft(call& call, const dims& size) {
  call.needs_whole_image();
  require_shape(call.op.name(), "src", call.extents(), spectrum_extents(size));
  const array_ref& dst = call.dst(size);
  if (dst.size() == 0) return;
  const fourier_grid grid(call.op, real_type({call.values().type()}), size);
  const array_ref values = grid.blank();
  store(call.op, call.values(), values);
  transform_in_place(call.op, values, size, fft_direction::inverse);
  grid.extract(values, dims(size.size()), dst);
}

/// Convolution with one kernel, on a grid where that does not wrap around into an image.
class fourier_filter {
 public:
  fourier_filter(const operation& op, const dims& image, const array_ref& kernel)
      : start_(margins_of(kernel)),
        grid_(op, kernel.type, smooth_extents(with_margins(image))),
        spectrum_(grid_.embed_kernel(kernel)) {
    transform_in_place(op, spectrum_, grid_.extents(), fft_direction::forward);
  }

  [[nodiscard]] const fourier_grid& grid() const { return grid_; }
  [[nodiscard]] array_ref embed(const array_ref& src, const filter_options& outside) const {
    return grid_.embed(src, start_, outside);
  }
  void extract(const array_ref& values, const array_ref& dst) const {
    grid_.extract(values, start_, dst);
  }

  void apply(const array_ref& values, bool correlate) const {
    grid_.filter(values, spectrum_, correlate);
  }

 private:
  static dims margins_of(const array_ref& kernel) {
    dims margins = kernel.extents;
    for (std::size_t& margin : margins) margin /= 2;
    return margins;
  }

  [[nodiscard]] dims with_margins(dims extents) const {
    for (std::size_t axis = 0; axis < extents.size(); ++axis) extents[axis] += 2 * start_[axis];
    return extents;
  }

  dims start_;
  fourier_grid grid_;
  array_ref spectrum_;
};

inline term is_finite(const array_ref& reals) {
  return formula(pixel_type::uint8, "isfinite(a)", {reals});
}

inline void convolve_fft(const filter_call& call, const term& kernel,
                         const convolve_fft_options& options) {
  const operation& op = call.op;
  std::vector<double> radii;
  for (const std::size_t extent : kernel.extents())
    radii.push_back(static_cast<double>(extent) / 2);
  call.user->reaches(radii, options.border);
  const array_ref weights = kernel_for(call, "kernel", kernel);
  if (call.src.size() == 0) return;
  const fourier_filter filter(op, call.src.extents, weights);
  const array_ref values = filter.embed(call.src, {options.border, options.constant});

  // One NaN would spoil the whole spectrum. Such pixels are counted under the kernel instead.
  array_ref gaps;
  if ((is_real(call.src.type) || !std::isfinite(options.constant)) &&
      real_sum(op, is_finite(values) == 0) > 0) {
    gaps = stored(op, convert(is_finite(values) == 0, values.type));
    store(op, choose(gaps, 0, values), values);
    const array_ref ones = op.temporary(weights.type, weights.extents);
    store(op, 1, ones);
    fourier_filter(op, call.src.extents, ones).apply(gaps, options.correlate);
  }
  filter.apply(values, options.correlate);
  if (gaps.memory) store(op, formula(values.type, "a > 0.5f ? NAN : b", {gaps, values}), values);
  filter.extract(values, call.dst);
}

inline void require_valid(std::string_view name, const deconvolution& options) {
  if (options.iterations < 0)
    fail<argument_error>(
        {name, ": iterations is ", options.iterations, ", but must not be negative"});
  if (!std::isfinite(options.regularization) || options.regularization < 0) {
    fail<argument_error>({name, ": regularization is ", options.regularization,
                          ", but must be finite and not negative"});
  }
  if (!std::isfinite(options.z_spacing) || options.z_spacing <= 0) {
    fail<argument_error>({name, ": z_spacing is ", options.z_spacing, ", but must be positive"});
  }
}

/// The estimate covers the margins too, whose light reaches the image. Each correction is divided
/// by the share of a pixel's light that was observed, so the edge pulls no pixel up or down.
inline void deconvolve_fft(const filter_call& call, const term& psf, const deconvolution& options) {
  const operation& op = call.op;
  call.user->needs_whole_image();
  require_valid(op.name(), options);
  const auto optional = [&](std::string_view name, const array_ref& given) {
    return given.memory ? call.input(name, given) : array_ref();
  };
  array_ref divisors = optional("normalization", options.normalization);
  array_ref estimate = optional("first_estimate", options.first_estimate);
  const array_ref weights = point_spread_for(call, psf);
  if (call.src.size() == 0) return;

  const fourier_filter blur(op, call.src.extents, weights);
  const fourier_grid& grid = blur.grid();
  const array_ref observed =
      blur.embed(call.src, {border::constant, std::numeric_limits<double>::quiet_NaN()});
  store(op, formula(observed.type, "!isfinite(a) ? NAN : a > 0 ? a : 0", {observed}), observed);
  const array_ref coverage = stored(op, convert(is_finite(observed), observed.type));
  if (divisors.memory) divisors = blur.embed(divisors, {});
  if (estimate.memory) {
    estimate = blur.embed(estimate, {});
  } else {
    estimate = grid.blank();
    store(op, real_sum(op, choose(coverage, observed, 0)) / (std::max)(real_sum(op, coverage), 1.0),
          estimate);
  }
  blur.apply(coverage, true);

  array_ref work = grid.blank();
  for (int i = 0; i < options.iterations; ++i) {
    copy_pixels(op.line(), estimate, work, op.name());
    blur.apply(work, false);
    grid.divide(observed, work);
    blur.apply(work, true);
    grid.correct(work, estimate, coverage, divisors, options.regularization, options.z_spacing);
    std::swap(work, estimate);
  }
  blur.extract(estimate, call.dst);
}

}  // namespace clespan::detail
