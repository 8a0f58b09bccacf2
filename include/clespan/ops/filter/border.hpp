#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include <clespan/launch/operation.hpp>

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

/// The choices that all filters have.
struct filter_options {
  clespan::border border = clespan::border::nearest;
  double constant = 0;  ///< The value beyond the edge for border::constant.
};

namespace detail {

/// Definitions for a program that has kernels::border_cl among its files.
inline macros border_macros(border mode) {
  macros definitions;
  definitions.set("BORDER", static_cast<int>(mode));
  return definitions;
}

/// Radii in the order of a shape as whole pixels along x, y and z. Throws argument_error.
CLESPAN_HOST_CONTROL inline std::array<cl_int, 3> checked_radii(const operation& op,
                                                                std::span<const double> radii) {
  std::array<cl_int, 3> xyz{};
  for (std::size_t axis = 0; axis < radii.size(); ++axis) {
    const double radius = radii[radii.size() - 1 - axis];
    const bool valid = radius >= 0 && radius <= 1e6;
    if (!valid) {
      fail<argument_error>({op.name(), ": radius is ", radius, ", but must be from 0 to 1000000"});
    }
    xyz[axis] = static_cast<cl_int>(radius);
  }
  return xyz;
}

}  // namespace detail
}  // namespace clespan
