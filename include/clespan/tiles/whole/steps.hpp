#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

#include <clespan/tiles/whole/joined.hpp>
#include <clespan/tiles/whole/tiled_volume.hpp>

namespace clespan {

namespace detail {
volume_state store_volume(const volume_state& volume);
}  // namespace detail

/// As tiled_volume::map(), for a step that takes the same tile of each of several volumes, as
/// `const device_array&`. The result has the first one's options. Throws shape_error if the shapes
/// differ.
template <class Step, std::size_t Rank, class First, class... Others>
[[nodiscard]] auto map_together(Step step, const tiled_volume<First, Rank>& first,
                                const tiled_volume<Others, Rank>&... others) {
  using namespace detail;
  using result =
      std::remove_cvref_t<std::invoke_result_t<const Step&, const device_array<First, Rank>&,
                                               const device_array<Others, Rank>&...>>;
  static_assert(readable<result> && result::rank() == Rank,
                "clespan: the step must return an array, view or expression of its tiles' rank");
  const auto on_tiles = [kept = std::make_shared<const Step>(std::move(step))](
                            std::span<const array_ref> tiles, const tile_place&) {
    return [&]<std::size_t... K>(std::index_sequence<K...>) {
      return array_ref(
          ref_of((*kept)(static_cast<const device_array<First, Rank>&>(
                             access::make<device_array<First, Rank>>(tiles[0])),
                         static_cast<const device_array<Others, Rank>&>(
                             access::make<device_array<Others, Rank>>(tiles[K + 1]))...)));
    }(std::index_sequence_for<Others...>());
  };
  const joined_volumes inputs(
      "map_together", {{"the first volume", state_of(first)}, {"a volume", state_of(others)}...});
  return volume_of<pixel_of<result>, Rank>(
      with_joint_step(inputs, pixel_type_of<pixel_of<result>>, {}, on_tiles));
}

/// Computes a volume now, into the scratch folder, and returns the volume that reads it from there.
/// Later passes then neither repeat its steps nor need their halo, or its source.
template <class T, std::size_t Rank>
[[nodiscard]] tiled_volume<T, Rank> keep_in_scratch(const tiled_volume<T, Rank>& src) {
  return detail::volume_of<T, Rank>(detail::store_volume(detail::spatial_state_of(src)));
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/whole/impl/steps.ipp>
#endif
