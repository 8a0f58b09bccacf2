#pragma once

#include <string>
#include <string_view>

namespace clespan::detail {

/// Whether an operation that is refused on a tile takes a tiled_volume instead.
inline bool has_whole_form(std::string_view name) {
  constexpr std::string_view names =
      " affine_transform binary_fill_holes center_of_mass connected_component_labeling "
      "deconvolve_fft deskew_x deskew_y distance_transform exclude_labels "
      "exclude_labels_on_edges exclude_labels_outside_size_range exclude_large_labels "
      "exclude_small_labels expand_labels extended_labels_statistics filter_label_by_size "
      "h_maxima h_minima histogram labels_statistics local_maxima local_minima make_anisotropic "
      "make_isotropic maximum_of_all_pixels mean_of_all_pixels measure_objects "
      "minimum_of_all_pixels percentile reconstruction relabel_sequential remove_labels "
      "remove_labels_on_edges remove_labels_with_map_values_out_of_range "
      "remove_labels_with_map_values_within_range remove_large_labels remove_small_labels "
      "resize rigid_transform rotate scale segment_nuclei standard_deviation_of_all_pixels "
      "sum_of_all_pixels threshold_isodata threshold_isodata_value threshold_li "
      "threshold_li_value threshold_mean threshold_multiotsu threshold_multiotsu_values "
      "threshold_otsu threshold_otsu_value threshold_triangle threshold_triangle_value "
      "threshold_value threshold_yen threshold_yen_value touching_neighbors translate "
      "variance_of_all_pixels watershed ";
  for (const std::string_view kind :
       {"minimum", "maximum", "sum", "product", "mean", "variance", "std"}) {
    for (const char axis : {'x', 'y', 'z'}) {
      if (name == std::string(kind) + '_' + axis + "_projection") return true;
    }
  }
  return names.find(' ' + std::string(name) + ' ') != std::string_view::npos;
}

}  // namespace clespan::detail
