#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numbers>
#include <optional>
#include <vector>

#include <clespan/expr/functions.hpp>
#include <clespan/expr/operators.hpp>
#include <clespan/ops/distance/transform.hpp>
#include <clespan/ops/filter/gaussian.hpp>
#include <clespan/ops/filter/local_statistics.hpp>
#include <clespan/ops/flood.hpp>
#include <clespan/ops/label/components.hpp>
#include <clespan/ops/label/remove.hpp>
#include <clespan/ops/measure/statistics.hpp>
#include <clespan/ops/morphology/grayscale.hpp>
#include <clespan/ops/reduce/percentile.hpp>
#include <clespan/ops/threshold/histogram_methods.hpp>

namespace clespan {

/// The choices of segment_nuclei(). Lengths are in the spacing's unit. What is left out follows
/// from the diameter.
struct nuclei_options {
  std::optional<double>
      diameter{};  ///< Of a typical nucleus; by default estimate_nucleus_diameter().
  voxel_spacing spacing{};
  bool dark = false;              ///< Whether nuclei are darker than their background.
  std::optional<double> sigma{};  ///< Of the blur against noise.
  std::optional<double>
      background{};  ///< The radius of the opening that finds it; 0 takes none away.
  threshold_method method = threshold_method::li;
  /// In place of the method: an intensity, or with `background` a height above that.
  std::optional<double> threshold{};
  std::optional<double> waist{};  ///< Two parts are split if it is so much narrower between them.
  std::optional<double> min_size{};  ///< In pixels.
};

namespace detail {

/// The steps of the recipe. They are templates, so that only their users compile them.
template <std::size_t Rank>
class nucleus_finder {
 public:
  using image = device_array<float, Rank>;

  template <class Src>
  nucleus_finder(std::string_view name, const Src& src, const nuclei_options& options)
      : options_(&options), steps_(checked_spacing(name, options.spacing, Rank)) {
    for (const auto& length :
         {options.diameter, options.sigma, options.background, options.waist, options.min_size}) {
      if (length && (!std::isfinite(*length) || *length < 0))
        fail<argument_error>(
            {name, ": a size is ", *length, ", but must be finite and not negative"});
    }
    if (options.diameter == 0.0) fail<argument_error>({name, ": the diameter must be above 0"});
    pixels_ = evaluate<float>(
        where(clespan::abs(src) < infinity, src * (options.dark ? -1.0F : 1.0F), nan));
    for (std::size_t axis = 0; axis < Rank; ++axis) {
      if (src.extent(axis) > 1)
        pixel_ = axes_++ == 0 ? steps_[axis] : (std::min)(pixel_, steps_[axis]);
    }
  }

  /// Twice the depth of a typical object, where each counts with its cross section.
  [[nodiscard]] double estimated_diameter() const {
    const image smooth = blurred(pixels_, pixel_);
    const std::size_t side =
        Rank > 1 ? (std::min)(pixels_.extent(Rank - 1), pixels_.extent(Rank > 1 ? Rank - 2 : 0))
                 : 0;
    double radius = (std::max)(32.0, static_cast<double>(side) / 8) * pixel_;
    double diameter = pixel_;
    for (int round = 0; round < 3; ++round, radius = (std::max)(1.5 * diameter, 8 * pixel_)) {
      const auto mask = binary_fill_holes(threshold_li(smooth - opened(smooth, radius)));
      std::vector<double> depths;
      double total = 0;
      for (const auto& row : labels_statistics(
               connected_component_labeling(mask, connectivity::sphere), depth_in(mask))) {
        if (!std::isfinite(row.max_intensity)) continue;
        depths.push_back(row.max_intensity);
        total += row.max_intensity * row.max_intensity;
      }
      std::sort(depths.begin(), depths.end());
      for (double passed = 0; const double depth : depths) {
        if (2 * passed < total) diameter = 2 * depth;
        passed += depth * depth;
      }
    }
    return diameter;
  }

