#pragma once

#include <cstdint>

namespace clespan {

/// Which pixels are neighbours, or the shape of a footprint.
enum class connectivity : std::uint8_t {
  box,    ///< Those that share a face, an edge or a corner: 8 in 2D, 26 in 3D.
  sphere  ///< Those that share a face: 4 in 2D, 6 in 3D.
};

/// What a filter sees beyond the edge of `a b c d`. The names are scipy's.
enum class border : std::uint8_t {
  nearest,  ///< `a a | a b c d | d d`
  reflect,  ///< `b a | a b c d | d c`
  mirror,   ///< `c b | a b c d | c b`
  wrap,     ///< `c d | a b c d | a b`
  constant  ///< `k k | a b c d | k k`
};

/// How the weights of a Gaussian's derivative are cut off and scaled.
enum class derivative_scale : std::uint8_t {
  /// In intensity per pixel: a ramp gives its slope, and a parabola its curvature.
  per_pixel,
  /// clEsperanto's, which has no unit: ceil(floor(8 sigma + 0.5) / 2) - 1 to each side, divided by
  /// the sum of their magnitudes, in which a weight of 0 counts as 1.
  clesperanto
};

/// The choices of the filters that take a Gaussian's derivatives.
struct derivative_options {
  clespan::border border = clespan::border::nearest;
  double constant = 0;  ///< The value beyond the edge for border::constant.
  derivative_scale scale = derivative_scale::per_pixel;
  /// First replaces each NaN by the Gaussian mean of the numbers around it.
  bool skip_nan = false;
};

/// The choices that all filters have.
struct filter_options {
  clespan::border border = clespan::border::nearest;
  double constant = 0;  ///< The value beyond the edge for border::constant.
  /// Takes NaN for a missing pixel, and leaves it out. A filter that cannot do so throws.
  bool skip_nan = false;

  operator derivative_options() const {
    return {border, constant, derivative_scale::per_pixel, skip_nan};
  }
};

}  // namespace clespan
