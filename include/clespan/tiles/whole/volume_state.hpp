#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <clespan/tiles/grid.hpp>
#include <clespan/tiles/options.hpp>
#include <clespan/tiles/regions.hpp>
#include <clespan/tiles/whole/process_group.hpp>

namespace clespan::detail {

class host_cache;
class kept_cores;
class operation;
struct trace_rules;

/// How long it is right, and of use, to keep the pixels of a source.
enum class source_life : std::uint8_t { in_memory, one_operation, unchanging };

template <class Source>
constexpr source_life life_of() {
  if constexpr (requires { requires std::remove_cvref_t<Source>::unchanging; }) {
    return source_life::unchanging;
  }
  return region_source<Source> ? source_life::one_operation : source_life::in_memory;
}

/// Computes a tile's pixels from those of the source, which it leaves as they are.
using step_function = std::function<array_ref(const array_ref& pixels, const tile_place& place)>;
using tile_step = std::shared_ptr<const step_function>;

inline tile_step step_of(step_function step) {
  return std::make_shared<const step_function>(std::move(step));
}

/// Makes all of a tile's pixels, its halo too, as a plain buffer on the operation's device.
using tile_fetch = std::function<array_ref(const operation&, const tile_place&)>;

/// Whether two devices round alike.
inline bool are_alike(const device& a, const device& b) {
  return a.info().name == b.info().name && a.info().platform == b.info().platform;
}

/// A tiled_volume without its static types.
struct volume_state {
  std::shared_ptr<void> origin;  // owns a temporary source, and tells sources apart
  volume_ref source;
  tile_options options;  // with the halos given for all the steps, which is where planning starts
  process_group group;
  pixel_type type = pixel_type::float32;
  tile_step step{};
  halo unseen{};  // of the volume's own options: for a step that needs a halo and was given none
  std::shared_ptr<const tile_fetch> fetch{};  // in place of a source on the host
  std::vector<volume_ref> also_reads{};       // on the host, so that no sink may overlap them
  source_life life = source_life::in_memory;
  /// An unchanging source has it from the start. Otherwise it is made by an operation of several
  /// passes, and lives on in the mask that this returns.
  std::shared_ptr<host_cache> cache{};
  /// Cores for which the source is not needed.
  std::shared_ptr<kept_cores> kept{};
  tile_step after_kept{};  // if those are from before the last step, which works pixel by pixel

  [[nodiscard]] const team& members() const { return *access::state(group); }

  /// For what is left to do on one device.
  [[nodiscard]] stream first_stream() const {
    return (options.devices.empty() ? placement() : placement(options.devices.front())).stream();
  }

  /// This process's slab, which is whole along `spanned_axis`. It is empty if there are more
  /// processes than slices.
  [[nodiscard]] box slab(std::size_t spanned_axis = SIZE_MAX) const;

  /// The source's pixels of a tile of another volume.
  [[nodiscard]] array_ref load(const operation& op, const tile_place& place) const;

  /// All of a tile after the steps, given the source's pixels. It adds to `place.reached`.
  [[nodiscard]] array_ref outer(const operation& op, const array_ref& pixels,
                                const tile_place& place) const;

  /// The core of a tile after the steps, as a plain buffer. Throws halo_too_narrow.
  [[nodiscard]] array_ref core(const operation& op, const array_ref& pixels,
                               tile_place place) const;
};

volume_state make_volume(const std::shared_ptr<void>& origin, const volume_ref& source,
                         source_life life, const tile_options& options, const process_group& group);

/// Throws shape_error if an extent is too long for the kernels' coordinates.
void require_spatial_extents(std::string_view name, const dims& extents);

/// A volume that `fetch` makes, with the options and the group of `like`, and by default its shape.
volume_state derived_from(const volume_state& like, pixel_type type, tile_fetch fetch,
                          const dims& extents = {});

/// `volume` on the devices that round as its first does, for work that computes a tile repeatedly.
volume_state on_like_devices(volume_state volume);

/// `volume` with a cache for its source, and for its steps if that pays.
volume_state for_several_passes(volume_state volume);

/// Ends the keeping that for_several_passes() began.
void stop_keeping(const volume_state& volume);

/// Readies `volume` for one more step, and returns how run_step() follows that.
trace_rules add_step(volume_state& volume, pixel_type type, const halo& reach);

array_ref run_step(const trace_rules& rules, const array_ref& input, const tile_place& place,
                   function_ref<array_ref()> step);

/// `volume` with one more step, which gives pixels of `type` in the shape that it is given. The
/// step is followed as by traced().
volume_state with_step(volume_state volume, pixel_type type, const halo& reach,
                       const tile_step& next);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/whole/impl/volume_state.ipp>
#endif
