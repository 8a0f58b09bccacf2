#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/launch/operation.hpp>
#include <clespan/tiles/region_transfer.hpp>
#include <clespan/tiles/trace.hpp>
#include <clespan/tiles/whole/kept_cores.hpp>
#include <clespan/tiles/whole/volume_state.hpp>

namespace clespan::detail {

CLESPAN_DECL box volume_state::slab(std::size_t spanned_axis) const {
  box part = box_over(source.extents);
  std::size_t axis = 0;
  while (axis < part.extents.size() && (part.extents[axis] == 1 || axis == spanned_axis)) ++axis;
  if (axis == part.extents.size()) {
    if (group.rank() > 0) part.extents[0] = 0;
    return part;
  }
  const std::size_t each = part.extents[axis] / group.size();
  const std::size_t longer = part.extents[axis] % group.size();
  part.origin[axis] = (group.rank() * each) + (std::min)(group.rank(), longer);
  part.extents[axis] = each + (group.rank() < longer ? 1 : 0);
  return part;
}

CLESPAN_DECL array_ref volume_state::load(const operation& op, const tile_place& place) const {
  return load_box(op.line(), source, place.outer, *place.source_turn, cache.get(), op.name());
}

CLESPAN_DECL array_ref volume_state::outer(const operation& op, const array_ref& pixels,
                                           const tile_place& place) const {
  const array_ref input = fetch ? (*fetch)(op, place) : pixels;
  return step ? (*step)(input, place) : input;
}

CLESPAN_DECL array_ref volume_state::core(const operation& op, const array_ref& pixels,
                                          tile_place place) const {
  // Probes take the long way, since the tiles must have room for that.
  const bool may_be_kept = kept && !place.probe;
  if (const auto found = may_be_kept ? kept->find(op, place.core) : std::nullopt) {
    return after_kept ? (*after_kept)(*found, place) : *found;
  }
  dims reached(source.extents.size());
  place.reached = &reached;
  array_ref own = op.input("the step's result", core_of(outer(op, pixels, place), place));
  if (may_be_kept) kept->offer(op, place.core, own);
  return own;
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

CLESPAN_DECL void add_cache(volume_state& volume) {
  if (volume.cache || volume.options.cache_budget == 0) return;
  const std::size_t pixels = volume.life == source_life::in_memory ? 0 : volume.slab().size();
  volume.cache = std::make_shared<host_cache>(volume.options.cache_budget,
                                              pixels * volume.source.pixel_bytes());
}

CLESPAN_DECL volume_state make_volume(const std::shared_ptr<void>& origin, const volume_ref& source,
                                      source_life life, const tile_options& options,
                                      const process_group& group) {
  volume_state volume{origin, source, options, group, source.type};
  volume.unseen = options.halo;
  dense_bytes(source.extents, source.pixel_bytes());  // refuses a size that overflows
  if (group.size() > 1) settle_with_group(volume);
  volume.life = life;
  if (life == source_life::unchanging) add_cache(volume);
  return volume;
}

CLESPAN_DECL void require_spatial_extents(std::string_view name, const dims& extents) {
  if (*std::max_element(extents.begin(), extents.end()) > INT32_MAX)
    fail<shape_error>({name, ": shape ", extents, " has an extent above ", INT32_MAX});
}

CLESPAN_DECL volume_state derived_from(const volume_state& like, pixel_type type, tile_fetch fetch,
                                       const dims& extents) {
  volume_state volume{nullptr, {}, like.options, like.group, type};
  volume.source.type = type;
  volume.source.extents = extents.empty() ? like.source.extents : extents;
  if (fetch) volume.fetch = std::make_shared<const tile_fetch>(std::move(fetch));
  const bool keeps_axes = volume.source.extents.size() == like.source.extents.size();
  if (keeps_axes || like.unseen.rank() == 0) volume.unseen = like.unseen;
  if (!keeps_axes) volume.options.largest_tile.clear();
  volume.options.halo = {};
  return volume;
}

CLESPAN_DECL volume_state on_like_devices(volume_state volume) {
  if (volume.options.devices.empty()) return volume;
  const device first = volume.options.devices.front();
  std::erase_if(volume.options.devices,
                [&](const device& each) { return !are_alike(each, first); });
  return volume;
}

/// A GPU repeats a filter in far less time than its result takes over the bus and back. Devices of
/// different kinds may round differently, and must not be given each other's results.
CLESPAN_DECL bool gains_from_kept_cores(const std::vector<device>& devices) {
  const device first = devices.empty() ? default_device() : devices.front();
  return access::state(first)->tuning.for_cpu &&
         std::all_of(devices.begin(), devices.end(),
                     [&](const device& each) { return are_alike(each, first); });
}

CLESPAN_DECL volume_state for_several_passes(volume_state volume) {
  add_cache(volume);
  if (!volume.cache || !volume.step || volume.kept) return volume;
  if (gains_from_kept_cores(volume.options.devices)) {
    volume.kept = std::make_shared<kept_cores>(volume.cache, volume.type, volume.source.extents);
  }
  return volume;
}

CLESPAN_DECL void stop_keeping(const volume_state& volume) {
  if (volume.kept) volume.kept->close();
}

CLESPAN_DECL trace_rules add_step(volume_state& volume, pixel_type type, const halo& reach) {
  if (reach.rank() != 0 && reach.rank() != volume.source.extents.size()) {
    fail<shape_error>({"map: the halo is for ", reach.rank(), " axes, but the volume has shape ",
                       volume.source.extents});
  }
  volume.type = type;
  volume.kept = nullptr;
  volume.after_kept = nullptr;
  volume.options.halo = volume.options.halo + reach;
  return {"map", reach, reach.is_given() ? reach : volume.unseen};
}

CLESPAN_DECL array_ref run_step(const trace_rules& rules, const array_ref& input,
                                const tile_place& place, function_ref<array_ref()> step) {
  array_ref result = traced(rules, input, place, *place.reached, step);
  require_shape("map", "the step's result", result.extents, input.extents);
  return result;
}

CLESPAN_DECL volume_state with_step(volume_state volume, pixel_type type, const halo& reach,
                                    const tile_step& next) {
  const trace_rules rules = add_step(volume, type, reach);
  volume.step =
      step_of([first = volume.step, next, rules](const array_ref& pixels, const tile_place& place) {
        const array_ref input =
            first ? operation("map", pixels).input("the step's result", (*first)(pixels, place))
                  : pixels;
        return run_step(rules, input, place, [&] { return (*next)(input, place); });
      });
  return volume;
}

}  // namespace clespan::detail
