#pragma once

// Missing pixels, which are NaN.

#include <limits>
#include <type_traits>

#include <clespan/clespan.hpp>

template <class T>
auto is_missing(const clespan::device_array<T, 3>& image) {
  return image != image;  // NOLINT(misc-redundant-expression): only NaN differs from itself
}

/// Infinite pixels become missing ones.
template <class T>
clespan::device_array<T, 3> without_infinities(clespan::device_array<T, 3> image) {
  if constexpr (std::is_floating_point_v<T>) {
    using limits = std::numeric_limits<T>;
    image = clespan::where(clespan::abs(image) == limits::infinity(), limits::quiet_NaN(), image);
  }
  return image;
}

template <class T>
bool has_gaps(const clespan::device_array<T, 3>& image) {
  if constexpr (std::is_floating_point_v<T>) {
    return clespan::maximum_of_all_pixels(is_missing(image)) != 0;
  }
  return false;
}

/// A missing pixel with mostly known ones around it takes their weighted mean, so that a dead pixel
/// or row neither splits an object nor spoils its intensities.
template <class T>
clespan::device_array<T, 3> fill_narrow_gaps(const clespan::device_array<T, 3>& image) {
  if constexpr (std::is_floating_point_v<T>) {
    const auto is_narrow = clespan::gaussian_blur(is_missing(image), 2) < 0.5F;
    const auto nearby = clespan::gaussian_blur(image, 1, {.skip_nan = true});
    return clespan::evaluate(clespan::where(is_missing(image) && is_narrow, nearby, image));
  } else {
    return image.clone();
  }
}

/// A blur that neither spreads the gaps nor lets objects grow into them.
template <class T>
auto blur_around_gaps(const clespan::device_array<T, 3>& image,
                      const clespan::per_axis<double, 3>& sigma) {
  auto blurred = clespan::gaussian_blur(image, sigma, {.skip_nan = true});
  if constexpr (std::is_floating_point_v<T>) {
    blurred = clespan::where(is_missing(image), image, blurred);
  }
  return blurred;
}
