#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <clespan/ops/reduce/histogram.hpp>
#include <clespan/ops/threshold/otsu.hpp>
#include <clespan/tiles/whole/pull.hpp>

namespace clespan {

namespace detail {
scalar extreme_of_volume(std::string_view name, const volume_state& volume, bool greatest);
std::vector<std::uint64_t> histogram_of_volume(const volume_state& given, std::int64_t num_bins,
                                               const histogram_options& options);
double otsu_value_of_volume(const volume_state& volume, const otsu_options& options);
volume_state otsu_mask_of_volume(const volume_state& given, const otsu_options& options);
}  // namespace detail

/// The least pixel of a whole volume, by the rules for an array. It reads the source once.
template <class T, std::size_t Rank>
[[nodiscard]] T minimum_of_all_pixels(const tiled_volume<T, Rank>& src) {
  return detail::extreme_of_volume("minimum_of_all_pixels", detail::state_of(src), false)
      .template as<T>();
}

/// The greatest pixel of a whole volume, by the rules for an array. It reads the source once.
template <class T, std::size_t Rank>
[[nodiscard]] T maximum_of_all_pixels(const tiled_volume<T, Rank>& src) {
  return detail::extreme_of_volume("maximum_of_all_pixels", detail::state_of(src), true)
      .template as<T>();
}

/// The counts of a whole volume, in the bins that an array would have. It takes two passes,
/// or one if the options give both ends.
template <class T, std::size_t Rank>
[[nodiscard]] std::vector<std::uint64_t> histogram(const tiled_volume<T, Rank>& src,
                                                   whole<std::int64_t> num_bins = 256,
                                                   const histogram_options& options = {}) {
  return detail::histogram_of_volume(detail::state_of(src), num_bins.value("histogram"), options);
}

/// Otsu's threshold of a whole volume, by the rules for an array. It takes two passes or more.
template <class T, std::size_t Rank>
[[nodiscard]] double threshold_otsu_value(const tiled_volume<T, Rank>& src,
                                          const otsu_options& options = {}) {
  return detail::otsu_value_of_volume(detail::state_of(src), options);
}

/// Finds threshold_otsu_value() now, and returns the volume that is 1 above it and 0 elsewhere.
template <class T, std::size_t Rank>
[[nodiscard]] tiled_volume<std::uint8_t, Rank> threshold_otsu(const tiled_volume<T, Rank>& src,
                                                              const otsu_options& options = {}) {
  return detail::access::make<tiled_volume<std::uint8_t, Rank>>(
      detail::otsu_mask_of_volume(detail::state_of(src), options));
}

/// As above, into a sink of any pixel type, which is filled as by pull().
template <class T, std::size_t Rank, tile_sink Sink>
void threshold_otsu(const tiled_volume<T, Rank>& src, Sink&& dst,
                    const otsu_options& options = {}) {
  const detail::volume_ref sink = detail::sink_of_rank<Rank>(dst);
  detail::require_whole_sink("threshold_otsu", detail::state_of(src), sink);
  detail::pull_volume("threshold_otsu", detail::state_of(clespan::threshold_otsu(src, options)),
                      sink);
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/whole/impl/intensities.ipp>
#endif
