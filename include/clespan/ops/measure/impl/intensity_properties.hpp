#pragma once

#include <optional>
#include <string>
#include <vector>

#include <clespan/ops/measure/impl/object_columns.hpp>
#include <clespan/ops/measure/impl/order_statistics.hpp>
#include <clespan/ops/measure/measure_options.hpp>
#include <clespan/ops/measure/property.hpp>

namespace clespan::detail {

/// The properties of one channel. Each pass over the pixels is made at most once.
class intensity_properties {
 public:
  /// `values` is a plain buffer in the labels' shape. Above `threshold` the channel is present.
  intensity_properties(const labelled_objects& objects, table& out, const std::string& name,
                       array_ref values, std::optional<double> threshold);

  void add(property which, const measure_options& options);

  /// Of this channel with a later one.
  void add(property which, intensity_properties& other);

 private:
  const std::vector<label_statistics<3>>& rows();
  const sorted_intensities& sorted();

  /// Each pixel's distance from its object's mean, in standard deviations.
  term standardised();

  /// For each object, the share of this channel's sum that lies where `other` is present.
  object_values share_within(const intensity_properties& other);

  object_values correlation_with(intensity_properties& other);

  const labelled_objects* objects_;
  object_columns columns_;
  array_ref values_;
  std::optional<double> threshold_;
  std::optional<std::vector<label_statistics<3>>> rows_;
  std::optional<sorted_intensities> sorted_;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/intensity_properties.ipp>
#endif
