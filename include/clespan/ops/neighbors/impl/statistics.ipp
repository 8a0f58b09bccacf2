#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string_view>
#include <vector>

#include <clespan/ops/neighbors/statistics.hpp>

namespace clespan::detail {

CLESPAN_DECL void tally::add(double value) {
  least = count == 0 ? value : (std::min)(least, value);
  greatest = (std::max)(greatest, value);
  sum += value;
  ++count;
}

CLESPAN_DECL void add_contact_columns(named_columns& table, const neighbor_graph& graph,
                                      const std::vector<double>& centroids,
                                      std::string_view suffix) {
  const graph_state& state = *access::state(graph);
  const auto& offsets = state.objects().offsets;
  const auto& links = state.links();
  const std::size_t axes = state.axes();
  column_group<11> group;
  for (std::size_t rank = 1; rank <= graph.size(); ++rank) {
    tally distances;
    tally faces;
    tally areas;
    for (std::size_t entry = offsets[rank]; entry < offsets[rank + 1]; ++entry) {
      double squared = 0;
      for (std::size_t axis = 0; axis < axes; ++axis) {
        const double step = state.steps()[axis] * (centroids[(links.ranks[entry] * axes) + axis] -
                                                   centroids[(rank * axes) + axis]);
        squared += step * step;
      }
      distances.add(std::sqrt(squared));
      const contact_size contact = state.contact(links.faces, entry);
      faces.add(static_cast<double>(contact.faces));
      areas.add(contact.area);
    }
    const double whole =
        areas.count == 0 ? 1 : areas.sum + state.contact(links.background_faces, rank).area;
    group.push_back({distances.count, distances.least, distances.mean(), distances.greatest,
                     distances.greatest / distances.least, faces.sum, faces.least, faces.greatest,
                     areas.sum, areas.least / whole, areas.greatest / whole});
  }
  group.move_to(
      table,
      {"touching_neighbor_count", "minimum_distance_of_touching_neighbors",
       "average_distance_of_touching_neighbors", "maximum_distance_of_touching_neighbors",
       "max_min_distance_ratio_of_touching_neighbors", "touch_count_sum", "minimum_touch_count",
       "maximum_touch_count", "touch_area_sum", "minimum_touch_portion", "maximum_touch_portion"},
      suffix);
}

CLESPAN_DECL void add_portion_columns(named_columns& table, const neighbor_graph& graph) {
  std::vector<double> column;
  for_each_surface(graph, false,
                   [&](const surface& object) { column.push_back(object.portion_spread()); });
  table.add("standard_deviation_touch_portion", column);
  for (const double portion : {0.0, 0.16, 0.2, 0.33, 0.5, 0.75}) {
    column.clear();
    for_each_surface(graph, false, [&](const surface& object) {
      double count = 0;
      for (std::size_t i = 0; i < object.areas.size(); ++i) {
        if (object.partners[i] != 0 && object.areas[i] / object.total > portion) ++count;
      }
      column.push_back(count);
    });
    table.add(text({"touch_portion_above_", portion, "_neighbor_count"}), column);
  }
}

CLESPAN_DECL void check_statistics_options(std::string_view name,
                                           const neighbor_statistics_options& options) {
  const auto require = [&](std::string_view list, double value, int least) {
    if (std::isnan(value) || value < least) {
      fail<argument_error>({name, ": ", list, " must be at least ", least, ", but one is ", value});
    }
  };
  for (const double value : options.proximal_distances) require("proximal_distances", value, 0);
  for (const int value : options.nearest_neighbor_ns) require("nearest_neighbor_ns", value, 1);
  for (const int value : options.dilation_radii) require("dilation_radii", value, 0);
}

}  // namespace clespan::detail
