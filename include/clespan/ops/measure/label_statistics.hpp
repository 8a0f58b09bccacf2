#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace clespan {

/// The measurements of one label. Coordinates are pixel indices, in the order of the shape.
template <std::size_t Rank>
struct label_statistics {
  std::uint64_t label = 0;
  std::uint64_t area = 0;  ///< The number of pixels.
  double min_intensity = 0;
  double max_intensity = 0;
  double sum_intensity = 0;
  double mean_intensity = 0;
  double standard_deviation_intensity = 0;  ///< Of the population: the variance divides by `area`.
  std::array<double, Rank> centroid{};
  std::array<double, Rank> mass_center{};  ///< Weighted by intensity; NaN if that sums to 0.
  std::array<std::uint64_t, Rank> bbox_min{};
  std::array<std::uint64_t, Rank> bbox_max{};  ///< Included in the box.

  friend bool operator==(const label_statistics&, const label_statistics&) = default;
};

}  // namespace clespan
