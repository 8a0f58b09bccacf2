#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <clespan/kernels/measure.hpp>
#include <clespan/kernels/reduce.hpp>
#include <clespan/ops/measure/impl/order_statistics.hpp>

namespace clespan::detail {

CLESPAN_DECL sorted_intensities::sorted_intensities(const labelled_objects& objects,
                                                    const array_ref& values)
    : op_(&objects.op), type_(values.type) {
  if (objects.count() == 0) return;
  array_ref places = places_where(*op_, objects.ranks);
  array_ref keys = stored(*op_, sort_keys(pixels_at(values, places)));
  array_ref ranks = stored(*op_, pixels_at(objects.ranks, places));
  places = {};
  sort_by_keys(*op_, keys, &ranks, 8 * keys.pixel_bytes());
  keys_ = grouped_by_rank(*op_, std::move(keys), std::move(ranks), objects.count());
  starts_ = download<std::uint32_t>(op_->line(), keys_.starts);
}

CLESPAN_DECL std::vector<double> sorted_intensities::values_at(
    const std::vector<std::uint32_t>& places) const {
  if (places.empty()) return {};
  return download_numbers(
      *op_,
      pixels_of_keys(pixels_at(keys_.entries, upload(op_->line(), places, op_->name())), type_));
}

CLESPAN_DECL object_values sorted_intensities::quantile(double share) const {
  std::vector<std::uint32_t> places;
  for (std::size_t i = 0; i < objects(); ++i) {
    const std::uint32_t last = starts_[i + 1] - 1;
    const std::uint32_t lower = starts_[i] + static_cast<std::uint32_t>(share * (size_of(i) - 1));
    places.insert(places.end(), {lower, (std::min)(lower + 1, last), last});
  }
  const std::vector<double> values = values_at(places);
  object_values found(objects());
  for (std::size_t i = 0; i < objects(); ++i) {
    const double* const own = &values[3 * i];
    const double fraction = std::fmod(share * (size_of(i) - 1), 1);
    const bool is_finite = std::isfinite(own[0]) && std::isfinite(own[1]);
    found[i] = std::isnan(own[2]) ? own[2]
               : fraction == 0    ? own[0]
               : is_finite        ? std::lerp(own[0], own[1], fraction)
                                  : own[0] + own[1];
  }
  return found;
}

CLESPAN_DECL object_values sorted_intensities::median_deviation() const {
  object_values found = quantile(0.5);
  if (found.empty()) return found;
  const std::size_t block = op_->tuning().list_block;
  const array_ref windows = op_->temporary(pixel_type::uint32, {2 * objects()});
  op_->run(
      op_->build(
          {&kernels::keys_cl, &kernels::deviations_cl},
          macros().type("SRC", type_).type("KEY", keys_.entries.type).set("LIST_BLOCK", block)),
      "find_deviations", divide_up(windows.size(), block),
      {reads(keys_.entries), reads(keys_.starts), std::uint64_t{objects()}, writes(windows)});
  // The narrowest window is that one or the one before.
  std::vector<std::uint32_t> ends;
  std::size_t task = 0;
  for (const std::uint32_t window : download<std::uint32_t>(op_->line(), windows)) {
    const std::uint32_t start = starts_[task / 2];
    const auto rank = static_cast<std::uint32_t>((size_of(task / 2) - 1 + (task % 2)) / 2);
    for (const std::uint32_t first : {window, window > 0 ? window - 1 : 0})
      ends.insert(ends.end(), {start + first, start + first + rank});
    ++task;
  }
  const std::vector<double> values = values_at(ends);
  for (std::size_t i = 0; i < objects(); ++i) {
    const auto reach = [&](std::size_t window) {
      const double* const own = &values[(8 * i) + (2 * window)];
      return (std::max)(found[i] - own[0], own[1] - found[i]);
    };
    found[i] = ((std::min)(reach(0), reach(1)) / 2) + ((std::min)(reach(2), reach(3)) / 2);
  }
  return found;
}

}  // namespace clespan::detail
