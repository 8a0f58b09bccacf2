#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/engines/front.hpp>
#include <clespan/frame/filter_call.hpp>
#include <clespan/ops/measure/impl/centroids.hpp>
#include <clespan/ops/neighbors/impl/contacts.hpp>
#include <clespan/ops/neighbors/impl/point_tree.hpp>
#include <clespan/ops/neighbors/impl/portions.hpp>
#include <clespan/ops/neighbors/statistics.hpp>

namespace clespan::detail {

/// The extremes and the sum of positive or zero numbers; all 0 if there are none.
struct tally {
  double count = 0;
  double least = 0;
  double greatest = 0;
  double sum = 0;

  void add(double value);
  [[nodiscard]] double mean() const { return count == 0 ? 0 : sum / count; }
};

/// Columns that are filled row by row.
template <std::size_t Count>
class column_group {
 public:
  void push_back(const std::array<double, Count>& row) {
    for (std::size_t i = 0; i < Count; ++i) columns_[i].push_back(row[i]);
  }

  void move_to(named_columns& table, const std::array<std::string_view, Count>& names,
               std::string_view suffix = "") {
    for (std::size_t i = 0; i < Count; ++i) {
      table.add(text({names[i], suffix}), std::move(columns_[i]));
    }
  }

 private:
  std::array<std::vector<double>, Count> columns_;
};

CLESPAN_DECL void tally::add(double value) {
  least = count == 0 ? value : (std::min)(least, value);
  greatest = (std::max)(greatest, value);
  sum += value;
  ++count;
}

CLESPAN_DECL void add_contact_columns(named_columns& table, const graph_state& graph,
                                      const std::vector<double>& centroids,
                                      std::string_view suffix) {
  const auto& offsets = graph.objects().offsets;
  const auto& links = graph.links();
  const std::size_t axes = graph.pixel().rank;
  column_group<11> group;
  for (std::size_t rank = 1; rank <= graph.objects().ids.size(); ++rank) {
    tally distances;
    tally faces;
    tally areas;
    for (std::size_t entry = offsets[rank]; entry < offsets[rank + 1]; ++entry) {
      double squared = 0;
      for (std::size_t axis = 0; axis < axes; ++axis) {
        const double step =
            graph.pixel().steps[axis] *
            (centroids[(links.ranks[entry] * axes) + axis] - centroids[(rank * axes) + axis]);
        squared += step * step;
      }
      distances.add(std::sqrt(squared));
      const contact_size contact = graph.contact(links.faces, entry);
      faces.add(static_cast<double>(contact.faces));
      areas.add(contact.area);
    }
    const double whole =
        areas.count == 0 ? 1 : areas.sum + graph.contact(links.background_faces, rank).area;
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

CLESPAN_DECL void add_portion_columns(named_columns& table, const graph_state& graph,
                                      bool is_absolute) {
  std::vector<double> column;
  for_each_surface(graph, false, [&](const surface& object) {
    column.push_back(object.portion_spread(is_absolute));
  });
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

CLESPAN_DECL void add_proximity_columns(named_columns& table, const operation& op,
                                        const point_tree& tree, std::size_t count,
                                        const neighbor_statistics_options& options) {
  for (const double distance : options.proximal_distances) {
    const auto counts =
        download<cl_uint>(op.line(), tree.within(0, distance).lengths(op, count + 1));
    table.add(text({"proximal_neighbor_count_d", distance}), {counts.begin() + 1, counts.end()});
  }
  const auto available = [&](int n) {
    return (std::min)(static_cast<std::size_t>(n), count > 0 ? count - 1 : 0);
  };
  std::size_t most = 0;
  for (const int n : options.nearest_neighbor_ns) most = (std::max)(most, available(n));
  const std::vector<double> nearest = tree.nearest_distances(most);
  for (const int n : options.nearest_neighbor_ns) {
    std::vector<double> greatest(count);
    std::vector<double> mean(count);
    for (std::size_t row = 0; row < count; ++row) {
      tally distances;
      for (std::size_t i = 0; i < available(n); ++i) distances.add(nearest[(row * most) + i]);
      greatest[row] = distances.greatest;
      mean[row] = distances.mean();
    }
    table.add(text({"maximum_distance_of_n", n, "_nearest_neighbors"}), std::move(greatest));
    table.add(text({"average_distance_of_n", n, "_nearest_neighbors"}), std::move(mean));
  }
  std::vector<double> farthest = tree.farthest_distances();
  farthest.resize(count);
  table.add("distance_to_most_distant_other", std::move(farthest));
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

CLESPAN_DECL neighbor_table
labels_neighbors_statistics(call& call, const neighbor_statistics_options& options) {
  call.needs_whole_image();
  const operation& op = call.op;
  check_statistics_options(op.name(), options);
  const pixel_size pixel(op.name(), options.spacing, call.extents());
  const label_index index(op, call.src());
  const auto graph = touching_graph(op, index, pixel);
  const std::vector<std::uint64_t>& ids = graph->objects().ids;
  const std::vector<double> centroids = centroids_by_rank(op, index, false);
  named_columns table;
  table.add("label", {ids.begin(), ids.end()});
  add_contact_columns(table, *graph, centroids, "");
  add_portion_columns(table, *graph, options.absolute_deviation);
  add_proximity_columns(table, op, point_tree(op, centroids, pixel), ids.size(), options);
  for (const int radius : options.dilation_radii) {
    const array_ref dilated = op.temporary(pixel_type::uint32, call.extents());
    if (dilated.size() > 0) {
      convert_pixels(op, index.labels(), dilated, rounding::toward_zero);
      grow_labels(op, squeezed(dilated), static_cast<cl_uint>(radius));
    }
    const label_index grown(op, dilated);
    add_contact_columns(table, *touching_graph(op, grown, pixel),
                        centroids_by_rank(op, grown, false), text({"_dilated_r_", radius}));
  }
  if (options.include_background) {
    for (std::vector<double>& column : table.values) column.insert(column.begin(), 0);
  }
  return access::make<neighbor_table>(std::move(table));
}

}  // namespace clespan::detail
