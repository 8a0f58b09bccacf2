#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/base/voxel_spacing.hpp>
#include <clespan/ops/measure/label_sums.hpp>
#include <clespan/ops/measure/principal_axes.hpp>
#include <clespan/ops/measure/record_reader.hpp>

namespace clespan::detail {

/// The host's half of kernels/measure/shape_sums.cl, for one spacing.
class shape_record_format {
 public:
  static constexpr std::size_t words = 35;
  static constexpr std::size_t frame_words = 15;

  shape_record_format(const operation& op, const voxel_spacing& spacing, std::size_t rank);

  [[nodiscard]] double voxel_volume() const { return spacing_[0] * spacing_[1] * spacing_[2]; }

  /// Fills the kernel's `frame` for an object. Throws shape_error if its sums could overflow.
  void write_frame(const label_statistics<3>& row, std::uint64_t* frame) const;

  /// For the row that gave the record's frame.
  void read_distances(const std::uint32_t* record, extended_label_statistics<3>& row) const;

  void read_axes(const std::uint32_t* record, extended_label_statistics<3>& row) const;

 private:
  template <class Integer>
  void read_covariance(const std::uint32_t* record, extended_label_statistics<3>& row) const {
    const auto sum = [record](std::size_t field) {
      return label_record_format::sum_at<Integer>(record, field);
    };
    const auto area = static_cast<double>(row.area);
    for (std::size_t i = 0; i < 3; ++i) {
      for (std::size_t j = i; j < 3; ++j) {
        const Integer products = sum(i == j ? 3 + i : 5 + i + j);
        const auto spread =
            static_cast<double>((static_cast<Integer>(row.area) * products) - (sum(i) * sum(j)));
        row.covariance[2 - i][2 - j] = row.covariance[2 - j][2 - i] =
            spread / (area * area) * spacing_[2 - i] * spacing_[2 - j];
      }
    }
  }

  /// The power of two in which the object's offsets from `centre` are just under 2^30. It is 0 for
  /// a single pixel, and NaN if `centre` is.
  [[nodiscard]] double unit_of(const label_statistics<3>& row,
                               const std::array<double, 3>& centre) const;

  const operation* op_;
  std::size_t rank_;
  std::array<double, 3> spacing_{1, 1, 1};  // z, y, x
};

/// A row for each label. `intensity` is a plain buffer; if it is null, the rows get only what
/// read_geometry() gives, and the distances to the centroid.
std::vector<extended_label_statistics<3>> measure_shapes(const operation& op,
                                                         const label_index& index,
                                                         const array_ref* intensity,
                                                         const voxel_spacing& spacing,
                                                         bool with_background);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/shape_sums.ipp>
#endif
