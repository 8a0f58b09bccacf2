#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/ops/measure/impl/object_table.hpp>
#include <clespan/ops/measure/impl/rows.hpp>
#include <clespan/tiles/whole/statistics.hpp>
#include <clespan/tiles/whole/tiled_objects.hpp>

namespace clespan::detail {

template <std::size_t Rank>
std::vector<label_statistics<Rank>> measure_volume(const volume_state& labels,
                                                   const volume_state* intensity,
                                                   const statistics_options& options) {
  constexpr std::string_view name = "labels_statistics";
  const pixel_size pixel(name, options.spacing, labels.source.extents);
  return narrowed<Rank, label_statistics>(
      rows_of(sum_in_tiles(name, labels, intensity, options.include_background), pixel.volume()));
}

#ifdef CLESPAN_COMPILING_BODIES
template std::vector<label_statistics<1>> measure_volume<1>(const volume_state&,
                                                            const volume_state*,
                                                            const statistics_options&);
template std::vector<label_statistics<2>> measure_volume<2>(const volume_state&,
                                                            const volume_state*,
                                                            const statistics_options&);
template std::vector<label_statistics<3>> measure_volume<3>(const volume_state&,
                                                            const volume_state*,
                                                            const statistics_options&);
#endif

CLESPAN_DECL std::vector<extended_label_statistics<3>> measure_volume_fully(
    const volume_state& labels, const volume_state* intensity, const statistics_options& options) {
  constexpr std::string_view name = "extended_labels_statistics";
  return shapes_in_tiles(name, labels, intensity, {name, options.spacing, labels.source.extents},
                         options.include_background);
}

CLESPAN_DECL table measure_objects_in(const volume_state& labels,
                                      const std::vector<tiled_channel>& channels,
                                      const std::vector<property>& properties,
                                      const measure_options& options) {
  constexpr std::string_view name = "measure_objects";
  require_measurable(name, labels.source.extents, channels.size(), properties, options);
  std::vector<std::string> names;
  std::vector<volume_state> volumes;
  for (const tiled_channel& each : channels) {
    names.push_back(access::state(each).first);
    volumes.push_back(access::state(each).second);
  }
  return table_of(objects_in_tiles(name, labels, std::move(volumes), options.spacing), names,
                  properties, options);
}

}  // namespace clespan::detail
