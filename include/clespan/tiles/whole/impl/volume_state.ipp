#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/launch/operation.hpp>
#include <clespan/tiles/trace.hpp>
#include <clespan/tiles/whole/volume_state.hpp>

namespace clespan::detail {

CLESPAN_DECL box volume_state::slab() const {
  box part = box_over(source.extents);
  std::size_t axis = 0;
  while (axis + 1 < part.extents.size() && part.extents[axis] == 1) ++axis;
  const std::size_t each = part.extents[axis] / group.size();
  const std::size_t longer = part.extents[axis] % group.size();
  part.origin[axis] = (group.rank() * each) + (std::min)(group.rank(), longer);
  part.extents[axis] = each + (group.rank() < longer ? 1 : 0);
  return part;
}

CLESPAN_DECL array_ref volume_state::core(const operation& op, const array_ref& pixels,
                                          tile_place place) const {
  dims reached(source.extents.size());
  place.reached = &reached;
  const array_ref result = step ? (*step)(pixels, place) : pixels;
  return op.input("the step's result", has_grid() ? result : core_of(result, place));
}

inline constexpr std::string_view step_with_halo = "the input of a step with a halo";

[[noreturn]] CLESPAN_DECL void refuse_tiled_labels(std::string_view name, std::string_view role) {
  fail<argument_error>({name, ": ", role,
                        " cannot be labels that were found in tiles; pull() them into a sink "
                        "first, and make a tiled_volume of that"});
}

CLESPAN_DECL void volume_state::require_any_tiles(std::string_view name,
                                                  std::string_view role) const {
  if (has_grid()) refuse_tiled_labels(name, role);
}

/// Checks that the processes agree, and shares out the devices and their memory.
CLESPAN_DECL void settle_with_group(volume_state& volume) {
  const team& members = volume.members();
  const std::string own = text({volume.source.extents, " ", name_of(volume.type)});
  const std::vector<std::string> all = members.gather(own, true);
  for (std::size_t rank = 0; rank < all.size(); ++rank) {
    if (all[rank] == all[0]) continue;
    fail<shape_error>(
        {"tiled_volume: src is ", all[0], " on rank 0, but ", all[rank], " on rank ", rank});
  }
  tile_options& options = volume.options;
  members.together([&] {
    if (options.devices.empty()) options.devices = volume.group.own_devices();
  });
  const device first = options.devices.front();
  const std::uint64_t place = (std::uint64_t{members.machine} << 32U) | first.index();
  std::size_t sharers = 0;
  for (const std::uint64_t other : gather_values(members, std::vector<std::uint64_t>(1, place))) {
    sharers += other == place ? 1 : 0;
  }
  if (options.memory_budget == 0 && sharers > 1) {
    options.memory_budget = first.memory().budget_bytes / 4 * 3 / sharers;
  }
}

CLESPAN_DECL volume_state make_volume(const std::shared_ptr<void>& origin, const volume_ref& source,
                                      const tile_options& options, const process_group& group) {
  volume_state volume{origin, source, options, group, source.type};
  volume.unseen = options.halo;
  dense_bytes(source.extents, source.pixel_bytes());  // refuses a size that overflows
  if (group.size() > 1) settle_with_group(volume);
  return volume;
}

CLESPAN_DECL volume_state with_step(volume_state volume, pixel_type type, const halo& reach,
                                    const tile_step& next) {
  if (reach.rank() != 0 && reach.rank() != volume.source.extents.size()) {
    fail<shape_error>({"map: the halo is for ", reach.rank(), " axes, but the volume has shape ",
                       volume.source.extents});
  }
  for (std::size_t axis = 0; axis < volume.source.extents.size(); ++axis) {
    if (reach[axis] > 0) volume.require_any_tiles("map", step_with_halo);
  }
  volume.type = type;
  volume.is_bare_labels = false;
  volume.options.halo = volume.options.halo + reach;
  const trace_rules rules{"map", reach, reach.is_given() ? reach : volume.unseen};
  volume.step = step_of([first = volume.step, next, rules, on_cores = volume.has_grid()](
                            const array_ref& pixels, tile_place place) {
    const array_ref input =
        first ? operation("map", pixels).input("the step's result", (*first)(pixels, place))
              : pixels;
    if (on_cores) {
      place.outer = place.core;
      place.halo.assign(place.halo.size(), 0);
    }
    array_ref result;
    try {
      result = traced(rules, input, place, *place.reached, [&] { return (*next)(input, place); });
    } catch (const halo_too_narrow&) {
      if (on_cores) refuse_tiled_labels("map", step_with_halo);
      throw;
    }
    require_shape("map", "the step's result", result.extents, input.extents);
    return result;
  });
  return volume;
}

}  // namespace clespan::detail
