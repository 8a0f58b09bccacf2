#include "analysis.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <utility>
#include <vector>

#include "common/batch.hpp"
#include "common/gaps.hpp"
#include "common/label_sink.hpp"
#include "common/tiled_outputs.hpp"
#include "common/tiles.hpp"
#include "nuclei.hpp"

namespace cle = clespan;

namespace {

/// The image at hand, and which of its signals are used.
struct subject {
  cle::image_info info;
  image_signal stain{};
  image_signal signal{};
};

subject describe_image(const arguments& asked) {
  if (asked.image.empty()) return {generated_info()};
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
  return {info, stain, signal};
}

scene<cle::device_array<float, 3>> load_scene(const arguments& asked, const subject& image) {
  if (asked.image.empty()) {
    const auto made = generate_scene();
    return {cle::push(made.stain), cle::push(made.signal)};
  }
  const auto load = [&](image_signal signal) {
    cle::device_array<float, 3> pixels = load_signal<float>(asked, signal);
    return has_gaps(pixels) ? fill_narrow_gaps(pixels) : std::move(pixels);
  };
  return {load(image.stain), load(image.signal)};
}

summary analyse_whole(const arguments& asked, const subject& image) {
  const auto channels = load_scene(asked, image);
  summary found;
  const auto labels = find_and_measure(channels, asked, image.info, found);
  if (!asked.labels.empty()) write_labels(asked, labels, image.info);
  found.preview_slice = fullest_slice(cle::evaluate(labels != 0));
  write_preview(asked.preview, channels.stain, labels, found.preview_slice);
  return found;
}

scene<cle::tiled_volume<float, 3>> open_scene(const arguments& asked, const subject& image,
                                              const cle::tile_options& options,
                                              const cle::process_group& group) {
  if (asked.image.empty()) {
    auto made = generate_scene();
    return {cle::tiled_volume(std::move(made.stain), options, group),
            cle::tiled_volume(std::move(made.signal), options, group)};
  }
  const auto open = [&](image_signal signal) {
    const cle::tiled_volume volume(signal_source<float>(asked, signal), options, group);
    const bool is_real =
        image.info.type == cle::pixel_type::float32 || image.info.type == cle::pixel_type::float64;
    const bool has_gaps = is_real && cle::maximum_of_all_pixels(volume.map(is_missing<float>)) != 0;
    return has_gaps ? volume.map(fill_narrow_gaps<float>) : volume;
  };
  const cle::tiled_volume<float, 3> stain = open(image.stain);
  return {stain, image.signal == image.stain ? stain : open(image.signal)};
}

summary analyse_in_tiles(const arguments& asked, const subject& image,
                         const std::vector<cle::device>& devices, const cle::process_group& group) {
  progress_bar bar;
  const cle::tile_options options = options_for_tiles(asked, devices, bar);
  std::cout << "tiles: the image is analysed in parts\n";
  print_scratch(asked, image.info, cle::nuclei_scratch_per_pixel);
  const auto channels = open_scene(asked, image, options, group);
  summary found;
  const auto labels = find_and_measure(channels, asked, image.info, found);
  if (!asked.labels.empty()) cle::pull(labels, label_sink(asked, image.info, group));
  const auto areas = cle::pull(cle::sum_x_projection(
      cle::sum_x_projection(labels.map([](const auto& tile) { return tile != 0; }))));
  found.preview_slice =
      static_cast<std::size_t>(std::max_element(areas.begin(), areas.end()) - areas.begin());
  write_preview(asked.preview, channels.stain, labels, found.preview_slice, group);
  return found;
}

void report(const arguments& asked, const cle::image_info& image, const summary& found) {
  std::cout << "diameter: " << std::round(found.diameter * 10) / 10 << " pixels\n";
  std::cout << "dropped on the edge: " << found.dropped << '\n';
  std::cout << "objects: " << found.rows.rows() << '\n';
  if (!asked.labels.empty()) std::cout << "labels: " << asked.labels.string() << '\n';
  std::cout << "table: " << asked.csv.string() << '\n';
  std::cout << "preview: " << asked.preview.string() << '\n';
  if (image.shape[0] > 1) std::cout << "  (the slice at z = " << found.preview_slice << ")\n";
}

}  // namespace

int split_nuclei(const arguments& asked, const cle::process_group& group) {
  const std::vector<cle::device> devices = choose_devices(asked, group);
  const auto split_one = [&](const image_arguments& image_at_hand) {
    arguments one = asked;
    static_cast<image_arguments&>(one) = image_at_hand;
    if (one.csv.empty() && !one.is_one_of_many) one.csv = one.default_output("_nuclei.csv");
    const subject image = describe_image(one);
    if (group.rank() == 0) check_outputs(one, image.info);
    print_spacing(image.info);
    summary found;
    constexpr std::size_t arrays_at_once = 10;
    if (group.size() > 1 || !try_whole(one, image.info, arrays_at_once * sizeof(float),
                                       sizeof(float), [&] { found = analyse_whole(one, image); })) {
      found = analyse_in_tiles(one, image, devices, group);
    }
    if (group.rank() == 0 && !one.csv.empty()) cle::write_csv(one.csv, found.rows);
    report(one, image.info, found);
    return std::move(found.rows);
  };
  return analyse_all("split_nuclei", asked, "nuclei.csv", split_one, group);
}
