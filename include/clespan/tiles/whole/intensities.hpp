#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <mutex>
#include <string_view>
#include <vector>

#include <clespan/ops/threshold/otsu.hpp>
#include <clespan/tiles/whole/pull.hpp>

namespace clespan {
namespace detail {

/// The range without NaN, and if `finite` without infinities; `if_empty` if nothing is left.
template <class T>
pixel_range<T> range_in_tiles(volume_passes& passes, bool finite, T if_empty) {
  std::mutex mutex;
  std::vector<T> ends;
  passes.run([&](const operation& op, const array_ref& pixels, const tile_place& place) {
    const array_ref core = passes.volume().core(op, pixels, place);
    const pixel_range<T> range = range_of<T>(op, finite ? finite_values(core) : term(core));
    const std::lock_guard lock(mutex);
    if (!place.probe && !range.empty()) ends.insert(ends.end(), {range.least, range.greatest});
  });
  ends = gather_values(passes.volume().members(), ends);
  if (ends.empty()) return {if_empty, if_empty};
  const auto [least, greatest] = std::minmax_element(ends.begin(), ends.end());
  return {*least, *greatest};
}

template <class T>
pixel_range<T> range_of_volume(std::string_view name, const volume_state& volume) {
  if (dense_bytes(volume.source.extents, 1) == 0) {
    fail<shape_error>({name, ": src of shape ", volume.source.extents, " has no pixels"});
  }
  volume_passes passes(name, volume, 1);
  return range_in_tiles<T>(passes, false, std::numeric_limits<T>::quiet_NaN());
}

/// Adds up what `count` finds in each core.
std::vector<std::uint64_t> sum_counts(
    volume_passes& passes, std::size_t bins,
    function_ref<array_ref(const operation&, const array_ref&)> count);

template <class T>
std::vector<std::uint64_t> counts_in_tiles(volume_passes& passes, const binning<T>& centres) {
  return sum_counts(passes, centres.bins(), [&](const operation& op, const array_ref& core) {
    return count_bins(op, core, centres);
  });
}

template <class T>
threshold_level<T> otsu_in_tiles(std::string_view name, const volume_state& volume,
                                 const otsu_options& options) {
  volume_passes passes(name, volume, 2);
  return level_in_range<T>(
      name, range_in_tiles<T>(passes, true, 0),
      [&](const binning<T>& centres) { return counts_in_tiles(passes, centres); }, otsu_split,
      options.binning);
}

volume_state mask_above(const volume_state& volume, const scalar& level);

}  // namespace detail

/// The least pixel of a whole volume, by the rules for an array. It reads the source once.
template <class T, std::size_t Rank>
[[nodiscard]] T minimum_of_all_pixels(const tiled_volume<T, Rank>& src) {
  return detail::range_of_volume<T>("minimum_of_all_pixels", detail::state_of(src)).least;
}

/// The greatest pixel of a whole volume, by the rules for an array. It reads the source once.
template <class T, std::size_t Rank>
[[nodiscard]] T maximum_of_all_pixels(const tiled_volume<T, Rank>& src) {
  return detail::range_of_volume<T>("maximum_of_all_pixels", detail::state_of(src)).greatest;
}

/// The counts of a whole volume, in the bins that an array would have. It reads the source twice,
/// or once if the options give both ends.
template <class T, std::size_t Rank>
[[nodiscard]] std::vector<std::uint64_t> histogram(const tiled_volume<T, Rank>& src,
                                                   std::int64_t num_bins = 256,
                                                   const histogram_options& options = {}) {
  const std::size_t bins = detail::checked_bins(num_bins);
  detail::volume_passes passes("histogram", detail::state_of(src),
                               options.minimum_intensity && options.maximum_intensity ? 1 : 2);
  const auto finite_range = [&] { return detail::range_in_tiles<T>(passes, true, 0); };
  return detail::counts_in_tiles(passes, detail::choose_binning<T>(finite_range, bins, options));
}

/// Otsu's threshold of a whole volume, by the rules for an array. It reads the source twice.
template <class T, std::size_t Rank>
[[nodiscard]] double threshold_otsu_value(const tiled_volume<T, Rank>& src,
                                          const otsu_options& options = {}) {
  return detail::otsu_in_tiles<T>("threshold_otsu_value", detail::state_of(src), options).value;
}

/// Finds threshold_otsu_value() now, and returns the volume that is 1 above it and 0 elsewhere.
template <class T, std::size_t Rank>
[[nodiscard]] tiled_volume<std::uint8_t, Rank> threshold_otsu(const tiled_volume<T, Rank>& src,
                                                              const otsu_options& options = {}) {
  const detail::volume_state& volume = detail::state_of(src);
  return detail::access::make<tiled_volume<std::uint8_t, Rank>>(detail::mask_above(
      volume, detail::otsu_in_tiles<T>("threshold_otsu", volume, options).pixel));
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
