#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include <clespan/ops/recipes/nuclei.hpp>
#include <clespan/tiles/whole/components.hpp>
#include <clespan/tiles/whole/distance.hpp>
#include <clespan/tiles/whole/flood.hpp>
#include <clespan/tiles/whole/intensities.hpp>
#include <clespan/tiles/whole/removal.hpp>
#include <clespan/tiles/whole/statistics.hpp>
#include <clespan/tiles/whole/steps.hpp>
#include <clespan/tiles/whole/thresholds.hpp>

namespace clespan {

namespace detail {

/// The minimum or maximum in a box, stored axis by axis, so that no radius needs a halo.
volume_state box_extreme_in(const volume_state& volume, std::span<const double> radii,
                            bool greatest);

/// How the steps of a recipe run in tiles.
template <std::size_t Rank>
struct in_tiles {
  static constexpr std::size_t rank = Rank;
  template <class T>
  using image = tiled_volume<T, Rank>;

  template <class Step, class... Images>
  static auto each(Step step, const Images&... images) {
    return map_together(step, images...);
  }

  template <class T>
  static image<T> kept(const image<T>& volume) {
    return keep_in_scratch(volume);
  }

  static image<float> box_extreme(const image<float>& volume, const std::array<double, Rank>& radii,
                                  bool greatest) {
    return volume_of<float, Rank>(box_extreme_in(state_of(volume), radii, greatest));
  }
};

}  // namespace detail

/// The most bytes for each pixel that the two functions below hold in the scratch folder at a time,
/// if nothing can be compressed.
inline constexpr double nuclei_scratch_per_pixel = 40;

/// The diameter of a whole volume's nuclei. It takes over a hundred passes.
template <class T, std::size_t Rank>
[[nodiscard]] double estimate_nucleus_diameter(const tiled_volume<T, Rank>& src,
                                               const nuclei_options& options = {}) {
  detail::require_spatial<tiled_volume<T, Rank>>();
  return detail::nucleus_finder<detail::in_tiles<Rank>>("estimate_nucleus_diameter", src, options)
      .estimated_diameter();
}

/// The nuclei of a whole volume, as in an array. The budget must hold a tile that is more than two
/// diameters wide.
template <class T, std::size_t Rank>
[[nodiscard]] tiled_volume<std::uint32_t, Rank> segment_nuclei(const tiled_volume<T, Rank>& src,
                                                               const nuclei_options& options = {}) {
  detail::require_spatial<tiled_volume<T, Rank>>();
  if (src.size() == 0) return connected_component_labeling(src);
  return detail::nucleus_finder<detail::in_tiles<Rank>>("segment_nuclei", src, options).labels();
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/whole/impl/nuclei.ipp>
#endif
