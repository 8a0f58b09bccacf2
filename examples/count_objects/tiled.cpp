#include "tiled.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdint>
#include <iostream>
#include <string_view>
#include <type_traits>
#include <utility>

#include <clespan/clespan.hpp>
#include <clespan/io/csv.hpp>
#include <clespan/tiles/whole.hpp>

#include "common/gaps.hpp"
#include "common/input.hpp"
#include "common/preview.hpp"
#include "common/progress_bar.hpp"
#include "label_sink.hpp"
#include "nuclei.hpp"
#include "signal.hpp"

namespace cle = clespan;

namespace {

std::atomic<bool> interrupted{false};

/// Cancelling removes the unfinished file of labels, which dying would leave behind.
extern "C" void interrupt(int signal) {
  interrupted = true;
  static_cast<void>(std::signal(signal, SIG_DFL));
}

/// A signal that is ignored, as under nohup, stays so.
void cancel_on(int signal) {
  if (std::signal(signal, interrupt) == SIG_IGN) static_cast<void>(std::signal(signal, SIG_IGN));
}

/// The stopwatch, with a progress bar for the stage that is running.
struct stages {
  stopwatch* watch;
  progress_bar bar{};

  void lap(std::string_view stage) {
    bar.clear();
    watch->lap(stage);
  }
};

template <class T>
summary analyse(const cle::tiled_volume<T, 3>& stored, const arguments& asked,
                const cle::image_info& image, const cle::process_group& group, stages& watch) {
  const bool writes = group.rank() == 0;
  const cle::voxel_spacing spacing = measuring_spacing(image);
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): it changes if T is real
  cle::tiled_volume<T, 3> volume = stored;
  auto blurred = volume.map([&asked](const auto& tile) { return signal_of(tile, asked, false); });

  // Labelling takes the most memory, so this refuses a small budget before the first pass.
  const auto any_mask = [](const auto& tile) { return tile > 0.5F; };
  auto plan = cle::plan_labeling(blurred.map(any_mask));
  if constexpr (std::is_floating_point_v<T>) {
    if (cle::maximum_of_all_pixels(volume.map(is_missing<T>)) != 0) {
      volume = volume.map(fill_narrow_gaps<T>);
      blurred = volume.map([&asked](const auto& tile) { return signal_of(tile, asked, true); });
      plan = cle::plan_labeling(blurred.map(any_mask));
    }
  }
  std::cout << "tiles: " << plan.tile_count << " of " << plan.core_shape << ", in "
            << plan.peak_bytes << " bytes of device memory\n";
  watch.lap("plan");

  const auto above_given = [level = signal_level(asked, asked.level_given.value_or(0))](
                               const auto& tile) { return tile > level; };
  const auto mask = asked.level_given ? blurred.map(above_given) : cle::threshold_otsu(blurred);
  watch.lap("threshold");
  const auto labels = cle::connected_component_labeling(mask, cle::connectivity::box);
  watch.lap("label");
  const auto objects = cle::labels_statistics(labels, volume, {.spacing = spacing});
  watch.lap("measure");

  cle::table rows = cle::as_table(objects, {.volume = has_physical_sizes(image)});
  if (writes && !asked.csv.empty()) cle::write_csv(asked.csv, rows);
  if (!asked.labels.empty()) cle::pull(labels, label_sink(asked, image, group));
  watch.lap("write");

  const cle::shape<3> extents = volume.shape();
  const std::vector<std::uint64_t>& areas = labels.slice_areas();
  const auto z =
      static_cast<std::size_t>(std::max_element(areas.begin(), areas.end()) - areas.begin());
  picture_sink<T, double> values(extents[1], extents[2]);
  outline_sink outlines(extents[1], extents[2]);
  cle::pull(volume, values, {z, 0, 0});
  cle::pull(labels, outlines, {z, 0, 0});
  if (writes) write_picture(asked.preview, values.picture(), outlines.picture());
  watch.lap("preview");
  return {std::move(rows), z};
}

}  // namespace

summary analyse_in_tiles(const arguments& asked, const cle::image_info& image,
                         const std::vector<cle::device>& devices, const cle::process_group& group,
                         stopwatch& watch) {
  if (!asked.properties.empty() ||
      asked.method.value_or(cle::threshold_method::otsu) != cle::threshold_method::otsu) {
    throw cle::argument_error(
        "the image has to go into tiles, which take no --properties, and only otsu or a number as "
        "--threshold");
  }
  cancel_on(SIGINT);
  cancel_on(SIGTERM);
#ifdef SIGHUP
  cancel_on(SIGHUP);
#endif
  stages shown{&watch};
  const cle::tile_options options{
      .memory_budget = asked.memory,
      .devices = devices,
      .progress = [&](const cle::tile_progress& now) { shown.bar.show(now.fraction()); },
      .cancel = &interrupted};
  const auto analyse_source = [&](auto source) {
    return analyse(cle::tiled_volume(source, options, group), asked, image, group, shown);
  };
  if (asked.image.empty()) return analyse_source(generate_nuclei());
  return cle::visit_pixel_type(image.type, [&](auto zero) {
    return analyse_source(signal_source<decltype(zero)>(asked, chosen_signal(asked, image)));
  });
}
