#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numbers>
#include <optional>
#include <string_view>
#include <utility>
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
#include <clespan/ops/reduce/percentile.hpp>
#include <clespan/ops/reduce/range.hpp>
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

/// How the steps of a recipe run on arrays.
template <std::size_t Rank>
struct on_device {
  static constexpr std::size_t rank = Rank;
  template <class T>
  using image = device_array<T, Rank>;

  /// What a step that reads only nearby pixels makes of the images. It may be called later.
  template <class Step, class... Images>
  static auto each(Step step, const Images&... images) {
    if constexpr (writable<decltype(step(images...))>) {
      return step(images...);
    } else {
      return evaluate(step(images...));
    }
  }

  /// An image that is read often.
  template <class T>
  static image<T> kept(image<T> pixels) {
    return pixels;
  }

  static image<float> box_extreme(const image<float>& src, const std::array<double, Rank>& radii,
                                  bool greatest) {
    return greatest ? maximum_filter(src, radii) : minimum_filter(src, radii);
  }
};

/// The steps of the recipe, on arrays or in tiles. They are templates, so that only their users
/// compile them.
template <class Run>
class nucleus_finder {
 public:
  using image = typename Run::template image<float>;
  using mask_image = typename Run::template image<std::uint8_t>;

  template <class Src>
  nucleus_finder(std::string_view name, const Src& src, const nuclei_options& options)
      : options_(&options),
        steps_(checked_spacing(name, options.spacing, rank)),
        extents_(src.shape()),
        pixels_(Run::each(
            [sign = options.dark ? -1.0F : 1.0F](const auto& given) {
              return evaluate<float>(where(clespan::abs(given) < infinity, given * sign, nan));
            },
            src)) {
    for (const auto& length :
         {options.diameter, options.sigma, options.background, options.waist, options.min_size}) {
      if (length && (!std::isfinite(*length) || *length < 0))
        fail<argument_error>(
            {name, ": a size is ", *length, ", but must be finite and not negative"});
    }
    if (options.diameter == 0.0) fail<argument_error>({name, ": the diameter must be above 0"});
    for (std::size_t axis = 0; axis < rank; ++axis) {
      if (extents_[axis] > 1)
        pixel_ = axes_++ == 0 ? steps_[axis] : (std::min)(pixel_, steps_[axis]);
    }
  }

