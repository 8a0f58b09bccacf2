#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <clespan/engines/otsu.hpp>
#include <clespan/ops/measure/impl/object_source.hpp>
#include <clespan/ops/measure/impl/shape_sums.hpp>

namespace clespan::detail {

CLESPAN_DECL term object_part::spread(const object_values& values, pixel_type real) const {
  if (rows == nullptr) return objects.spread(values, real);
  object_values own;
  own.reserve(rows->size());
  for (const std::size_t row : *rows) own.push_back(values[row]);
  return objects.spread(own, real);
}

CLESPAN_DECL object_values objects_in_array::ids() const {
  const std::vector<double> ids = download_numbers(objects_.op, objects_.index.ids());
  return {ids.begin() + 1, ids.end()};
}

CLESPAN_DECL object_values objects_in_array::pixel_counts() const {
  const auto areas = download<std::uint64_t>(objects_.op.line(), objects_.index.areas());
  return {areas.begin() + 1, areas.end()};
}

CLESPAN_DECL term objects_in_array::otsu_level(std::size_t channel) const {
  return otsu_levels(objects_.op, channels_[channel]);
}

CLESPAN_DECL std::vector<extended_label_statistics<3>> objects_in_array::shapes(
    std::optional<std::size_t> channel) const {
  return measure_shapes(objects_.op, objects_.index,
                        channel ? &channels_[*channel] : &objects_.ranks, pixel, false);
}

CLESPAN_DECL std::vector<array_ref> objects_in_array::chosen(const dims& channels) const {
  std::vector<array_ref> some;
  some.reserve(channels.size());
  for (const std::size_t channel : channels) some.push_back(channels_[channel]);
  return some;
}

}  // namespace clespan::detail
