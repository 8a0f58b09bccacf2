#pragma once

#include <cstdint>

namespace clespan {

/// How a value between pixel centres is found. The enumerators' numbers are not the orders.
enum class interpolation : std::uint8_t {
  nearest,    ///< The pixel that covers the position, which suits labels.
  linear,     ///< Weights two pixels along each axis.
  cubic,      ///< The cubic spline through the pixels: scipy's order 3.
  quadratic,  ///< The spline of order 2.
  quartic,    ///< The spline of order 4.
  quintic     ///< The spline of order 5.
};

}  // namespace clespan
