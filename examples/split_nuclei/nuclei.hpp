#pragma once

// The analysis, for arrays and for tiles alike.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iostream>
#include <utility>
#include <vector>

#include <clespan/clespan.hpp>
#include <clespan/io/csv.hpp>

#include "arguments.hpp"
#include "common/input.hpp"
#include "common/outputs.hpp"
#include "common/properties.hpp"
#include "scene.hpp"

/// What is left to tell once the labels and the preview are written.
struct summary {
  clespan::table rows;
  std::size_t dropped = 0;
  double diameter = 0;
  std::size_t preview_slice = 0;
};

inline clespan::nuclei_options recipe_for(const arguments& asked,
                                          const clespan::voxel_spacing& spacing) {
  // Slices that seem thinner than a pixel is wide count as that wide: in most such files the
  // spacing is wrong.
  return {.diameter = asked.diameter,
          .spacing = {std::max(spacing[0] / spacing[2], 1.0), spacing[1] / spacing[2], 1},
          .dark = asked.dark,
          .sigma = asked.sigma,
          .background = asked.background,
          .method = asked.method.value_or(clespan::threshold_method::li),
          .threshold = asked.level_given,
          .waist = asked.waist,
          .min_size = asked.min_size};
}

/// Pairs of channels are the nuclei's and the measured one.
template <class Labels, class Image>
void add_properties(clespan::table& rows, const Labels& labels, const scene<Image>& image,
                    const arguments& asked, const clespan::voxel_spacing& spacing) {
  std::vector<clespan::property> own;
  std::vector<clespan::property> of_pairs;
  for (const clespan::property which : asked.properties)
    (which < clespan::property::pearson ? own : of_pairs).push_back(which);
  add_new_columns(rows, clespan::measure_objects(labels, image.signal, own, {.spacing = spacing}));
  add_new_columns(
      rows, clespan::measure_objects(labels, {{"nuclei", image.stain}, {"measured", image.signal}},
                                     of_pairs));
}

/// Returns the labels, and fills `found` but for the preview.
template <class Image>
auto find_and_measure(const scene<Image>& image, const arguments& asked,
                      const clespan::image_info& info, summary& found) {
  namespace cle = clespan;
  const cle::voxel_spacing spacing = measuring_spacing(info);
  cle::nuclei_options options = recipe_for(asked, spacing);
  if (!options.diameter) options.diameter = cle::estimate_nucleus_diameter(image.stain, options);
  found.diameter = *options.diameter;
  const auto all = cle::segment_nuclei(image.stain, options);

  // A nucleus that the edge cuts cannot be measured, but is still a neighbour of the others.
  const auto graph = cle::touching_neighbors(
      cle::expand_labels(all, asked.reach * spacing[2], {.spacing = spacing}));
  const bool drops_edges = !asked.keep_edges;
  const auto whole = cle::remove_labels_on_edges(
      all, {.axes = {drops_edges && !asked.keep_z_edges, drops_edges, drops_edges},
            .ids = cle::label_ids::keep});

  auto rows = cle::labels_statistics(whole, image.signal, {.spacing = spacing});
  cle::csv_column neighbours{"neighbors", {}};
  for (auto& row : rows) {
    neighbours.values.push_back(static_cast<double>(graph.neighbors(row.label).size()));
    row.label = neighbours.values.size();
  }
  auto labels = cle::relabel_sequential(whole);

  // Without any spacing, the volume counts pixels.
  const bool with_volume = has_physical_sizes(info) || info.unit.empty();
  found.rows = cle::as_table(rows, {.volume = with_volume, .columns = {neighbours}});
  found.dropped = graph.size() - rows.size();
  if (!asked.properties.empty())
    add_properties(found.rows, labels, image, asked, with_volume ? spacing : cle::voxel_spacing());
  return labels;
}
