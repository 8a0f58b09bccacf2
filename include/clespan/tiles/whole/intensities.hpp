#pragma once

// Numbers about all pixels of a volume. Each follows the rules for an array; sums of reals, and
// what follows from them, agree with an array's to rounding.

#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include <clespan/ops/reduce/histogram.hpp>
#include <clespan/ops/reduce/sums.hpp>
#include <clespan/tiles/whole/tiled_volume.hpp>

namespace clespan {

namespace detail {
scalar extreme_of_volume(std::string_view name, const volume_state& volume, bool greatest);
std::vector<std::uint64_t> histogram_of_volume(const volume_state& volume, std::int64_t num_bins,
                                               const histogram_options& options);
double percentile_of_volume(const volume_state& volume, double percent);
scalar sum_of_volume(const volume_state& volume);
double mean_of_volume(const volume_state& volume);
double variance_of_volume(std::string_view name, const volume_state& volume, std::size_t ddof);
void mass_center_of_volume(const volume_state& volume, std::span<double> centre);
}  // namespace detail

/// The least pixel of a whole volume, in one pass.
template <class T, std::size_t Rank>
[[nodiscard]] T minimum_of_all_pixels(const tiled_volume<T, Rank>& src) {
  return detail::extreme_of_volume("minimum_of_all_pixels", detail::state_of(src), false)
      .template as<T>();
}

/// The greatest pixel of a whole volume, in one pass.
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

/// The exact percentile of a whole volume, in one or two passes for each byte of a pixel.
template <class T, std::size_t Rank>
[[nodiscard]] double percentile(const tiled_volume<T, Rank>& src, double percent = 50) {
  return detail::percentile_of_volume(detail::state_of(src), percent);
}

/// The sum of a whole volume, in one pass.
template <class T, std::size_t Rank>
[[nodiscard]] auto sum_of_all_pixels(const tiled_volume<T, Rank>& src) {
  using sum = std::conditional_t<std::integral<T>, detail::whole_sum_of<T>, double>;
  return detail::sum_of_volume(detail::state_of(src)).template as<sum>();
}

/// The mean of a whole volume, in one pass.
template <class T, std::size_t Rank>
[[nodiscard]] double mean_of_all_pixels(const tiled_volume<T, Rank>& src) {
  return detail::mean_of_volume(detail::state_of(src));
}

/// The variance of a whole volume, in one pass.
template <class T, std::size_t Rank>
[[nodiscard]] double variance_of_all_pixels(const tiled_volume<T, Rank>& src,
                                            const deviation_options& options = {}) {
  return detail::variance_of_volume("variance_of_all_pixels", detail::state_of(src), options.ddof);
}

/// The square root of that.
template <class T, std::size_t Rank>
[[nodiscard]] double standard_deviation_of_all_pixels(const tiled_volume<T, Rank>& src,
                                                      const deviation_options& options = {}) {
  return std::sqrt(detail::variance_of_volume("standard_deviation_of_all_pixels",
                                              detail::state_of(src), options.ddof));
}

/// The centre of mass of a whole volume, in one pass.
template <class T, std::size_t Rank>
[[nodiscard]] std::array<double, Rank> center_of_mass(const tiled_volume<T, Rank>& src) {
  std::array<double, Rank> centre{};
  detail::mass_center_of_volume(detail::state_of(src), centre);
  return centre;
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/whole/impl/intensities.ipp>
#endif
