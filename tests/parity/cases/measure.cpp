#include <clespan/ops/label.hpp>
#include <clespan/ops/measure.hpp>
#include <clespan/ops/pointwise.hpp>

#include "harness.hpp"

namespace {

void run_edits(const parity::cases& save) {
  const parity::images& in = save.in;
  const auto gaps = cle::evaluate<std::uint32_t>(in.labels * 3);
  const auto others = cle::connected_component_labeling(in.volume < 25, cle::connectivity::sphere);
  const auto values =
      cle::read_map_values(cle::mean_intensity_map(in.volume, in.labels), in.labels);
  save("relabel_sequential", cle::relabel_sequential(gaps));
  save("combine_labels", cle::combine_labels(in.labels, others));
  save("flag_existing_labels", cle::flag_existing_labels(gaps));
  save("detect_label_edges", cle::detect_label_edges(in.labels));
  save("reduce_labels_to_label_edges", cle::reduce_labels_to_label_edges(in.labels));
  save("filter_label_by_size", cle::filter_label_by_size(in.labels, 2, 4));
  save("exclude_labels_outside_size_range",
       cle::exclude_labels_outside_size_range(in.labels, 1, 3));
  save("remove_small_labels", cle::remove_small_labels(in.labels, 2));
  save("exclude_small_labels", cle::exclude_small_labels(in.labels, 3));
  save("remove_large_labels", cle::remove_large_labels(in.labels, 2));
  save("remove_large_labels:gaps", cle::remove_large_labels(gaps, 2));
  save("exclude_large_labels", cle::exclude_large_labels(in.labels, 3));
  save("remove_labels_on_edges", cle::remove_labels_on_edges(in.labels));
  save("remove_labels_on_edges:one_slice",
       cle::remove_labels_on_edges(cle::connected_component_labeling(
           in.mask.region({4, 0, 0}, {1, in.mask.extent(1), in.mask.extent(2)}))));
  save("exclude_labels_on_edges",
       cle::exclude_labels_on_edges(in.labels, {.axes = {false, true, true}}));
  save("remove_labels", cle::remove_labels(in.labels, values > 240));
  save("exclude_labels", cle::exclude_labels(in.labels, values > 200));
  save("remove_labels_with_map_values_out_of_range",
       cle::remove_labels_with_map_values_out_of_range(in.labels, values, 170, 243));
  save("remove_labels_with_map_values_within_range",
       cle::remove_labels_with_map_values_within_range(in.labels, values, 170, 243));

  const auto spots = cle::label_spots(in.volume > 240);
  const auto points = cle::spots_to_pointlist(in.volume > 240);
  save("label_spots", spots);
  save("spots_to_pointlist", points);
  save("labelled_spots_to_pointlist", cle::labelled_spots_to_pointlist(spots));
  save("pointlist_to_labelled_spots", cle::pointlist_to_labelled_spots<3>(points));
}

std::vector<std::size_t> corners(const std::optional<cle::pixel_box<3>>& box) {
  if (!box) return {};
  return {box->first[2], box->first[1], box->first[0], box->last[2], box->last[1], box->last[0]};
}

/// The inertia tensor, the longest and shortest axis, and the volume.
template <std::size_t Rank>
std::vector<double> axes_of(const cle::device_array<std::uint32_t, Rank>& labels,
                            const cle::voxel_spacing& spacing) {
  std::vector<double> columns;
  for (const auto& row : cle::extended_labels_statistics(labels, {.spacing = spacing})) {
    for (const auto& part : row.inertia_tensor())
      columns.insert(columns.end(), part.begin(), part.end());
    columns.insert(columns.end(),
                   {row.axis_lengths.front(), row.axis_lengths.back(), row.volume()});
  }
  return columns;
}

void run_measurements(const parity::cases& save) {
  const parity::images& in = save.in;
  save("bounding_box", corners(cle::bounding_box(in.volume > 250)));
  save("label_bounding_box", corners(cle::label_bounding_box(in.labels, 2)));
  save("centroids_of_labels", cle::centroids_of_labels(in.labels));
  save("reduce_labels_to_centroids", cle::reduce_labels_to_centroids(in.labels));
  save("pixel_count_map", cle::pixel_count_map(in.labels));
  save("minimum_intensity_map", cle::minimum_intensity_map(in.volume, in.labels));
  save("maximum_intensity_map", cle::maximum_intensity_map(in.volume, in.labels));
  save("mean_intensity_map", cle::mean_intensity_map(in.volume, in.labels));
  save("standard_deviation_intensity_map",
       cle::standard_deviation_intensity_map(in.volume, in.labels));
  save("mean_extension_map", cle::mean_extension_map(in.labels));
  save("maximum_extension_map", cle::maximum_extension_map(in.labels));
  save("extension_ratio_map", cle::extension_ratio_map(in.labels));
  save("read_map_values", cle::read_map_values(cle::pixel_count_map(in.labels), in.labels));

  const auto table = cle::extended_labels_statistics(in.labels, in.volume);
  save("parametric_map",
       cle::parametric_map(in.labels, table, &cle::label_statistics<3>::sum_intensity));
  std::vector<double> sums;
  std::vector<double> distances;
  for (const auto& row : table) {
    sums.insert(sums.end(), {row.sum_position[2], row.sum_intensity_times_position[0],
                             static_cast<double>(row.bbox_extents()[1])});
    distances.insert(
        distances.end(),
        {row.sum_distance_to_centroid, row.mean_distance_to_centroid, row.max_distance_to_centroid,
         row.mean_max_distance_to_centroid_ratio(), row.sum_distance_to_mass_center,
         row.mean_distance_to_mass_center, row.max_distance_to_mass_center});
  }
  save("extended_labels_statistics:sums", sums);
  save("extended_labels_statistics:distances", distances);
  save("extended_labels_statistics:axes", axes_of(in.labels, {2, 0.5, 0.75}));
  save("extended_labels_statistics:plane_axes",
       axes_of(cle::connected_component_labeling(in.plane_mask, cle::connectivity::sphere), 1));
}

void run_cases(const parity::cases& save) {
  run_edits(save);
  run_measurements(save);
}

const parity::family known("measure", run_cases);

}  // namespace
