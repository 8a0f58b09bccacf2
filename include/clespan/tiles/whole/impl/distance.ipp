#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <string_view>
#include <vector>

#include <clespan/ops/distance/impl/nearest.hpp>
#include <clespan/tiles/whole/distance.hpp>
#include <clespan/tiles/whole/stored.hpp>

namespace clespan::detail {

/// The passes of nearest_search, each in tiles that span its axis. What a pass hands on is stored:
/// the offsets, and for an expansion the labels that they lead to.
CLESPAN_DECL volume_state search_in_tiles(std::string_view name, const volume_state& src,
                                          const voxel_spacing& spacing, double reach,
                                          bool finds_labels) {
  const dims& extents = src.source.extents;
  const pixel_type result = finds_labels ? src.type : pixel_type::float32;
  const integer_metric metric = metric_for(name, extents, spacing, reach);
  if (!finds_labels) require_distances_fit(name, metric, pixel_type::float32);
  const std::size_t last = (std::max)(metric.rank(), std::size_t{2}) - 1;

  std::vector<named_volume> inputs{{"src", fit_for_lines(name, src, metric.axis(0))}};
  for (std::size_t pass = 0; pass <= last; ++pass) {
    const joined_volumes joined(name, inputs);
    std::vector<shared_scratch> outputs;
    if (finds_labels || pass == last) outputs.push_back(make_scratch(name, src, result));
    if (pass < last) outputs.push_back(make_scratch(name, src, metric.offset_type()));
    const auto search = [&](const operation& op, const array_ref& pixels, const tile_place& place) {
      const array_ref first = joined.read(0, op, pixels, place);
      const array_ref offsets = joined.size() > 1 ? joined.read(1, op, pixels, place) : first;
      const integer_metric own = metric.within(first.extents);
      std::vector<array_ref> found;
      if (outputs.size() > 1 || pass == last) found.push_back(op.temporary(result, first.extents));
      nearest_outputs out;
      if (!found.empty()) (finds_labels ? out.labels : out.distances) = found.data();
      const array_ref next = nearest_search(op, first, own, out).run_pass(pass, offsets, reach);
      if (pass < last) found.push_back(next);
      for (std::size_t k = 0; k < found.size(); ++k) keep_core(op, *outputs[k], place, found[k]);
    };
    volume_passes(name, joined.lead(), 1, pass < metric.rank() ? metric.axis(pass) : SIZE_MAX)
        .run(search);
    inputs.clear();
    for (const shared_scratch& each : outputs) inputs.push_back({"src", volume_in(each, src)});
  }
  return inputs.front().volume;
}

CLESPAN_DECL volume_state distances_in(const volume_state& mask, const voxel_spacing& spacing) {
  return search_in_tiles("distance_transform", mask, spacing,
                         std::numeric_limits<double>::infinity(), false);
}

CLESPAN_DECL volume_state expand_labels_in(const volume_state& labels, double distance,
                                           const voxel_spacing& spacing) {
  require_expansion(distance);
  return search_in_tiles("expand_labels", labels, spacing, distance, true);
}

}  // namespace clespan::detail
