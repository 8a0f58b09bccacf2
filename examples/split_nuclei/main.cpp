// Splits touching nuclei, measures a second channel in them and counts their neighbours. See
// docs/split-nuclei.md.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <iostream>
#include <utility>
#include <vector>

#include <clespan/clespan.hpp>
#include <clespan/io/csv.hpp>

#include "arguments.hpp"
#include "common/batch.hpp"
#include "common/gaps.hpp"
#include "common/input.hpp"
#include "common/outputs.hpp"
#include "common/preview.hpp"
#include "common/properties.hpp"
#include "scene.hpp"

namespace cle = clespan;

namespace {

using label_image = cle::device_array<std::uint32_t, 3>;

cle::device_array<float, 3> mended(cle::device_array<float, 3> image) {
  return has_gaps(image) ? fill_narrow_gaps(image) : std::move(image);
}

scene read_scene(const arguments& asked) {
  cle::image_info info = read_info(asked);
  const image_signal stain = chosen_signal(asked, info);
  image_signal signal = asked.measure;
  if (!signal && stain) signal = info.channels > 1 && *stain == 0 ? 1 : 0;
  std::cout << "image: " << asked.image.string() << ", " << info.shape << ", nuclei in "
            << name_of(stain) << ", measured in " << name_of(signal) << '\n';
  const cle::voxel_spacing file = info.spacing;
  if (asked.z_step > 0) {
    info.spacing = {asked.z_step * file[2], file[1], file[2]};
    if (!file.is_known(2)) info.unit.clear();  // all is in pixel widths then
    if (file.is_known(2) && !file.is_known(1)) info.spacing = info.spacing.with_unknown(1);
  } else if (!file.is_known(0)) {
    // Where nobody gives the step, slices are taken to be a pixel's width apart.
    info.spacing = {file[2], file[1], file[2]};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (!file.is_known(axis)) info.spacing = info.spacing.with_unknown(axis);
    }
  }
  check_outputs(asked, info);
  return {mended(load_signal<float>(asked, stain)), mended(load_signal<float>(asked, signal)),
          info};
}

label_image find_nuclei(const scene& image, const arguments& asked,
                        const cle::voxel_spacing& spacing) {
  // Slices that seem thinner than a pixel is wide count as that wide: in most such files the
  // spacing is wrong.
  cle::nuclei_options options{
      .diameter = asked.diameter,
      .spacing = {std::max(spacing[0] / spacing[2], 1.0), spacing[1] / spacing[2], 1},
      .dark = asked.dark,
      .sigma = asked.sigma,
      .background = asked.background,
      .method = asked.method.value_or(cle::threshold_method::li),
      .threshold = asked.level_given,
      .waist = asked.waist,
      .min_size = asked.min_size};
  if (!options.diameter) options.diameter = cle::estimate_nucleus_diameter(image.stain, options);
  std::cout << "diameter: " << std::round(*options.diameter * 10) / 10 << " pixels\n";
  return cle::segment_nuclei(image.stain, options);
}

/// Pairs of channels are the nuclei's and the measured one.
void add_properties(cle::table& rows, const label_image& labels, const scene& image,
                    const arguments& asked, const cle::voxel_spacing& spacing) {
  std::vector<cle::property> own;
  std::vector<cle::property> of_pairs;
  for (const cle::property which : asked.properties)
    (which < cle::property::pearson ? own : of_pairs).push_back(which);
  add_new_columns(rows, cle::measure_objects(labels, image.signal, own, {.spacing = spacing}));
  add_new_columns(
      rows, cle::measure_objects(labels, {{"nuclei", image.stain}, {"measured", image.signal}},
                                 of_pairs));
}

cle::table analyse(const arguments& asked) {
  const scene image = asked.image.empty() ? generate_scene() : read_scene(asked);
  if (asked.image.empty()) check_outputs(asked, image.info);
  print_spacing(image.info);
  const cle::voxel_spacing spacing = measuring_spacing(image.info);

  const auto all = find_nuclei(image, asked, spacing);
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
  const auto labels = cle::relabel_sequential(whole);

  // Without any spacing, the volume counts pixels.
  const bool with_volume = has_physical_sizes(image.info) || image.info.unit.empty();
  cle::table measured = cle::as_table(rows, {.volume = with_volume, .columns = {neighbours}});
  if (!asked.properties.empty())
    add_properties(measured, labels, image, asked, with_volume ? spacing : cle::voxel_spacing());
  if (!asked.csv.empty()) cle::write_csv(asked.csv, measured);
  if (!asked.labels.empty()) write_labels(asked, labels, image.info);
  const std::size_t z = fullest_slice(cle::evaluate(labels != 0));
  write_preview(asked.preview, image.stain, labels, z);

  std::cout << "dropped on the edge: " << graph.size() - rows.size() << '\n';
  std::cout << "objects: " << rows.size() << '\n';
  if (!asked.labels.empty()) std::cout << "labels: " << asked.labels.string() << '\n';
  std::cout << "table: " << asked.csv.string() << '\n';
  std::cout << "preview: " << asked.preview.string() << '\n';
  if (labels.extent(0) > 1) std::cout << "  (the slice at z = " << z << ")\n";
  return measured;
}

int run(const arguments& asked) {
  const cle::device device =
      asked.device.empty() ? cle::default_device() : cle::select_device(asked.device);
  std::cout << "device: " << device << '\n';
  return analyse_all("split_nuclei", asked, "nuclei.csv",
                     [&](const image_arguments& image_at_hand) {
                       arguments one = asked;
                       static_cast<image_arguments&>(one) = image_at_hand;
                       if (one.csv.empty() && !one.is_one_of_many)
                         one.csv = one.default_output("_nuclei.csv");
                       return analyse(one);
                     });
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const auto parsed = parse_arguments(argc, argv);
    if (const int* status = std::get_if<int>(&parsed)) return *status;
    return run(std::get<arguments>(parsed));
  } catch (const std::exception& failure) {
    return report_failure("split_nuclei", failure);
  }
}
