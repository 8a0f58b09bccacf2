#pragma once

#include <string_view>
#include <vector>

#include <clespan/engines/otsu.hpp>
#include <clespan/ops/threshold/impl/levels.hpp>
#include <clespan/tiles/whole/thresholds.hpp>
#include <clespan/tiles/whole/volume_parts.hpp>

namespace clespan::detail {

CLESPAN_DECL volume_classes
classes_at_levels(std::string_view name, const volume_state& given, bool has_mask,
                  function_ref<std::vector<threshold_level>(const image_parts&)> find) {
  if (has_mask)
    fail<argument_error>({name, ": a volume in tiles takes no mask; make the other pixels NaN"});
  volume_parts parts(name, given, 2);
  const std::vector<threshold_level> levels = find(parts.image());
  const tile_step classify = step_of([name, levels](const array_ref& pixels, const tile_place&) {
    return stored(operation(name, pixels), classes_by(levels, pixels));
  });
  const volume_state& volume = parts.volume();
  volume_classes found{{}, with_step(volume, pixel_type::uint8, {}, classify)};
  for (const threshold_level& level : levels) found.values.push_back(level.value);
  if (volume.kept && !volume.after_kept) {
    found.classes.kept = volume.kept;
    found.classes.after_kept = classify;
  }
  return found;
}

CLESPAN_DECL volume_classes threshold_volume(std::string_view name, const volume_state& volume,
                                             threshold_method method, bool has_mask,
                                             otsu_binning binning) {
  return classes_at_levels(name, volume, has_mask, [&](const image_parts& image) {
    if (method == threshold_method::yen) return std::vector{yen_level(image, binning)};
    if (method != threshold_method::otsu) return std::vector{level_by(image, method)};
    return std::vector{
        otsu_level(volume.first_stream(), counted(image), static_cast<threshold_bins>(binning))};
  });
}

CLESPAN_DECL volume_classes threshold_volume_at_mean(const volume_state& volume, bool has_mask) {
  return classes_at_levels("threshold_mean", volume, has_mask,
                           [](const image_parts& image) { return std::vector{mean_level(image)}; });
}

CLESPAN_DECL volume_classes classes_of_volume(const volume_state& volume, int classes,
                                              bool has_mask) {
  return classes_at_levels("threshold_multiotsu", volume, has_mask, [&](const image_parts& image) {
    return multiotsu_levels(image, classes);
  });
}

}  // namespace clespan::detail
