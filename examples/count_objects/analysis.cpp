#include "analysis.hpp"

#include <algorithm>
#include <cstdint>
#include <iostream>
#include <optional>
#include <utility>
#include <vector>

#include <clespan/clespan.hpp>
#include <clespan/io/csv.hpp>

#include "common/batch.hpp"
#include "common/gaps.hpp"
#include "common/input.hpp"
#include "common/outputs.hpp"
#include "common/preview.hpp"
#include "common/stopwatch.hpp"
#include "common/tiles.hpp"
#include "nuclei.hpp"
#include "signal.hpp"
#include "tiled.hpp"

namespace cle = clespan;

namespace {

template <class Real>
cle::device_array<std::uint8_t, 3> foreground_of(const cle::device_array<Real, 3>& signal,
                                                 const arguments& asked) {
  if (asked.level_given) return cle::evaluate(signal > signal_level(asked, *asked.level_given));
  if (asked.method) return cle::evaluate(signal > cle::threshold_value(signal, *asked.method));
  return cle::threshold_otsu(signal);
}

template <class T>
summary analyse(cle::device_array<T, 3> volume, const arguments& asked,
                const cle::image_info& image, stopwatch& watch) {
  const cle::voxel_spacing spacing = measuring_spacing(image);
  watch.lap(asked.image.empty() ? "generate" : "load");
  const bool gaps = has_gaps(volume);
  if (gaps) volume = fill_narrow_gaps(volume);
  auto blurred = signal_of(volume, asked, gaps);
  watch.lap("blur");
  auto mask = foreground_of(blurred, asked);
  watch.lap("threshold");
  blurred = {};  // the labels take its memory
  auto labels = cle::connected_component_labeling(mask, cle::connectivity::box);
  watch.lap("label");
  auto objects = cle::labels_statistics(labels, volume, {.spacing = spacing});
  cle::table rows = cle::as_table(objects, {.volume = has_physical_sizes(image)});
  add_properties(rows, labels, volume, asked, image);
  watch.lap("measure");

  const std::size_t z = fullest_slice(mask);
  if (!asked.csv.empty()) cle::write_csv(asked.csv, rows);
  if (!asked.labels.empty()) write_labels(asked, labels, image);
  watch.lap("write");
  write_preview(asked.preview, volume, labels, z);
  watch.lap("preview");
  return {std::move(rows), z};
}

summary analyse_whole(const arguments& asked, const cle::image_info& image, stopwatch& watch) {
  if (asked.image.empty()) return analyse(cle::push(generate_nuclei()), asked, image, watch);
  return cle::visit_pixel_type(image.type, [&](auto zero) {
    return analyse(load_signal<decltype(zero)>(asked, chosen_signal(asked, image)), asked, image,
                   watch);
  });
}

/// Prints and returns the facts of the image, with the type of the pixels that will be analysed.
cle::image_info describe_image(const arguments& asked) {
  if (asked.image.empty()) {
    std::cout << "image: generated nuclei, " << nuclei_shape() << " uint16\n";
    return {cle::pixel_type::uint16, nuclei_shape()};
  }
  cle::image_info info = read_info(asked);
  const image_signal signal = chosen_signal(asked, info);
  std::cout << "image: " << asked.image.string() << ", " << info.shape << ' '
            << cle::name_of(info.type);
  if (!signal) std::cout << ", brightness of RGB";
  if (signal && info.channels > 1) std::cout << ", channel " << *signal << " of " << info.channels;
  if (info.time_points > 1)
    std::cout << ", time " << asked.time.value_or(0) << " of " << info.time_points;
  if (info.series > 1) std::cout << ", series " << asked.series << " of " << info.series;
  if (info.levels > 1) std::cout << ", level " << asked.level << " of " << info.levels;
  std::cout << '\n';
  print_spacing(info);
  if (!signal) info.type = cle::pixel_type::float32;
  return info;
}

/// Nothing if the image does not fit the device or the budget.
std::optional<summary> analyse_if_it_fits(const arguments& asked, const cle::image_info& image,
                                          stopwatch& watch) {
  const std::size_t pixel =
      cle::visit_pixel_type(image.type, [](auto zero) { return sizeof zero; });
  const std::size_t widest = std::max(pixel, sizeof(float));
  const std::size_t at_once = pixel + (2 * widest) + 2;  // the blur's two arrays, and some room
  std::optional<summary> found;
  try_whole(asked, image, at_once, widest, [&] { found = analyse_whole(asked, image, watch); });
  return found;
}

void report(const arguments& asked, const cle::image_info& image, const summary& found) {
  std::cout << "objects: " << found.rows.rows() << '\n';
  if (!asked.labels.empty()) std::cout << "labels: " << asked.labels.string() << '\n';
  if (!asked.csv.empty()) std::cout << "table: " << asked.csv.string() << '\n';
  std::cout << "preview: " << std::filesystem::absolute(asked.preview).string() << '\n';
  if (image.shape[0] > 1) std::cout << "  (the slice at z = " << found.preview_slice << ")\n";
}

}  // namespace

int count_objects(const arguments& asked, const cle::process_group& group) {
  const std::vector<cle::device> devices = choose_devices(asked, group);
  const cle::device& device = devices.front();
  std::optional<cle::profiler> profiler;
  if (group.rank() == 0 && !asked.trace.empty()) profiler.emplace(device);

  const auto count_one = [&](const image_arguments& image_at_hand) {
    arguments one = asked;
    static_cast<image_arguments&>(one) = image_at_hand;
    stopwatch watch(device);
    const cle::image_info image = describe_image(one);
    if (group.rank() == 0) check_outputs(one, image, {{"--trace", one.trace}});
    std::optional<summary> found =
        group.size() == 1 ? analyse_if_it_fits(one, image, watch) : std::nullopt;
    if (!found) found = analyse_in_tiles(one, image, devices, group, watch);
    report(one, image, *found);
    return std::move(found->rows);
  };
  const int status = analyse_all("count_objects", asked, "objects.csv", count_one, group);

  if (device.programs().compiled > 0) {
    std::cout << "The times include compiling kernels, which later runs take from a cache.\n";
  }
  if (profiler) {
    profiler->write_trace(asked.trace);
    std::cout << '\n' << *profiler << "trace: " << asked.trace.string() << '\n';
  }
  return status;
}
