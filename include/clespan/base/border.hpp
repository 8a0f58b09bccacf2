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

/// The choices that all filters have.
struct filter_options {
  clespan::border border = clespan::border::nearest;
  double constant = 0;  ///< The value beyond the edge for border::constant.
};

}  // namespace clespan
