#pragma once

#include <cstdint>

namespace clespan::detail {

/// In the order of statistic.cl.
enum class statistic : std::uint8_t {
  minimum,
  maximum,
  minimum_position,
  maximum_position,
  range,
  sum,
  mean,
  variance,
  deviation
};

}  // namespace clespan::detail
