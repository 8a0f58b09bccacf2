#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <clespan/ops/measure/impl/object_columns.hpp>
#include <clespan/ops/measure/measure_options.hpp>
#include <clespan/ops/measure/property.hpp>

namespace clespan::detail {

/// The properties of one channel. Each pass over the pixels is made at most once.
class intensity_properties {
 public:
  intensity_properties(const object_source& objects, table& out, const std::string& name,
                       std::size_t channel, std::span<const property> all_wanted,
                       const measure_options& options);

  void add(property which);

  /// Of this channel with a later one.
  void add(property which, intensity_properties& other);

 private:
  const std::vector<label_statistics<3>>& rows();

  /// The median, its deviation and each quantile; those that are not wanted are 0.
  const std::vector<object_values>& order_statistics(property first_wanted);

  void add_textures();

  void add_position(property which);

  /// Each pixel's distance from its object's mean, in standard deviations.
  [[nodiscard]] term standardised(const object_part& part, const array_ref& values) const;

  /// Above it the channel is present.
  const term& presence_level();

  /// For each object, the share of this channel's sum that lies where `other` is present.
  object_values share_within(intensity_properties& other);

  const object_values& correlation_with(intensity_properties& other);

  const object_source* objects_;
  object_columns columns_;
  std::size_t channel_;
  std::span<const property> all_wanted_;
  const measure_options* options_;
  std::optional<std::vector<label_statistics<3>>> rows_;
  object_values means_;
  object_values scales_;
  std::optional<std::vector<object_values>> order_statistics_;
  std::optional<term> presence_level_;
  std::map<std::size_t, std::optional<object_values>> correlations_;  // by the other channel
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/intensity_properties.ipp>
#endif
