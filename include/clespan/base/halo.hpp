#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <string_view>
#include <utility>

#include <clespan/base/access.hpp>
#include <clespan/base/shape.hpp>

namespace clespan {

/// How many pixels a computation reads on each side of the pixel that it writes: one number for all
/// axes, or one for each. Tiles work this out for the library's operations.
class halo {
 public:
  /// Not given, which differs from a halo of 0.
  halo() = default;

  /// Throws shape_error if a number is negative.
  template <std::integral... Pixels>
    requires(sizeof...(Pixels) > 0)
  halo(Pixels... pixels) : pixels_{detail::non_negative(pixels)...} {}

  /// The halo of gaussian_blur, and of the other filters that blur once with `sigma`.
  [[nodiscard]] static halo gaussian(double sigma) { return gaussian({sigma}); }
  [[nodiscard]] static halo gaussian(std::initializer_list<double> sigmas) {
    return scaled("halo::gaussian: sigma", sigmas, 4, 0);
  }

  /// The halo of gaussian_derivative, with either scale.
  [[nodiscard]] static halo gaussian_derivative(double sigma) {
    return gaussian_derivative({sigma});
  }
  [[nodiscard]] static halo gaussian_derivative(std::initializer_list<double> sigmas) {
    return scaled("halo::gaussian_derivative: sigma", sigmas, 5, 0.5);
  }

  /// The halo of a filter over a box or sphere, such as a median or an erosion.
  [[nodiscard]] static halo footprint(double radius) { return footprint({radius}); }
  [[nodiscard]] static halo footprint(std::initializer_list<double> radii) {
    return scaled("halo::footprint: radius", radii, 1, 0);
  }

  /// The halo of a convolution, erosion or dilation with an array of the given shape.
  template <std::size_t Rank>
  [[nodiscard]] static halo kernel(const shape<Rank>& extents) {
    halo result;
    for (const std::size_t extent : extents) result.pixels_.push_back(extent / 2);
    return result;
  }

  [[nodiscard]] bool is_given() const noexcept { return !pixels_.empty(); }

  /// The number of axes that it was given for; 0 if it suits any.
  [[nodiscard]] std::size_t rank() const noexcept {
    return pixels_.size() > 1 ? pixels_.size() : 0;
  }

  /// The pixels on each side along an axis. Throws shape_error if there is no such axis.
  [[nodiscard]] std::size_t operator[](std::size_t axis) const;

  /// The halo of one filter after another. Throws shape_error if their ranks differ.
  friend halo operator+(const halo& first, const halo& second) {
    if (first.rank() != 0 && second.rank() != 0 && first.rank() != second.rank()) {
      detail::fail<shape_error>({"halo: cannot add ", first.pixels_, " and ", second.pixels_});
    }
    halo sum;
    sum.pixels_.resize((std::max)({first.rank(), second.rank(), std::size_t{1}}));
    for (std::size_t axis = 0; axis < sum.pixels_.size(); ++axis) {
      sum.pixels_[axis] = first[axis] + (std::min)(second[axis], ~first[axis]);  // saturates
    }
    return sum;
  }

 private:
  friend struct detail::access;

  explicit halo(detail::dims pixels) : pixels_(std::move(pixels)) {}

  static halo scaled(std::string_view name, std::span<const double> values, double factor,
                     double rounding);

  detail::dims pixels_;
};

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/base/impl/halo.ipp>
#endif
