#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include <clespan/ops/reduce/histogram.hpp>

namespace clespan::detail {

CLESPAN_DECL std::size_t reduction_groups(const operation& op, std::size_t pixels,
                                          std::size_t per_unit) {
  const std::size_t useful = divide_up(pixels, std::size_t{1} << 14U);
  const std::size_t needed = divide_up(pixels, std::size_t{1} << 31U);
  return (std::max)(needed, (std::min)(useful, op.device().info.compute_units * per_unit));
}

/// How far from a whole number the kernel's estimate of a bin may be and still be certain.
CLESPAN_DECL float certain_distance(const bin_layout& layout) {
  // Outside these bounds a distance or the scale could leave float's normal numbers.
  if (layout.scale < 1e-30L || layout.scale > 1e30L) return 0;
  return static_cast<float>(
      0.5L - ((static_cast<long double>(layout.bins) + std::abs(layout.offset)) * 0x1p-21L));
}

CLESPAN_DECL array_ref count_bins(const operation& op, const array_ref& src,
                                  const bin_layout& layout) {
  array_ref counts = op.zeros(pixel_type::uint64, layout.bins);
  if (src.size() == 0) return counts;
  const std::size_t local_bins =
      std::bit_floor((std::min)(std::size_t{4096}, op.device().info.local_memory_bytes / 4));
  const std::size_t most_copies = op.tuning().histogram_copies;
  const std::size_t copies = std::bit_floor((std::min)(local_bins / layout.bins, most_copies));
  // Bytes are counted so fast that clearing and adding up each group's tables would show.
  const std::size_t groups_per_unit = src.pixel_bytes() == 1 ? 6 : 16;
  macros definitions;
  definitions.type("SRC", src.type).set("LOCAL_BINS", local_bins);
  op.run(op.build({&kernels::visit_cl, &kernels::histogram_cl}, definitions), "count_bins",
         reduction_groups(op, src.size(), groups_per_unit),
         {reads(src), std::uint64_t{src.size()}, reads(layout.edges),
          static_cast<cl_int>(layout.edges.size()), static_cast<cl_int>(layout.bins), layout.base,
          layout.top, static_cast<float>(layout.scale), static_cast<float>(layout.offset),
          certain_distance(layout), static_cast<cl_int>(copies), writes(counts)});
  return counts;
}

CLESPAN_DECL term finite_values(const array_ref& src) {
  return is_real(src.type) ? formula(src.type, "fabs(a) < INFINITY ? a : NAN", {src}) : term(src);
}

CLESPAN_DECL std::size_t checked_bins(std::int64_t bins) {
  constexpr std::int64_t most = std::int64_t{1} << 24U;
  if (bins < 1 || bins > most) {
    fail<argument_error>({"histogram: num_bins is ", bins, ", but must be from 1 to ", most});
  }
  return static_cast<std::size_t>(bins);
}

}  // namespace clespan::detail