  /// Twice the depth of a typical object, where each counts with its cross section.
  [[nodiscard]] double estimated_diameter() const {
    const image smooth = blurred(pixels_, pixel_);
    const std::size_t side =
        rank > 1 ? (std::min)(extents_[rank - 1], extents_[rank > 1 ? rank - 2 : 0]) : 0;
    double radius = (std::max)(32.0, static_cast<double>(side) / 8) * pixel_;
    double diameter = pixel_;
    for (int round = 0; round < 3; ++round, radius = (std::max)(1.5 * diameter, 8 * pixel_)) {
      const mask_image mask = binary_fill_holes(
          threshold_li(Run::kept(Run::each(difference, smooth, opened(smooth, radius)))));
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

  [[nodiscard]] auto labels() const {
    const double size = options_->diameter ? *options_->diameter : estimated_diameter();
    // Cutting the waist off each hill leaves one flat top for all the bumps that no deeper valley
    // parts.
    const image hills = hills_of(size);
    const double waist = options_->waist.value_or(0.015 * size);
    const auto tops = connected_component_labeling(local_maxima(reconstruction(
        Run::each([waist](const auto& heights) { return heights - waist; }, hills), hills)));
    const auto basins = watershed(
        Run::each([](const auto& heights) { return -heights; }, hills), tops,
        {.mask = Run::each([](const auto& heights) { return heights != -infinity; }, hills)});

    double least = axes_ == 3 ? 0.033 : 0.05;
    for (std::size_t axis = 0; axis < rank; ++axis) {
      if (extents_[axis] > 1)
        least *= (std::min)(size / steps_[axis], static_cast<double>(extents_[axis]));
    }
    return remove_small_labels(basins, options_->min_size.value_or(least));
  }

 private:
  static constexpr std::size_t rank = Run::rank;
  static constexpr float infinity = std::numeric_limits<float>::infinity();
  static constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  static constexpr auto difference = [](const auto& a, const auto& b) { return a - b; };

  [[nodiscard]] std::array<double, rank> in_pixels(double length) const {
    std::array<double, rank> along{};
    for (std::size_t axis = 0; axis < rank; ++axis)
      along[axis] = (std::min)(length / steps_[axis], static_cast<double>(extents_[axis]));
    return along;
  }

  [[nodiscard]] image blurred(const image& src, double sigma) const {
    return Run::each(
        [sigmas = in_pixels(sigma)](const auto& sharp) {
          return gaussian_blur(sharp, sigmas, {.skip_nan = true});
        },
        src);
  }
  [[nodiscard]] image opened(const image& src, double radius) const {
    return Run::box_extreme(Run::box_extreme(src, in_pixels(radius), false), in_pixels(radius),
                            true);
  }
  [[nodiscard]] image depth_in(const mask_image& mask) const {
    return distance_transform(mask, {.spacing = options_->spacing});
  }

  [[nodiscard]] image signal_of(double size) const {
    image smooth = Run::each(
        [](const auto& given, const auto& calm) {
          return where(clespan::abs(given) < infinity, calm, nan);
        },
        pixels_,
        blurred(pixels_, options_->sigma.value_or((std::max)(0.015 * size, 0.7 * pixel_))));
    const double radius = options_->background.value_or(options_->threshold ? 0 : 1.5 * size);
    if (radius == 0) return Run::kept(std::move(smooth));
    return Run::kept(
        Run::each([](const auto& all,
                     const auto& ground) { return where(all - ground < 0, 0, all - ground); },
                  smooth, blurred(opened(blurred(smooth, 0.1 * size), radius), 0.25 * size)));
  }

  /// A nucleus is a hill, of its depth and its brightness. The background is bottomless.
  [[nodiscard]] image hills_of(double size) const {
    image signal = signal_of(size);
    const double floor = minimum_of_all_pixels(signal);  // from which brightness counts
    signal = Run::each([floor](const auto& heights) { return heights - floor; }, signal);
    const double calm = (std::max)(0.1 * size, pixel_);
    const image top = Run::kept(
        blurred(Run::box_extreme(blurred(signal, calm), in_pixels(0.3 * size), true), 0.15 * size));
    const mask_image mask = Run::kept(binary_fill_holes(foreground_of(signal, top, calm, floor)));
    const image shape =
        blurred(Run::each([size](const auto& depth) { return clespan::fmin(depth, 1000 * size); },
                          depth_in(mask)),
                (std::max)(0.08 * size, pixel_ / 2));
    const auto heights = [size](const auto& inside, const auto& depth, const auto& own,
                                const auto& nearby) {
      return where(inside, depth + (0.2 * size * where(nearby > 0 && own > 0, own / nearby, 0)),
                   -infinity);
    };
    return Run::kept(Run::each(heights, mask, shape, blurred(signal, 0.07 * size), top));
  }

  /// Each nucleus is cut near half its own height, so that a bright one does not swell.
  [[nodiscard]] mask_image foreground_of(const image& signal, const image& top, double calm,
                                         double floor) const {
    if (const std::optional<double> given = options_->threshold) {
      const bool is_height = options_->background.value_or(0) > 0;
      const double level = (options_->dark && !is_height ? -*given : *given) - floor;
      return Run::each([level](const auto& own) { return own > level; }, signal);
    }
    // What noise leaves after the blur, from the median distance of a pixel from its neighbours.
    const auto distance = [](const auto& a, const auto& b) { return clespan::abs(a - b); };
    double noise = 1.7 * percentile(Run::each(distance, pixels_, blurred(pixels_, pixel_)), 50);
    for (std::size_t axis = 0; axis < rank; ++axis) {
      if (extents_[axis] > 1)
        noise /=
            std::sqrt((std::max)(2 * std::sqrt(std::numbers::pi) * in_pixels(calm)[axis], 1.0));
    }
    return Run::each(
        [noise, level = threshold_value(signal, options_->method)](const auto& own,
                                                                   const auto& nearby) {
          return own > level && own > 0.45 * nearby && nearby > 6 * noise;
        },
        signal, top);
  }

  const nuclei_options* options_;
  std::array<double, 3> steps_;
  shape<rank> extents_;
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
  return detail::nucleus_finder<detail::on_device<Src::rank()>>("estimate_nucleus_diameter", src,
                                                                options)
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
  return detail::nucleus_finder<detail::on_device<Src::rank()>>("segment_nuclei", src, options)
      .labels();
}

}  // namespace clespan
