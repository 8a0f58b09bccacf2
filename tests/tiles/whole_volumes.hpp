#pragma once

// Compares the answers for a volume in tiles with those for one array.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

#include <clespan/core.hpp>
#include <clespan/ops/filter/gaussian.hpp>
#include <clespan/ops/reduce/range.hpp>
#include <clespan/tiles/whole.hpp>

#include "support/support.hpp"

namespace whole {

/// Seeded shapes, and limits on tiles that put seams anywhere.
class dice {
 public:
  explicit dice(unsigned seed) : engine_(seed) {}

  std::size_t from(std::size_t least, std::size_t most) {
    return least + (engine_() % (most - least + 1));
  }

  cle::shape<3> shape() { return {from(1, 13), from(1, 23), from(1, 41)}; }

  /// Up to four tiles along each axis.
  std::vector<std::size_t> tile_in(const cle::shape<3>& extents) {
    std::vector<std::size_t> tile;
    for (const std::size_t extent : extents) tile.push_back(from((extent + 3) / 4, extent));
    return tile;
  }

 private:
  std::mt19937 engine_;
};

/// A mask with about `percent` of its pixels set.
inline cle::host_array<std::uint8_t, 3> speckles(const cle::shape<3>& extents, unsigned seed,
                                                 std::size_t percent) {
  auto mask = support::random_pixels<std::uint8_t>(extents, seed, 0, 99);
  for (std::uint8_t& value : mask) value = value < percent ? 1 : 0;
  return mask;
}

/// Every number of a table: first those that must be exact, then those that come from sums.
template <std::size_t Rank>
std::vector<double> numbers(const std::vector<cle::label_statistics<Rank>>& table, bool summed) {
  std::vector<double> all;
  for (const auto& row : table) {
    if (summed) {
      all.insert(all.end(),
                 {row.sum_intensity, row.mean_intensity, row.standard_deviation_intensity});
      all.insert(all.end(), row.mass_center.begin(), row.mass_center.end());
      continue;
    }
    all.insert(all.end(), {static_cast<double>(row.label), static_cast<double>(row.area),
                           row.min_intensity, row.max_intensity, row.voxel_volume});
    for (std::size_t axis = 0; axis < Rank; ++axis) {
      all.insert(all.end(), {row.centroid[axis], static_cast<double>(row.bbox_min[axis]),
                             static_cast<double>(row.bbox_max[axis])});
    }
  }
  return all;
}

/// NaN equals NaN. What comes from sums may differ by `rounding` of its size.
template <std::size_t Rank>
void check_table(const std::vector<cle::label_statistics<Rank>>& got,
                 const std::vector<cle::label_statistics<Rank>>& expected, double rounding = 0) {
  REQUIRE(got.size() == expected.size());
  for (const bool summed : {false, true}) {
    const std::vector<double> a = numbers(got, summed);
    const std::vector<double> b = numbers(expected, summed);
    for (std::size_t i = 0; i < a.size(); ++i) {
      const double allowed = summed && std::isfinite(b[i]) ? rounding * std::abs(b[i]) : 0;
      if (a[i] == b[i] || std::abs(a[i] - b[i]) <= allowed ||
          (std::isnan(a[i]) && std::isnan(b[i]))) {
        continue;
      }
      FAIL("number " << i << (summed ? " of the sums" : "") << " is " << a[i] << ", not " << b[i]);
    }
  }
}

/// Blurs, thresholds, labels and measures `pixels` both ways.
inline void check_pipeline(const cle::host_array<std::uint16_t, 3>& pixels, double sigma,
                           cle::connectivity neighbours, const cle::tile_options& options,
                           const cle::process_group& group = {}) {
  const cle::tiled_volume volume(pixels, options, group);
  const auto blurred =
      volume.map([=](const auto& tile) { return cle::gaussian_blur(tile, sigma); });
  const auto labels = cle::connected_component_labeling(cle::threshold_otsu(blurred), neighbours);

  const auto array = cle::push(pixels);
  const auto smooth = cle::gaussian_blur(array, sigma);
  const auto expected = cle::connected_component_labeling(cle::threshold_otsu(smooth), neighbours);
  const auto table = cle::labels_statistics(expected, array);
  CHECK(cle::minimum_of_all_pixels(blurred) == cle::minimum_of_all_pixels(smooth));
  CHECK(cle::histogram(blurred, 19) == support::values_of(cle::pull(cle::histogram(smooth, 19))));
  CHECK(labels.count() == table.size());
  check_table(cle::labels_statistics(labels, volume), table);
  const auto painted = support::values_of(cle::pull(labels));
  if (group.rank() == 0) CHECK(painted == support::values_of(cle::pull(expected)));
}

}  // namespace whole
