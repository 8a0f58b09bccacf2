#pragma once

#include <mutex>

#include <clespan/tiles/trace.hpp>
#include <clespan/tiles/whole/box_reader.hpp>

namespace clespan::detail {

CLESPAN_DECL array_ref box_reader::read(const operation& op, const box& part,
                                        const tile_place& within) {
  tile_place place = within;
  place.volume = volume_.source.extents;
  place.core = part;
  for (dims needed(place.volume.size());;) {
    {
      const std::lock_guard lock(mutex_);
      raise_to(halo_, needed);
      place.halo = halo_;
    }
    place.outer = grown(part, place.halo, place.volume);
    try {
      dims reached(place.volume.size());
      place.reached = &reached;
      return op.input("the step's result",
                      core_of(volume_.outer(op, volume_.load(op, place), place), place));
    } catch (const halo_too_narrow& narrow) {
      needed = narrow.needed;
    }
  }
}

}  // namespace clespan::detail
