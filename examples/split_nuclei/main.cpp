// Splits touching nuclei, measures a second channel in them and counts their neighbours. See
// docs/split-nuclei.md.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <iostream>
#include <utility>

#include <clespan/clespan.hpp>
#include <clespan/io/csv.hpp>

#include "arguments.hpp"
#include "common/gaps.hpp"
#include "common/input.hpp"
#include "common/outputs.hpp"
#include "common/preview.hpp"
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

/// A blur in pixel widths, as pixels along each axis. Slices that seem thinner than a pixel is wide
/// are blurred no further: in most such files the spacing is wrong.
std::array<double, 3> along_axes(double length, const cle::voxel_spacing& spacing) {
  return {length * (std::min)(spacing[2] / spacing[0], 1.0), length * spacing[2] / spacing[1],
          length};
}

cle::device_array<std::uint8_t, 3> find_foreground(const cle::device_array<float, 3>& stain,
                                                   const std::array<double, 3>& sigma) {
  auto mask = cle::threshold_otsu(has_gaps(stain) ? blur_around_gaps(stain, sigma)
                                                  : cle::gaussian_blur(stain, sigma));
  cle::binary_fill_holes(mask, mask);
  return mask;
}

/// Each nucleus is a hill in the distance to the background. Cutting `h` off each hill leaves one
/// flat top for all the bumps that no deeper valley parts, even for two of the same height. The
/// background is bottomless, so that a hill lower than `h` keeps its top.
label_image split(const cle::device_array<std::uint8_t, 3>& mask, const cle::voxel_spacing& spacing,
                  double h) {
  const auto distance = cle::distance_transform(mask, {.spacing = spacing});
  const auto smooth = cle::gaussian_blur(distance, along_axes(1, spacing));
  const auto hills = cle::evaluate(cle::where(mask, smooth, -INFINITY));
  const auto tops = cle::local_maxima(cle::reconstruction(hills - h, hills));
  const auto markers = cle::connected_component_labeling(tops);
  return cle::watershed(-hills, markers, {.mask = mask});
}

void run(const arguments& asked) {
  const cle::device device =
      asked.device.empty() ? cle::default_device() : cle::select_device(asked.device);
  std::cout << "device: " << device << '\n';
  const scene image = asked.image.empty() ? generate_scene() : read_scene(asked);
  if (asked.image.empty()) check_outputs(asked, image.info);
  print_spacing(image.info);
  const cle::voxel_spacing spacing = measuring_spacing(image.info);

  const auto mask = find_foreground(image.stain, along_axes(asked.sigma, spacing));
  const auto all =
      cle::remove_small_labels(split(mask, spacing, asked.waist * spacing[2]), asked.min_size);
  // A nucleus that the edge cuts cannot be measured, but is still a neighbour of the others.
  const auto graph = cle::touching_neighbors(
      cle::expand_labels(all, asked.reach * spacing[2], {.spacing = spacing}));
  const auto whole = cle::remove_labels_on_edges(
      all, {.axes = {!asked.keep_z_edges, true, true}, .ids = cle::label_ids::keep});

  auto rows = cle::labels_statistics(whole, image.signal, {.spacing = spacing});
  cle::csv_column neighbours{"neighbors", {}};
  for (auto& row : rows) {
    neighbours.values.push_back(static_cast<double>(graph.neighbors(row.label).size()));
    row.label = neighbours.values.size();
  }
  const auto labels = cle::relabel_sequential(whole);

  // Without any spacing, the volume counts pixels.
  const bool with_volume = has_physical_sizes(image.info) || image.info.unit.empty();
  cle::write_csv(asked.csv, rows, {.volume = with_volume, .columns = {neighbours}});
  if (!asked.labels.empty()) write_labels(asked, labels, image.info);
  const std::size_t z = fullest_slice(cle::evaluate(labels != 0));
  write_preview(asked.preview, image.stain, labels, z);

  std::cout << "dropped on the edge: " << graph.size() - rows.size() << '\n';
  std::cout << "objects: " << rows.size() << '\n';
  if (!asked.labels.empty()) std::cout << "labels: " << asked.labels.string() << '\n';
  std::cout << "table: " << asked.csv.string() << '\n';
  std::cout << "preview: " << asked.preview.string() << '\n';
  if (labels.extent(0) > 1) std::cout << "  (the slice at z = " << z << ")\n";
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const auto parsed = parse_arguments(argc, argv);
    if (const int* status = std::get_if<int>(&parsed)) return *status;
    run(std::get<arguments>(parsed));
    return 0;
  } catch (const std::exception& failure) {
    return report_failure("split_nuclei", failure);
  }
}
