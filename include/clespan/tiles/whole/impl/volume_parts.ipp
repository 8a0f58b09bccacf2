#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/tiles/whole/volume_parts.hpp>

namespace clespan::detail {

CLESPAN_DECL volume_parts::volume_parts(std::string_view name, const volume_state& volume,
                                        std::size_t passes)
    : volume_(passes > 1 ? for_several_passes(volume) : volume),
      passes_(name, volume_, passes),
      expected_(passes) {}

CLESPAN_DECL image_parts volume_parts::image() {
  return {passes_.name(), volume_.type, dense_bytes(volume_.source.extents, 1),
          [this](std::size_t bins, pixel_counter counter) { return count(bins, counter); },
          [this](part_survey find) {
            return survey([&](const operation& op, const array_ref& core, const box&) {
              return find(op, core);
            });
          }};
}

CLESPAN_DECL void volume_parts::run(
    function_ref<void(const operation&, const array_ref&, const tile_place&)> visit) {
  passes_.expect((std::max)(++begun_, expected_));
  passes_.run([&](const operation& op, const array_ref& pixels, const tile_place& place) {
    visit(op, volume_.core(op, pixels, place), place);
  });
}

CLESPAN_DECL std::vector<std::uint64_t> volume_parts::survey(
    function_ref<std::vector<std::uint64_t>(const operation&, const array_ref&, const box&)> find) {
  std::mutex mutex;
  std::map<dims, std::vector<std::uint64_t>> by_origin;
  run([&](const operation& op, const array_ref& core, const tile_place& place) {
    std::vector<std::uint64_t> words = find(op, core, place.core);
    const std::lock_guard lock(mutex);
    if (!place.probe) by_origin[place.core.origin] = std::move(words);
  });
  std::vector<std::uint64_t> own;
  for (const auto& [origin, words] : by_origin) own.insert(own.end(), words.begin(), words.end());
  return gather_values(volume_.members(), own);
}

CLESPAN_DECL pixel_counts volume_parts::count(std::size_t bins, pixel_counter counter) {
  std::mutex mutex;
  pixel_counts total(bins);
  const auto add = [&](const pixel_counts& counts) {
    const std::lock_guard lock(mutex);
    for (std::size_t bin = 0; bin < bins; ++bin) total[bin] += counts[bin];
  };
  run([&](const operation& op, const array_ref& core, const tile_place& place) {
    const array_ref counts = counter(op, core);
    if (!place.probe) add(download<std::uint64_t>(op.line(), counts));
  });
  const team& members = volume_.members();
  const std::vector<std::string> parts = members.gather(bytes_of(total), true);
  for (std::size_t rank = 0; rank < parts.size(); ++rank) {
    if (rank != members.rank) add(values_in<std::uint64_t>(parts[rank]));
  }
  return total;
}

CLESPAN_DECL void require_pixels_in(std::string_view name, const volume_state& volume) {
  if (dense_bytes(volume.source.extents, 1) == 0)
    fail<shape_error>({name, ": src of shape ", volume.source.extents, " has no pixels"});
}

}  // namespace clespan::detail
