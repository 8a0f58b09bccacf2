#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string_view>

#include <clespan/tiles/whole/stored.hpp>

namespace clespan::detail {

CLESPAN_DECL shared_scratch make_scratch(std::string_view name, const volume_state& like,
                                         pixel_type type, std::size_t copies) {
  require_spatial_extents(name, like.source.extents);
  return std::make_shared<scratch_volume>(name, type, like.source.extents, like.options,
                                          access::state(like.group), copies);
}

CLESPAN_DECL void keep_core(const operation& op, scratch_volume& scratch, const tile_place& place,
                            const array_ref& core) {
  if (place.probe) {
    room_for_keeping(op, core);
  } else {
    scratch.write(op, place.core, core);
  }
}

CLESPAN_DECL volume_state volume_in(const shared_scratch& scratch, const volume_state& like) {
  scratch->publish();
  return derived_from(like, scratch->type(),
                      [scratch](const operation& op, const tile_place& place) {
                        return scratch->read(op, place.outer);
                      });
}

CLESPAN_DECL volume_state store_cores(
    std::string_view name, const volume_state& volume, pixel_type type, std::size_t spanned_axis,
    function_ref<array_ref(const operation&, const array_ref&)> make) {
  const shared_scratch scratch = make_scratch(name, volume, type);
  volume_passes(name, volume, 1, spanned_axis)
      .run([&](const operation& op, const array_ref& pixels, const tile_place& place) {
        keep_core(op, *scratch, place, make(op, volume.core(op, pixels, place)));
      });
  return volume_in(scratch, volume);
}

CLESPAN_DECL volume_state stored_volume(std::string_view name, const volume_state& volume) {
  return store_cores(name, volume, volume.type, SIZE_MAX,
                     [](const operation&, const array_ref& core) { return core; });
}

CLESPAN_DECL volume_state fit_for_lines(std::string_view name, const volume_state& volume,
                                        std::size_t axis) {
  constexpr std::size_t bytes_across = std::size_t{256} << 10U;  // for some 100 by 100 lines
  const std::size_t budget = volume.options.memory_budget;
  const bool is_tight =
      volume.step && budget > 0 && budget / bytes_across < volume.source.extents[axis];
  const dims on_each = gather_values(volume.members(), dims{is_tight ? 1U : 0U});
  return std::count(on_each.begin(), on_each.end(), 1) > 0 ? stored_volume(name, volume) : volume;
}

}  // namespace clespan::detail
