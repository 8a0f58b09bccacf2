#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include <clespan/tiles/scratch/scratch_volume.hpp>
#include <clespan/tiles/whole/joined.hpp>
#include <clespan/tiles/whole/passes.hpp>

namespace clespan::detail {

using shared_scratch = std::shared_ptr<scratch_volume>;

/// An empty one with the shape, the options and the group of `like`. All its processes call this.
shared_scratch make_scratch(std::string_view name, const volume_state& like, pixel_type type,
                            std::size_t copies = 1);

/// Takes the memory that writing a core may need, and gives it back.
inline void room_for_keeping(const operation& op, const array_ref& core) {
  static_cast<void>(op.temporary(pixel_type::uint8, {most_packing_bytes(core)}));
}

/// Writes the core of a tile. For a probe it only takes the memory.
void keep_core(const operation& op, scratch_volume& scratch, const tile_place& place,
               const array_ref& core);

/// Publishes what was written, and returns the volume that reads it.
volume_state volume_in(const shared_scratch& scratch, const volume_state& like);

/// Stores what `make` gives for each core of `volume`, which it gets as a plain buffer. All
/// cores span `spanned_axis`, if there is one.
volume_state store_cores(std::string_view name, const volume_state& volume, pixel_type type,
                         std::size_t spanned_axis,
                         function_ref<array_ref(const operation&, const array_ref&)> make);

/// `volume`, or if the budget leaves whole lines along an axis no room for a halo, its stored
/// pixels.
volume_state fit_for_lines(std::string_view name, const volume_state& volume, std::size_t axis);

/// Computes a volume into the scratch store.
volume_state stored_volume(std::string_view name, const volume_state& volume);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/whole/impl/stored.ipp>
#endif
