#pragma once

#include <cstdint>
#include <span>

#include <clespan/base/shape.hpp>

namespace clespan {

/// A whole number for all axes of the array `Src`, or one for each: the size or origin of a window.
template <class Src>
using pixels_per_axis = per_axis<std::int64_t, Src::rank()>;

namespace detail {

/// Those, as a body takes them.
using axis_pixels = std::span<const std::int64_t>;

/// Whether weights are applied in their order, or mirrored.
enum class weighing : std::uint8_t { correlation, convolution };

}  // namespace detail
}  // namespace clespan
