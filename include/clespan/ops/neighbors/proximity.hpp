#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>

#include <clespan/engines/scatter.hpp>
#include <clespan/launch/sized_output.hpp>
#include <clespan/ops/measure/locations.hpp>
#include <clespan/ops/neighbors/bounds.hpp>
#include <clespan/ops/neighbors/graph.hpp>
#include <clespan/ops/neighbors/point_tree.hpp>

namespace clespan {

/// Which objects are near one another: those whose centroids lie at a distance in this range, with
/// both bounds included.
struct proximity_options {
  double min_distance = 0;  ///< The least distance of a neighbour.
  /// The greatest; a negative one sets no limit.
  double max_distance = std::numeric_limits<double>::infinity();
  voxel_spacing spacing{};  ///< The unit of the distances.
};

namespace detail {

/// The objects of a label image, and a tree of their centroids.
template <class Tree>
struct located_objects {
  located_objects(const operation& caller, const array_ref& labels, const voxel_spacing& spacing)
      : op(&caller),
        steps(checked_spacing(caller.name(), spacing, labels.extents.size())),
        index(caller, labels),
        tree(caller, centroids_by_rank(caller, index, false), labels.extents.size(), steps) {}

  [[nodiscard]] neighbor_graph graph(key_lists neighbors, bool is_directed) const {
    return access::make<neighbor_graph>(device_graph{std::move(neighbors), index.ids()}, steps,
                                        index.labels().extents.size(), is_directed);
  }

  [[nodiscard]] list_maker within(const proximity_options& options) const {
    const auto bounds = checked_bounds(op->name(), options.min_distance, options.max_distance);
    return tree.within(bounds.min_distance, bounds.max_distance);
  }

  /// By rank.
  [[nodiscard]] array_ref counts_within(const proximity_options& options) const {
    return within(options).lengths(*op, index.count() + 1);
  }

  const operation* op;
  std::array<double, 3> steps;
  label_index index;
  Tree tree;
};

template <class Labels, class... Dst>
auto count_proximal(const Labels& labels, const proximity_options& options, const Dst&... dst) {
  require_labels<Labels>();
  const array_ref& in = ref_of(labels);
  const auto run = [&](const sized_output& output) {
    const operation op("proximal_neighbor_count", output.anchor(in));
    const located_objects<tree_for<Labels>> objects(op, in, options.spacing);
    return spread_by_id(op, objects.index, objects.counts_within(options), 0, 0, output);
  };
  return with_sized_output<std::uint32_t, 1>(run, dst...);
}

}  // namespace detail

/// The graph of the objects whose centroids lie within a range of distances. Distances have the
/// precision of a float. Throws argument_error for a bad label, range or spacing, and out_of_memory
/// if there are too many pairs.
template <readable Labels>
[[nodiscard]] neighbor_graph proximal_neighbors(const Labels& labels,
                                                const proximity_options& options) {
  detail::require_labels<Labels>();
  const detail::array_ref& in = detail::ref_of(labels);
  const detail::operation op("proximal_neighbors", in);
  const detail::located_objects<detail::tree_for<Labels>> objects(op, in, options.spacing);
  return objects.graph(objects.within(options).sorted(op, objects.index.count() + 1), false);
}

/// The directed graph from each object to the `n` others with the nearest centroids, or to all if
/// there are fewer. A tie goes to the lesser id. Throws argument_error if `n` is below 1.
template <readable Labels>
[[nodiscard]] neighbor_graph nearest_neighbors(const Labels& labels, std::int64_t n,
                                               const neighbor_options& options = {}) {
  detail::require_labels<Labels>();
  const detail::array_ref& in = detail::ref_of(labels);
  const detail::operation op("nearest_neighbors", in);
  const std::size_t count = detail::checked_neighbor_count(op.name(), n);
  const detail::located_objects<detail::tree_for<Labels>> objects(op, in, options.spacing);
  return objects.graph(objects.tree.nearest(count), true);
}

/// The number of proximal_neighbors() of each id from 0 to the highest, with 0 where no object has
/// the id. The pairs are not listed. Throws shape_error if `dst` has another length, and
/// argument_error if the ids are too sparse for such a vector.
template <readable Labels, writable Dst>
void proximal_neighbor_count(const Labels& labels, Dst&& dst,
                             const proximity_options& options = {}) {
  detail::count_proximal(labels, options, dst);
}

/// As above, into a new uint32 vector.
template <readable Labels>
[[nodiscard]] auto proximal_neighbor_count(const Labels& labels,
                                           const proximity_options& options = {}) {
  return detail::count_proximal(labels, options);
}

/// Paints each object with its number of proximal_neighbors(), and the background with 0. The pairs
/// are not listed. Throws shape_error if the shapes differ.
template <readable Labels, writable Dst>
void proximal_neighbor_count_map(const Labels& labels, Dst&& dst,
                                 const proximity_options& options = {}) {
  detail::require_labels<Labels>();
  const detail::array_ref& out = detail::ref_of(dst);
  const detail::operation op("proximal_neighbor_count_map", out);
  const detail::located_objects<detail::tree_for<Labels>> objects(
      op, detail::matching_input(op, labels, dst), options.spacing);
  objects.index.paint(objects.counts_within(options), out);
}

/// As above, into a new uint32 array.
template <readable Labels>
[[nodiscard]] auto proximal_neighbor_count_map(const Labels& labels,
                                               const proximity_options& options = {}) {
  auto dst = detail::create_result<std::uint32_t>("proximal_neighbor_count_map", labels);
  clespan::proximal_neighbor_count_map(labels, dst, options);
  return dst;
}

}  // namespace clespan
