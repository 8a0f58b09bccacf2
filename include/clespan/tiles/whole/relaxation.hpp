#pragma once

#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

#include <clespan/ops/flood/impl/stages.hpp>
#include <clespan/tiles/whole/joined.hpp>

namespace clespan::detail {

/// A box of a flood's inputs, which are computed when they are asked for.
struct flood_box {
  const operation& op;
  box place;
  function_ref<array_ref(std::size_t)> input;
};

/// relax() for a whole volume, whose values are stored.
///
/// Each tile is relaxed with a margin, from what is known of that so far. If it finds a value next
/// to its core lower than the tile that owns it did, the owner is done again. So most tiles are
/// done once, and only those that a flood winds through more often.
///
/// `begin` gives the values, of `type`, and the rules of a box. At the box's faces a rule may let a
/// value fall less far than it should, but never further. If `marks` makes a uint8 result of
/// a box's values, that is stored, and of the values only those on the faces of the tiles.
volume_state relax_in_tiles(
    std::string_view name, std::vector<named_volume> inputs, pixel_type type, relaxation kind,
    connectivity neighbors, function_ref<flood_stage(const flood_box&)> begin,
    const std::function<term(const flood_box&, const array_ref&)>& marks = {});

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/whole/impl/relaxation.ipp>
#endif
