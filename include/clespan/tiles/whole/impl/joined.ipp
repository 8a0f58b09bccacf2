#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/launch/operation.hpp>
#include <clespan/tiles/trace.hpp>
#include <clespan/tiles/whole/joined.hpp>

namespace clespan::detail {

CLESPAN_DECL joined_volumes::joined_volumes(std::string_view name,
                                            const std::vector<named_volume>& given,
                                            std::size_t margin)
    : lead_(derived_from(given.front().volume, pixel_type::uint8, {})), margin_(margin) {
  const dims& extents = given.front().volume.source.extents;
  dims widest(extents.size());
  for (const auto& [role, volume] : given) {
    require_shape(name, role, volume.source.extents, extents);
    if (volume.group.size() > 1 && volume.group.size() != lead_.group.size()) {
      fail<argument_error>({name, ": ", role, " is shared by ", volume.group.size(),
                            " processes, but ", given.front().name, " by ", lead_.group.size()});
    }
    for (std::size_t axis = 0; axis < widest.size(); ++axis)
      widest[axis] = (std::max)(widest[axis], volume.options.halo[axis]);
    lead_.also_reads.insert(lead_.also_reads.end(), volume.also_reads.begin(),
                            volume.also_reads.end());
    if (volume.source.move && !lead_.source.move) {
      lead_.origin = volume.origin;
      lead_.source = volume.source;
      lead_.life = volume.life;
      lead_.cache = volume.cache;
    } else if (volume.source.move && volume.origin != lead_.origin) {
      lead_.also_reads.push_back(volume.source);
    }
    volumes_.push_back(volume);
  }
  lead_.type = lead_.source.type;
  lead_.options.halo = access::make<halo>(widest) + halo(margin);
}

CLESPAN_DECL array_ref joined_volumes::outer(std::size_t which, const operation& op,
                                             const array_ref& pixels,
                                             const tile_place& place) const {
  const volume_state& volume = volumes_[which];
  const bool shares_source = volume.origin == lead_.origin;
  return volume.outer(op, shares_source ? pixels : volume.load(op, place), place);
}

CLESPAN_DECL box joined_volumes::around(const tile_place& place) const {
  return grown(place.core, dims(place.volume.size(), margin_), place.volume);
}

CLESPAN_DECL array_ref joined_volumes::read(std::size_t which, const operation& op,
                                            const array_ref& pixels, tile_place place) const {
  const box wanted = around(place);
  if (volumes_[which].fetch && !volumes_[which].step) place.outer = wanted;
  dims reached(place.volume.size(), margin_);
  place.reached = &reached;
  return op.input("the step's result",
                  part_of(outer(which, op, pixels, place), place.outer, wanted));
}

CLESPAN_DECL volume_state with_joint_step(const joined_volumes& inputs, pixel_type type,
                                          const halo& reach, joint_step next) {
  volume_state volume = inputs.lead();
  const trace_rules rules = add_step(volume, type, reach);
  volume.step = step_of(
      [inputs, rules, next = std::move(next)](const array_ref& pixels, const tile_place& place) {
        const operation op("map", pixels);
        std::vector<array_ref> tiles;
        const dims before = *place.reached;
        dims furthest = before;
        for (std::size_t which = 0; which < inputs.size(); ++which) {
          *place.reached = before;
          tiles.push_back(op.input("the step's result", inputs.outer(which, op, pixels, place)));
          raise_to(furthest, *place.reached);
        }
        *place.reached = furthest;
        return run_step(rules, tiles.front(), place, [&] {
          for (const array_ref& tile : tiles) reach_observer::current()->created(tile);
          return next(tiles, place);
        });
      });
  return volume;
}

}  // namespace clespan::detail
