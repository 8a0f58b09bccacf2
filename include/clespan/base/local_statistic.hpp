#pragma once

#include <cstdint>

namespace clespan::detail {

/// What is found of the pixels around each one. In the order of summaries.cl.
enum class local_statistic : std::uint8_t { minimum, maximum, mean, variance, deviation };

/// A minimum or a maximum, or one after the other.
enum class morphology : std::uint8_t { erode, dilate, open, close };

}  // namespace clespan::detail
