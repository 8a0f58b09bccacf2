#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/engines/pixel_grid.hpp>
#include <clespan/engines/pixel_keys.hpp>
#include <clespan/engines/reduction.hpp>
#include <clespan/expr/typed_numbers.hpp>

namespace clespan::detail {

CLESPAN_DECL key_range keys_of(pixel_type type, const value_range& range) {
  if (!is_real(type)) return {key_of(type, range.least), key_of(type, range.greatest)};
  // The grid takes -0 for 0, and some devices take denormal floats for 0 as well.
  const double normal = type == pixel_type::float32 ? 0x1p-126 : 0x1p-1074;
  const double least = range.least.real;
  const double greatest = range.greatest.real;
  return {key_of_real(type, least >= 0 && least < normal ? 0 : least),
          key_of_real(type, greatest <= 0 && greatest > -normal ? 0 : greatest)};
}

CLESPAN_DECL pixel_grid::pixel_grid(pixel_type type, key_range keys, std::size_t bins)
    : type_(type), keys_(keys), bins_(bins) {
  if (is_real(type)) {
    // The kernel's estimate and the rounding of the edges must err by less than half a bin.
    const bool is_float = type == pixel_type::float32;
    least_ = real_of_key(type, keys.first);
    const double greatest = real_of_key(type, keys.last);
    const double width = (greatest - least_) / static_cast<double>(bins);
    const double rounding = (std::max)(-least_, greatest) * (is_float ? 0x1p-21 : 0x1p-50);
    const double bound = is_float ? 0x1p100 : 0x1p1000;
    if (width > rounding && width > 1 / bound && width < bound) {
      width_ = is_float ? static_cast<float>(width) : width;
      return;
    }
  }
  while ((keys.span() >> shift_) >= bins) ++shift_;
  bins_ = static_cast<std::size_t>(keys.span() >> shift_) + 1;
}

CLESPAN_DECL array_ref pixel_grid::count(const operation& op, const array_ref& src) const {
  array_ref counts = op.zeros(pixel_type::uint64, bins_);
  add_counts(op, src, counts, 0);
  return counts;
}

CLESPAN_DECL void pixel_grid::add_counts(const operation& op, const array_ref& src,
                                         const array_ref& counts, std::uint64_t offset) const {
  if (src.size() == 0) return;
  const kernel_tuning& tuning = op.tuning();
  const std::size_t words = (std::max)(tuning.histogram_words, most_bins);
  const std::size_t copies = std::bit_floor((std::min)(words / bins_, tuning.histogram_copies));
  macros definitions;
  definitions.type("SRC", type_).set("LOCAL_BINS", words);
  definitions.set("IS_EVEN", !is_by_keys());
  op.run(op.build({&kernels::keys_cl, &kernels::visit_cl, &kernels::grid_cl}, definitions),
         "count_in_grid", counting_groups(src.size(), tuning.threshold_groups),
         {reads(src), std::uint64_t{src.size()}, keys_.first, keys_.span(),
          static_cast<cl_int>(shift_), pixel_argument(type_, least_), pixel_argument(type_, width_),
          pixel_argument(type_, is_by_keys() ? 0 : 1 / width_), static_cast<cl_int>(bins_),
          static_cast<cl_int>(copies), writes(counts), offset});
}

CLESPAN_DECL std::vector<pixel_cell> pixel_grid::cells(const pixel_counts& counts) const {
  std::vector<pixel_cell> found;
  found.reserve(bins_);
  for (std::size_t bin = 0; bin < bins_; ++bin) {
    if (counts[bin] == 0) continue;
    const std::uint64_t first = bin == 0              ? keys_.first
                                : counts[bin - 1] > 0 ? found.back().keys.last + 1
                                                      : last_key(bin - 1) + 1;
    found.push_back({{first, last_key(bin)}, counts[bin]});
  }
  return found;
}

CLESPAN_DECL std::uint64_t pixel_grid::last_key(std::size_t bin) const {
  if (bin + 1 == bins_) return keys_.last;
  if (is_by_keys()) return keys_.first + (std::uint64_t{bin + 1} << shift_) - 1;
  const double edge = type_ == pixel_type::float32
                          ? std::fma(static_cast<float>(bin + 1), static_cast<float>(width_),
                                     static_cast<float>(least_))
                          : std::fma(static_cast<double>(bin + 1), width_, least_);
  return key_of_real(type_, edge);
}

}  // namespace clespan::detail
