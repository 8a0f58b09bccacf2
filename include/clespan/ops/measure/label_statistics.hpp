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
  /// The product of the spacings that the table was made with, without those of axes of extent 1.
  double voxel_volume = 1;

  /// The physical size, in the spacing's unit: an area if the image is one plane.
  [[nodiscard]] double volume() const { return static_cast<double>(area) * voxel_volume; }

  /// The extents of the box, in pixels: (depth, height, width).
  [[nodiscard]] std::array<std::uint64_t, Rank> bbox_extents() const {
    std::array<std::uint64_t, Rank> extents{};
    for (std::size_t axis = 0; axis < Rank; ++axis) {
      extents[axis] = bbox_max[axis] - bbox_min[axis] + 1;
    }
    return extents;
  }

  friend bool operator==(const label_statistics&, const label_statistics&) = default;
};

/// The measurements of one label in one of several frames.
template <std::size_t Rank>
struct frame_statistics : label_statistics<Rank> {
  std::uint64_t frame = 0;

  friend bool operator==(const frame_statistics&, const frame_statistics&) = default;
};

/// The measurements of one label, with those that take a second pass over the pixels. Distances
/// and lengths are between pixel centres, in the spacing's unit.
template <std::size_t Rank>
struct extended_label_statistics : label_statistics<Rank> {
  /// Rows of numbers, each in the order of the shape.
  using matrix = std::array<std::array<double, Rank>, Rank>;

  std::array<double, Rank> sum_position{};                  ///< Of the pixel indices.
  std::array<double, Rank> sum_intensity_times_position{};  ///< Likewise, weighted by intensity.
  double sum_distance_to_centroid = 0;
  double mean_distance_to_centroid = 0;
  double max_distance_to_centroid = 0;
  double sum_distance_to_mass_center = 0;  ///< NaN where `mass_center` is, as are the next two.
  double mean_distance_to_mass_center = 0;
  double max_distance_to_mass_center = 0;
  matrix covariance{};  ///< Of the pixels' physical positions; it divides by `area`.
  /// The full axes of the solid ellipsoid with that covariance, the longest first. An image that is
  /// one plane has ellipses, and a last length of 0.
  std::array<double, Rank> axis_lengths{};
  /// A unit vector for each of them, whose largest component is positive.
  matrix axis_directions{};

  /// The greatest distance over the mean one; NaN for a single pixel.
  [[nodiscard]] double mean_max_distance_to_centroid_ratio() const {
    return max_distance_to_centroid / mean_distance_to_centroid;
  }
  /// The greatest distance over the mean one; NaN for a single pixel.
  [[nodiscard]] double mean_max_distance_to_mass_center_ratio() const {
    return max_distance_to_mass_center / mean_distance_to_mass_center;
  }

  /// As scikit-image's: the trace of `covariance` on the diagonal, less `covariance`.
  [[nodiscard]] matrix inertia_tensor() const {
    matrix tensor{};
    for (std::size_t i = 0; i < Rank; ++i) {
      for (std::size_t j = 0; j < Rank; ++j) {
        if (i == j) continue;
        tensor[i][j] = -covariance[i][j];
        tensor[i][i] += covariance[j][j];
      }
    }
    return tensor;
  }

  friend bool operator==(const extended_label_statistics&,
                         const extended_label_statistics&) = default;
};

}  // namespace clespan
