#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include <clespan/base/error.hpp>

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

/// A border for each axis, in the order of the shape: `{border::constant, border::wrap}`.
class axis_borders {
 public:
  /// Not given.
  constexpr axis_borders() = default;

  template <std::same_as<border>... Modes>
    requires(sizeof...(Modes) > 0)
  constexpr axis_borders(Modes... modes) : modes_{modes...}, size_(sizeof...(Modes)) {
    static_assert(sizeof...(Modes) <= 3, "clespan: a filter has at most 3 axes");
  }

  template <std::size_t Rank>
  constexpr axis_borders(const std::array<border, Rank>& modes) : size_(Rank) {
    static_assert(Rank <= 3, "clespan: a filter has at most 3 axes");
    for (std::size_t axis = 0; axis < Rank; ++axis) modes_[axis] = modes[axis];
  }

  /// How many were given.
  [[nodiscard]] constexpr std::size_t size() const noexcept { return size_; }
  [[nodiscard]] constexpr border operator[](std::size_t axis) const { return modes_[axis]; }

 private:
  std::array<border, 3> modes_{};
  std::uint8_t size_ = 0;
};

/// How the weights of a Gaussian's derivative are cut off and scaled.
enum class derivative_scale : std::uint8_t {
  /// In intensity per pixel: a ramp gives its slope, and a parabola its curvature.
  per_pixel,
  /// clEsperanto's, which has no unit: ceil(floor(8 sigma + 0.5) / 2) - 1 to each side, divided by
  /// the sum of their magnitudes, in which a weight of 0 counts as 1.
  clesperanto,
  /// scipy's: samples of the ideal derivative, out to 4 sigma. A flat image does not give 0.
  scipy
};

/// The choices of the filters that take a Gaussian's derivatives.
struct derivative_options {
  clespan::border border = clespan::border::nearest;
  double constant = 0;  ///< The value beyond the edge for border::constant.
  derivative_scale scale = derivative_scale::per_pixel;
  /// First replaces each NaN by the Gaussian mean of the numbers around it.
  bool skip_nan = false;
  axis_borders borders{};            ///< If given, they replace `border`.
  std::optional<double> truncate{};  ///< As in filter_options.
};

/// The choices that all filters have.
struct filter_options {
  clespan::border border = clespan::border::nearest;
  double constant = 0;  ///< The value beyond the edge for border::constant.
  /// Takes NaN for a missing pixel, and leaves it out. A filter that cannot do so throws.
  bool skip_nan = false;
  axis_borders borders{};  ///< If given, they replace `border`.
  /// If given, a Gaussian's weights reach so many sigmas, rounded to whole pixels, as in scipy.
  std::optional<double> truncate{};

  operator derivative_options() const {
    return {border, constant, derivative_scale::per_pixel, skip_nan, borders, truncate};
  }
};

namespace detail {

/// The frame turns `borders` into one `border`. Whatever gets them all the same cannot apply them.
inline void refuse_axis_borders(std::string_view name, const axis_borders& modes) {
  if (modes.size() > 0)
    fail<argument_error>({name, ": borders is given, but it takes only one border for all axes"});
}

}  // namespace detail
}  // namespace clespan
