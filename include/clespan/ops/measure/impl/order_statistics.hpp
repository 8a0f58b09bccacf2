#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/ops/measure/impl/labelled_objects.hpp>

namespace clespan::detail {

/// Each object's intensities in order, on the device. An object that has a NaN gives NaN.
class sorted_intensities {
 public:
  /// `values` is a plain buffer in the labels' shape.
  sorted_intensities(const labelled_objects& objects, const array_ref& values);

  /// Interpolated as by NumPy, for a `share` from 0 to 1.
  [[nodiscard]] object_values quantile(double share) const;

  /// The median of the distances from the median.
  [[nodiscard]] object_values median_deviation() const;

 private:
  [[nodiscard]] std::size_t objects() const { return starts_.size() - 1; }
  [[nodiscard]] std::uint32_t size_of(std::size_t object) const {
    return starts_[object + 1] - starts_[object];
  }
  [[nodiscard]] std::vector<double> values_at(const std::vector<std::uint32_t>& places) const;

  const operation* op_;
  pixel_type type_;
  object_lists keys_;
  std::vector<std::uint32_t> starts_{0};
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/order_statistics.ipp>
#endif
