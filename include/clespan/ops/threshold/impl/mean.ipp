#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include <clespan/engines/pixel_keys.hpp>
#include <clespan/engines/range.hpp>
#include <clespan/engines/reduction.hpp>
#include <clespan/ops/threshold/impl/global.hpp>
#include <clespan/ops/threshold/impl/levels.hpp>
#include <clespan/ops/threshold/mean.hpp>

namespace clespan::detail {

/// The mean of the finite ones among real pixels; 0 if there are none.
CLESPAN_DECL double finite_mean(const image_parts& image) {
  const pixel_moments all = image.moments(
      [](const operation&, const array_ref& src) { return std::vector{finite_values(src)}; });
  if (all.count == 0 || std::isfinite(all.mean)) return all.count == 0 ? 0 : all.mean;
  // Shares of distances from the least keep a flat image flat, and their sum cannot overflow.
  const double least = image.range_of_finite().least.real;
  const double half_rise = image.sums(1, [&](const operation& op, const array_ref& src) {
    const term halves = convert(src, widest_real(op)) * 0.5 - (least / 2);
    return std::vector{
        choose(formula(pixel_type::uint8, "isfinite(a) != 0", {src}), halves / all.count, 0)};
  })[0];
  return least + half_rise + half_rise;
}

CLESPAN_DECL threshold_level mean_level(const image_parts& image) {
  const pixel_type type = image.type;
  if (image.size == 0) return {0, 0};
  if (is_real(type)) {
    const scalar level = greatest_pixel_up_to(type, finite_mean(image));
    return {level.real, level};
  }
  // A double cannot tell large pixels apart, but it can their distances from the least.
  const bool is_wide = facts(type).bytes == 8;
  const scalar least = is_wide ? image.range().least : scalar(0);
  const pixel_moments all = image.moments([&](const operation&, const array_ref& src) {
    return std::vector{
        is_wide ? formula(pixel_type::uint64, "(ulong)a - (ulong)b", {src, convert(least, type)})
                : term(src)};
  });
  if (!is_wide) return {all.mean, all.mean};
  return level_at_key(type, key_of(type, least) + convert_pixel<std::uint64_t>(all.mean));
}

CLESPAN_DECL void threshold_mean(call& call, const term& mask) {
  call.needs_whole_image();
  if (call.dst().size() == 0) return;
  apply_threshold(call, mask, [](const operation& op, const array_ref& src) {
    return mean_level(in_one_part(op, src));
  });
}

}  // namespace clespan::detail
