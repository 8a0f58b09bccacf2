#pragma once

// Thresholds, backgrounds, spots and tables. cell_rows.py has the same rows for the peers.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "measure.hpp"
#include "parameters.hpp"

namespace bench {

/// Discs of about 70 pixels, 13 apart.
inline cle::host_array<std::uint8_t, 2> dots(std::size_t side) {
  cle::host_array<std::uint8_t, 2> mask(cle::shape{side, side});
  for (std::size_t i = 0; i < mask.size(); ++i) {
    const double off_centre = std::hypot(static_cast<double>(i / side % 13) - 6,
                                         static_cast<double>(i % side % 13) - 5.7);
    mask[i] = off_centre < 4.8 ? 1 : 0;
  }
  return mask;
}

struct cell_inputs {
  using plane = cle::device_array<std::uint16_t, 2>;
  using objects = cle::device_array<std::uint32_t, 2>;

  explicit cell_inputs(const further_inputs& more)
      : image(cle::copy(cle::as_frames(more.plane)[0])),
        slab_labels(cle::connected_component_labeling(more.slab > 1000)),
        slab(&more.slab) {
    for (std::size_t color = 0; color < 3; ++color)
      cle::evaluate(image / (13 + (3 * color)), cle::as_frames(rgb)[color]);
  }

  plane image;
  plane other = cle::copy<std::uint16_t>(cle::transpose_xy(image));
  plane frame = cle::copy(image.region({0, 0}, {image.extent(0) / 2, image.extent(1) / 2}));
  cle::device_array<float, 2> floats = cle::copy<float>(image);
  cle::device_array<float, 2> frame_floats = cle::copy<float>(frame);
  objects labels = cle::connected_component_labeling(image > 1000);
  objects other_labels = cle::connected_component_labeling(other > 1000);
  objects frame_labels = cle::connected_component_labeling(frame > 1000);
  cle::device_array<std::uint8_t, 3> rgb =
      cle::create<std::uint8_t>(cle::shape{3, image.extent(0), image.extent(1)});
  cle::device_array<std::uint32_t, 3> slab_labels;
  const cle::device_array<std::uint16_t, 3>* slab;
};

/// Calls `visit(name, work)` for each row whose result is an image.
template <class Visit>
void for_cell_images(const cell_inputs& in, const Visit& visit) {
  visit("cell_li", [&] { return cle::threshold_li(in.image); });
  visit("cell_li_float", [&] { return cle::threshold_li(in.floats); });
  visit("cell_triangle", [&] { return cle::threshold_triangle(in.image); });
  visit("cell_isodata", [&] { return cle::threshold_isodata(in.image); });
  visit("cell_multiotsu", [&] { return cle::threshold_multiotsu(in.floats); });
  visit("cell_local", [&] { return cle::threshold_local(in.floats, 31, {.offset = -20}); });
  visit("cell_niblack", [&] { return cle::threshold_niblack(in.image, 31); });
  visit("cell_sauvola", [&] { return cle::threshold_sauvola(in.image, 31); });
  visit("cell_hysteresis", [&] { return cle::apply_hysteresis_threshold(in.image, 500, 3050); });
  visit("cell_rolling_ball", [&] { return cle::rolling_ball(in.frame_floats, 50); });
  visit("cell_flat_field", [&] { return cle::correct_flat_field(in.image, in.floats + 1000); });
  visit("cell_adapthist", [&] { return cle::equalize_adapthist(in.image); });
  visit("cell_match", [&] { return cle::match_histograms(in.image, in.frame); });
  visit("cell_match_float", [&] { return cle::match_histograms(in.floats, in.frame_floats); });
  visit("cell_gray", [&] { return cle::rgb2gray(in.rgb); });
  visit("cell_stains", [&] { return cle::separate_stains(in.rgb); });
}

/// Likewise for those that give a column of a table.
template <class Visit>
void for_cell_columns(const cell_inputs& in, const Visit& visit) {
  using enum cle::property;
  const auto measure = [&](const char* name, const auto& labels, const auto& image,
                           const std::vector<cle::property>& properties) {
    visit(name, [&labels, &image, properties] {
      const cle::table rows = cle::measure_objects(labels, image, properties);
      const auto first = rows.numbers(rows.names().at(1));
      return std::vector(first.begin(), first.end());
    });
  };
  measure("cell_outline", in.labels, in.image, {perimeter_crofton, perimeter, euler_number});
  measure("cell_hull", in.frame_labels, in.frame, {solidity, feret_diameter_max});
  measure("cell_moments", in.labels, in.image, {eccentricity, orientation, moments_hu});
  measure("cell_median", in.labels, in.image, {median_intensity});
  measure("cell_texture", in.frame_labels, in.frame, {haralick});
  measure("cell_outline_3d", in.slab_labels, *in.slab, {euler_number, surface_area});
  measure("cell_hull_3d", in.slab_labels, *in.slab, {area_convex});
  visit("cell_pearson", [&] {
    return cle::measure_objects(in.labels, {{"a", in.image}, {"b", in.other}}, {pearson})
        .numbers("pearson_a_b");
  });
  visit("cell_overlaps",
        [&] { return cle::label_overlaps(in.labels, in.other_labels).numbers("pixels"); });
  visit("cell_peaks", [&] {
    return cle::peak_local_max(in.floats,
                               {.min_distance = 5, .threshold_abs = 1000, .subpixel = false})
        .numbers("intensity");
  });
  visit("cell_blobs", [&] { return cle::blob_log(in.frame_floats, 500).numbers("sigma"); });
}

inline void add_cells(const inputs& all, const cell_inputs& in) {
  using enum cle::property;
  const auto add = [](const char* name, const auto& work) { row(name, work); };
  for_cell_images(in, add);
  for_cell_columns(in, add);
  row("cell_compact",
      [&] { return cle::watershed(-in.frame_floats, in.frame_labels, {.compactness = 10}); });
  row("cell_lines",
      [&] { return cle::watershed(-in.frame_floats, in.frame_labels, {.watershed_line = true}); });
  row("cell_nuclei", [&] { return cle::segment_nuclei(in.frame); });
  row("shapes_100000", [labels = boxes(all.edge, {40, 50, 50})] {
    return cle::measure_objects(
        *labels, {area, surface_area, sphericity, euler_number, eccentricity, extent});
  });
  const auto discs = std::make_shared<cell_inputs::objects>(
      cle::connected_component_labeling(cle::push(dots(8 * all.edge))));
  row("shapes_100000_2d", [discs] {
    return cle::measure_objects(*discs, {area, perimeter, circularity, euler_number, eccentricity,
                                         solidity, feret_diameter_max});
  });
}

inline void save_cells(const cell_inputs& in, const saver& save) {
  for_cell_images(in, [&](const char* name, const auto& work) { save(name, sample_of(work())); });
  for_cell_columns(in, [&](const char* name, const auto& work) {
    const std::vector<double> column = work();
    save(name, std::vector<float>(column.begin(), column.end()));
  });
}

}  // namespace bench
