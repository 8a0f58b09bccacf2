#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include <clespan/frame/declare.hpp>

namespace clespan {

/// For each of three stains, how much it absorbs of red, green and blue. A last row of zeros stands
/// for whatever the other two leave.
using stain_colors = std::array<std::array<double, 3>, 3>;

/// Haematoxylin, eosin and DAB, as measured by Ruifrok and Johnston (2001).
inline constexpr stain_colors hed_stains{
    {{0.65, 0.70, 0.29}, {0.07, 0.99, 0.11}, {0.27, 0.57, 0.78}}};

/// The choices of rgb2gray() and separate_stains().
struct color_options {
  /// The axis of red, green, blue and perhaps alpha, which is ignored. By default it is the first
  /// or the last, whichever alone has an extent of 3 or 4.
  std::optional<std::size_t> channel_axis{};
  /// For separate_stains(), the intensity of clear glass; by default the greatest of an integer
  /// type, and 1 for reals.
  std::optional<double> white{};
};

namespace detail {
void rgb2gray(call& call, const color_options& options);
void separate_stains(call& call, const stain_colors& stains, const color_options& options);

template <class Src>
constexpr std::size_t rank_without_colors() {
  static_assert(Src::rank() >= 2,
                "clespan: a colour image has an axis of colours, and at least one more");
  return Src::rank() - 1;
}
}  // namespace detail

/// 0.2125 red + 0.7154 green + 0.0721 blue, in the image's own range and without the axis of
/// colours. Throws shape_error if that axis is not there, or is in doubt.
CLESPAN_OPERATION(rgb2gray, (const Src& rgb), (const color_options& options = {}),
                  (returns<real_for<Src>, rank_without_colors<Src>()>), detail::rgb2gray, rgb,
                  options);

/// The amounts of three stains along the axis of colours, in scikit-image's unit: 1 lets a
/// millionth of the light through. Throws as rgb2gray() does, and argument_error if the stains'
/// colours are not independent.
CLESPAN_OPERATION(separate_stains, (const Src& rgb),
                  (const stain_colors& stains = hed_stains, const color_options& options = {}),
                  returns<real_for<Src>>, detail::separate_stains, rgb, stains, options);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/pointwise/impl/color.ipp>
#endif