  [[nodiscard]] device_array<std::uint32_t, Rank> labels() const {
    const double size = options_->diameter ? *options_->diameter : estimated_diameter();
    image signal = signal_of(size);
    const double floor = percentile(signal, 0);  // from which brightness counts
    signal = signal - floor;
    const double calm = (std::max)(0.1 * size, pixel_);
    const image top =
        blurred(maximum_filter(blurred(signal, calm), in_pixels(0.3 * size)), 0.15 * size);
    const auto mask = binary_fill_holes(foreground_of(signal, top, calm, floor));

    // A nucleus is a hill, of its depth and its brightness. Cutting the waist off each hill leaves
    // one flat top for all the bumps that no deeper valley parts. The background is bottomless.
    const image smooth = blurred(signal, 0.07 * size);
    const image shape = blurred(evaluate(clespan::fmin(depth_in(mask), 1000 * size)),
                                (std::max)(0.08 * size, pixel_ / 2));
    const image hills = evaluate(where(
        mask, shape + (0.2 * size * where(top > 0 && smooth > 0, smooth / top, 0)), -infinity));
    const auto tops =
        local_maxima(reconstruction(hills - options_->waist.value_or(0.015 * size), hills));
    const auto basins = watershed(-hills, connected_component_labeling(tops), {.mask = mask});

    double least = axes_ == 3 ? 0.033 : 0.05;
    for (std::size_t axis = 0; axis < Rank; ++axis) {
      if (pixels_.extent(axis) > 1)
        least *= (std::min)(size / steps_[axis], static_cast<double>(pixels_.extent(axis)));
    }
    return remove_small_labels(basins, options_->min_size.value_or(least));
  }

 private:
  static constexpr float infinity = std::numeric_limits<float>::infinity();
  static constexpr float nan = std::numeric_limits<float>::quiet_NaN();

  [[nodiscard]] std::array<double, Rank> in_pixels(double length) const {
    std::array<double, Rank> along{};
    for (std::size_t axis = 0; axis < Rank; ++axis)
      along[axis] = (std::min)(length / steps_[axis], static_cast<double>(pixels_.extent(axis)));
    return along;
  }

  [[nodiscard]] image blurred(const image& src, double sigma) const {
    return gaussian_blur(src, in_pixels(sigma), {.skip_nan = true});
  }
  [[nodiscard]] image opened(const image& src, double radius) const {
    return grayscale_opening(src, in_pixels(radius));
  }
  [[nodiscard]] image depth_in(const device_array<std::uint8_t, Rank>& mask) const {
    return distance_transform(mask, {.spacing = options_->spacing});
  }

  [[nodiscard]] image signal_of(double size) const {
    image smooth =
        blurred(pixels_, options_->sigma.value_or((std::max)(0.015 * size, 0.7 * pixel_)));
    smooth = where(clespan::abs(pixels_) < infinity, smooth, nan);
    const double radius = options_->background.value_or(options_->threshold ? 0 : 1.5 * size);
    if (radius > 0) {
      smooth = smooth - blurred(opened(blurred(smooth, 0.1 * size), radius), 0.25 * size);
      smooth = where(smooth < 0, 0, smooth);
    }
    return smooth;
  }

  /// Each nucleus is cut near half its own height, so that a bright one does not swell.
  [[nodiscard]] device_array<std::uint8_t, Rank> foreground_of(const image& signal,
                                                               const image& top, double calm,
                                                               double floor) const {
    if (const std::optional<double> level = options_->threshold) {
      const bool is_height = options_->background.value_or(0) > 0;
      return evaluate(signal > (options_->dark && !is_height ? -*level : *level) - floor);
    }
    // What noise leaves after the blur, from the median distance of a pixel from its neighbours.
    double noise = 1.7 * percentile(clespan::abs(pixels_ - blurred(pixels_, pixel_)), 50);
    for (std::size_t axis = 0; axis < Rank; ++axis) {
      if (pixels_.extent(axis) > 1)
        noise /=
            std::sqrt((std::max)(2 * std::sqrt(std::numbers::pi) * in_pixels(calm)[axis], 1.0));
    }
    return evaluate(signal > threshold_value(signal, options_->method) && signal > 0.45 * top &&
                    top > 6 * noise);
  }

  const nuclei_options* options_;
  std::array<double, 3> steps_;
  image pixels_;
  std::size_t axes_ = 0;  // that count
  double pixel_ = 1;      // the finest step
};

}  // namespace detail

/// The width of a typical nucleus across its narrowest axis, in the spacing's unit. Of the options,
/// only `spacing` and `dark` matter. Nuclei are sought up to 64 pixels, or a quarter of the image's
/// side.
template <readable Src>
[[nodiscard]] double estimate_nucleus_diameter(const Src& src, const nuclei_options& options = {}) {
  detail::require_spatial<Src>();
  return detail::nucleus_finder<Src::rank()>("estimate_nucleus_diameter", src, options)
      .estimated_diameter();
}

/// Labels the nuclei of a 2D or 3D image, and splits those that touch, by shape and by brightness.
/// Those on the edge are kept. NaN and infinite pixels are missing. Throws argument_error for a
/// negative size.
template <readable Src>
[[nodiscard]] device_array<std::uint32_t, Src::rank()> segment_nuclei(
    const Src& src, const nuclei_options& options = {}) {
  detail::require_spatial<Src>();
  if (src.empty()) return create<std::uint32_t>(src.shape(), src.stream());
  return detail::nucleus_finder<Src::rank()>("segment_nuclei", src, options).labels();
}

}  // namespace clespan
