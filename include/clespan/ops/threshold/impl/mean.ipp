#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

#include <clespan/engines/pixel_keys.hpp>
#include <clespan/engines/range.hpp>
#include <clespan/engines/reduction.hpp>
#include <clespan/ops/threshold/impl/global.hpp>
#include <clespan/ops/threshold/mean.hpp>

namespace clespan::detail {

/// The mean of the finite ones among real values; 0 if there are none.
CLESPAN_DECL double finite_mean(const operation& op, const term& values) {
  const double of_all = reduction(op, values, statistic::mean).real_number();
  if (std::isfinite(of_all)) return of_all;
  // Shares of distances from the least keep a flat image flat, and their sum cannot overflow.
  const double least = finite_range_of(op, values).least.real;
  const term is_finite = formula(pixel_type::uint8, "isfinite(a) != 0", {values});
  const double count = real_sum(op, is_finite);
  if (count == 0) return 0;
  const term halves = convert(values, widest_real(op)) * 0.5 - (least / 2);
  const double half_rise = real_sum(op, choose(is_finite, halves / count, 0));
  return least + half_rise + half_rise;
}

/// The greatest pixel value that is not above the mean.
CLESPAN_DECL scalar mean_level(const operation& op, const term& src) {
  const pixel_type type = src.type();
  if (type == pixel_type::int64 || type == pixel_type::uint64) {
    // A double cannot tell large pixels apart, but it can their distances from the least.
    const std::uint64_t least = key_of(type, range_of(op, src).least);
    const term rise = formula(pixel_type::uint64, "(ulong)a - (ulong)b",
                              {src, convert(value_of_key(type, least), type)});
    const double mean_rise = reduction(op, rise, statistic::mean).real_number();
    return value_of_key(type, least + convert_pixel<std::uint64_t>(mean_rise));
  }
  const double mean =
      is_real(type) ? finite_mean(op, src) : reduction(op, src, statistic::mean).real_number();
  return greatest_pixel_up_to(type, mean);
}

CLESPAN_DECL void threshold_mean(call& call, const term& mask) {
  call.needs_whole_image();
  if (call.dst().size() == 0) return;
  apply_threshold(call, mask, [](const operation& op, const array_ref& src) {
    const scalar level = src.size() == 0 ? scalar(0) : mean_level(op, src);
    return threshold_level{level.real, level};
  });
}

}  // namespace clespan::detail
