#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <clespan/engines/label_index.hpp>
#include <clespan/ops/measure/impl/pixel_size.hpp>
#include <clespan/ops/measure/label_statistics.hpp>

namespace clespan::detail {

/// The host's half of kernels/measure/shape_sums.cl, for one spacing.
class shape_record_format {
 public:
  static constexpr std::size_t words = 35;
  static constexpr std::size_t frame_words = 15;

  shape_record_format(std::string_view name, const pixel_size& pixel);

  /// Fills the kernel's `frame` for an object, in an array that begins at `origin`, which has three
  /// axes. Throws shape_error if its sums could overflow.
  void write_frame(const label_statistics<3>& row, std::uint64_t* frame, const dims& origin) const;

  static void add(std::uint32_t* total, const std::uint32_t* part);

  /// For the row that gave the record's frame.
  void read_distances(const std::uint32_t* record, extended_label_statistics<3>& row) const;

  void read_axes(const std::uint32_t* record, extended_label_statistics<3>& row) const;

 private:
  template <class Integer>
  void read_covariance(const std::uint32_t* record, extended_label_statistics<3>& row) const;

  /// The power of two in which the object's offsets from `centre` are just under 2^30. It is 0 for
  /// a single pixel, and NaN if `centre` is.
  [[nodiscard]] double unit_of(const label_statistics<3>& row,
                               const std::array<double, 3>& centre) const;

  std::string_view name_;
  pixel_size pixel_;
  std::array<double, 3> spacing_{};  // z, y, x
};

/// A record for each rank of a plain buffer, given a frame for each.
array_ref sum_shapes(const operation& op, const array_ref& ranks,
                     const std::vector<std::uint64_t>& frames, bool with_background);

/// A row for each label. `intensity` is a plain buffer; if it is null, the rows get only what
/// read_geometry() gives, and the distances to the centroid.
std::vector<extended_label_statistics<3>> measure_shapes(const operation& op,
                                                         const label_index& index,
                                                         const array_ref* intensity,
                                                         const pixel_size& pixel,
                                                         bool with_background);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/shape_sums.ipp>
#endif
