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
  deviation,
  product
};

constexpr bool takes_ddof(statistic kind) {
  return kind == statistic::variance || kind == statistic::deviation;
}

/// Whether it has a value for no pixels, and widens integers.
constexpr bool is_total(statistic kind) {
  return kind == statistic::sum || kind == statistic::product;
}

}  // namespace clespan::detail
