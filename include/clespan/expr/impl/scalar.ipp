#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <clespan/expr/scalar.hpp>

namespace clespan::detail {

CLESPAN_DECL void scalar::split_real() {
  if (is_nan()) return;
  constexpr double word = 0x1p64;
  const double bounded = std::clamp(real, -4 * word, 4 * word);  // any sum saturates by then
  const double whole = std::floor(bounded);
  if (bounded != whole) {
    const double middle = whole + 0.5;
    fraction =
        bounded < middle ? part::below_half : (bounded == middle ? part::half : part::above_half);
  }
  floor = {static_cast<std::int32_t>(std::abs(whole) / word),
           static_cast<std::uint64_t>(std::fmod(std::abs(whole), word))};
  if (whole < 0) floor = whole_number{~floor.high, ~floor.low}.next();
}

}  // namespace clespan::detail
