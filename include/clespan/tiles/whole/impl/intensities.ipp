#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

#include <clespan/tiles/whole/intensities.hpp>

namespace clespan::detail {

CLESPAN_DECL std::vector<std::uint64_t> sum_counts(
    volume_passes& passes, std::size_t bins,
    function_ref<array_ref(const operation&, const array_ref&)> count) {
  std::mutex mutex;
  std::vector<std::uint64_t> total(bins);
  const auto add = [&](const std::vector<std::uint64_t>& counts) {
    const std::lock_guard lock(mutex);
    for (std::size_t bin = 0; bin < bins; ++bin) total[bin] += counts[bin];
  };
  passes.run([&](const operation& op, const array_ref& pixels, const tile_place& place) {
    const array_ref counts = count(op, passes.volume().core(op, pixels, place));
    if (!place.probe) add(download<std::uint64_t>(op.line(), counts));
  });
  const team& members = passes.volume().members();
  const std::vector<std::string> parts = members.gather(bytes_of(total), true);
  for (std::size_t rank = 0; rank < parts.size(); ++rank) {
    if (rank != members.rank) add(values_in<std::uint64_t>(parts[rank]));
  }
  return total;
}

CLESPAN_DECL volume_state mask_above(const volume_state& volume, const scalar& level) {
  return with_step(volume, pixel_type::uint8, {},
                   step_of([level](const array_ref& pixels, const tile_place&) {
                     return stored(operation("threshold_otsu", pixels), term(pixels) > term(level));
                   }));
}

}  // namespace clespan::detail
