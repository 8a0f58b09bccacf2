// recipes FOLDER: runs the recipes of docs/recipes.md, checks their answers and draws their
// pictures.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <exception>
#include <filesystem>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#include <clespan/clespan.hpp>
#include <clespan/io/csv.hpp>

#include "common/preview.hpp"
#include "specimens.hpp"

namespace cle = clespan;
namespace fs = std::filesystem;
using cle::property;

namespace {

using plane = cle::device_view<const std::uint16_t, 2>;
using label_plane = cle::device_array<std::uint32_t, 2>;

void expect(bool holds, const std::string& what) {
  if (!holds) throw std::runtime_error("wrong " + what);
}

template <class Image, class Labels>
void draw(const fs::path& path, const Image& image, const Labels& labels) {
  write_picture(path, cle::pull<double>(image), cle::pull(labels));
}

label_plane nuclei_and_cytoplasm(const plane& dna, const plane& protein, const fs::path& folder) {
  const auto nuclei = cle::segment_nuclei(dna);
  const auto tissue = cle::threshold_li(cle::gaussian_blur(protein, 1));
  auto cells = cle::watershed(cle::distance_transform(nuclei == 0), nuclei, {.mask = tissue});
  const auto cytoplasm = cle::where(nuclei == 0, cells, 0U);

  const cle::table inner =
      cle::measure_objects(nuclei, {{"nucleus", protein}}, {property::median_intensity});
  const cle::table outer =
      cle::measure_objects(cytoplasm, {{"cytoplasm", protein}}, {property::median_intensity});
  const cle::table both = inner.join(outer);

  expect(both.filter("median_intensity_nucleus", 990, 1010)
                 .filter("median_intensity_cytoplasm", 500, 520)
                 .rows() == 4,
         "intensities");
  draw(folder / "cytoplasm.png", protein, cle::evaluate<std::uint32_t>(cytoplasm));
  return cells;
}

void spots_in_cells(const plane& probe, const label_plane& cells, const fs::path& folder) {
  cle::table spots = cle::blob_log(probe, 100, {.min_sigma = 1, .max_sigma = 3, .num_sigma = 5});
  spots.add("cell", cle::values_at(cells, spots));

  const auto spot_labels = cle::connected_component_labeling(cle::threshold_otsu(probe));
  cle::table rows = cle::measure_objects(cells, {property::area, property::circularity})
                        .join(cle::count_children(cells, spot_labels));
  cle::write_csv(folder / "cells.csv", rows.tag("file", "well A1.tif"));
  const auto busy = cle::keep_listed_labels(cells, rows.filter("children", 3, INFINITY));

  expect(std::ranges::equal(rows.numbers("children"), std::vector{3, 5, 0, 2}), "counts");
  expect(spots.rows() == 10 && spots.filter("cell", 2, 2).rows() == 5, "spots");
  draw(folder / "spots.png", cle::evaluate(probe + (150 * (cells != 0))), busy);
}

void time_lapse(const cle::device_array<std::uint16_t, 3>& film, const fs::path& folder) {
  const auto frames = cle::as_frames(film);
  const auto labels = cle::connected_component_labeling(cle::threshold_otsu(frames));
  const cle::table rows = cle::measure_objects(labels, {property::area, property::centroid})
                              .join(cle::link_objects(labels), {"frame", "label"});
  const auto tracks = cle::paint_column(labels, rows, "track");

  expect(rows.filter("track", 1, 1).rows() == 6 && rows.filter("parent_track", 2, 2).rows() == 6,
         "tracks");
  draw(folder / "tracks.png", cle::maximum_z_projection(labels.stack() != 0),
       cle::copy<std::uint32_t>(cle::maximum_z_projection(tracks.stack())));
}

void lungs_in_a_scan(const cle::device_array<std::int16_t, 3>& scan,
                     const cle::voxel_spacing& spacing, const fs::path& folder) {
  const auto air = cle::connected_component_labeling(scan < -400);
  const auto lungs = cle::remove_small_labels(cle::remove_labels_on_edges(air), 1000);
  const cle::table rows = cle::measure_objects(
      lungs, scan, {property::area, property::surface_area, property::mean_intensity},
      {.spacing = spacing});

  expect(rows.filter("area", 350'000, 364'000).filter("surface_area", 23'800, 24'800).rows() == 2,
         "lungs");
  draw(folder / "lungs.png", scan.slice(0, 15), lungs.slice(0, 15));
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("usage: recipes FOLDER");
  const fs::path folder = argv[1];
  fs::create_directories(folder);
  const auto channels = specimens::channels();
  const auto cells = nuclei_and_cytoplasm(channels.slice(0, 0), channels.slice(0, 1), folder);
  spots_in_cells(channels.slice(0, 2), cells, folder);
  time_lapse(specimens::film(), folder);
  lungs_in_a_scan(specimens::scan(), specimens::scan_spacing, folder);
  return 0;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
