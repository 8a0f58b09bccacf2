#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/engines/binning.hpp>
#include <clespan/engines/otsu.hpp>
#include <clespan/engines/pixel_keys.hpp>
#include <clespan/expr/store.hpp>
#include <clespan/tiles/whole/intensities.hpp>
#include <clespan/tiles/whole/passes.hpp>

namespace clespan::detail {

/// The range without NaN, or with `finite` as finite_range_of() has it.
CLESPAN_DECL value_range range_in_tiles(volume_passes& passes, bool finite) {
  const pixel_type type = passes.volume().type;
  std::mutex mutex;
  std::vector<std::uint64_t> keys;
  passes.run([&](const operation& op, const array_ref& pixels, const tile_place& place) {
    const term core = passes.volume().core(op, pixels, place);
    const value_range range = range_of(op, finite ? finite_values(core) : core);
    if (place.probe || range.empty()) return;
    const std::lock_guard lock(mutex);
    keys.insert(keys.end(), {key_of(type, range.least), key_of(type, range.greatest)});
  });
  keys = gather_values(passes.volume().members(), keys);
  if (keys.empty()) return finite ? value_range{0, 0} : value_range{};
  const auto [least, greatest] = std::minmax_element(keys.begin(), keys.end());
  return {value_of_key(type, *least), value_of_key(type, *greatest)};
}

/// Adds up what `count` finds in each core.
CLESPAN_DECL pixel_counts sum_counts(volume_passes& passes, std::size_t bins, pixel_counter count) {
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

CLESPAN_DECL scalar extreme_of_volume(std::string_view name, const volume_state& volume,
                                      bool greatest) {
  if (dense_bytes(volume.source.extents, 1) == 0) {
    fail<shape_error>({name, ": src of shape ", volume.source.extents, " has no pixels"});
  }
  volume_passes passes(name, volume, 1);
  const value_range range = range_in_tiles(passes, false);
  return greatest ? range.greatest : range.least;
}

CLESPAN_DECL std::vector<std::uint64_t> histogram_of_volume(const volume_state& given,
                                                            std::int64_t num_bins,
                                                            const histogram_options& options) {
  const auto& [minimum, maximum] = options;
  const std::size_t size = checked_bins(num_bins);
  const bool has_ends = minimum && maximum;
  const volume_state volume = has_ends ? given : for_several_passes(given);
  volume_passes passes("histogram", volume, has_ends ? 1 : 2);
  const binning bins = histogram_bins(volume.type, size, minimum, maximum,
                                      [&] { return range_in_tiles(passes, true); });
  return sum_counts(passes, size, [&](const operation& op, const array_ref& core) {
    return bins.count(op, core);
  });
}

CLESPAN_DECL threshold_level otsu_in_tiles(std::string_view name, const volume_state& volume,
                                           const otsu_options& options) {
  if (options.mask.has_value())
    fail<argument_error>({name, ": a volume in tiles takes no mask; make the other pixels NaN"});
  std::size_t begun = 1;
  volume_passes passes(name, volume, 2);
  const auto count = [&](std::size_t size, pixel_counter counter) {
    passes.expect(++begun);
    return sum_counts(passes, size, counter);
  };
  const auto& devices = volume.options.devices;
  const stream line = (devices.empty() ? placement() : placement(devices.front())).stream();
  return otsu_level(line, {name, volume.type, range_in_tiles(passes, true), count},
                    static_cast<threshold_bins>(options.binning));
}

CLESPAN_DECL double otsu_value_of_volume(const volume_state& volume, const otsu_options& options) {
  return otsu_in_tiles("threshold_otsu_value", for_several_passes(volume), options).value;
}

CLESPAN_DECL volume_state otsu_mask_of_volume(const volume_state& given,
                                              const otsu_options& options) {
  const volume_state volume = for_several_passes(given);
  const scalar level = otsu_in_tiles("threshold_otsu", volume, options).pixel;
  stop_keeping(volume);
  const tile_step above = step_of([level](const array_ref& pixels, const tile_place&) {
    return stored(operation("threshold_otsu", pixels), term(pixels) > term(level));
  });
  volume_state mask = with_step(volume, pixel_type::uint8, {}, above);
  if (volume.kept && !volume.after_kept && !volume.has_grid()) {
    mask.kept = volume.kept;
    mask.after_kept = above;
  }
  return mask;
}

}  // namespace clespan::detail
