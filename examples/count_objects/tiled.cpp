#include "tiled.hpp"

#include <algorithm>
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
#include "common/label_sink.hpp"
#include "common/tiled_outputs.hpp"
#include "common/tiles.hpp"
#include "nuclei.hpp"
#include "signal.hpp"

namespace cle = clespan;

namespace {

/// The stopwatch, with a progress bar for the stage that is running.
struct stages {
  stopwatch* watch;
  progress_bar bar{};

  void lap(std::string_view stage) {
    bar.clear();
    watch->lap(stage);
  }
};

template <class Real>
cle::tiled_volume<std::uint8_t, 3> foreground_of(const cle::tiled_volume<Real, 3>& signal,
                                                 const arguments& asked) {
  if (!asked.level_given && !asked.method) return cle::threshold_otsu(signal);
  const double level = asked.level_given ? signal_level(asked, *asked.level_given)
                                         : cle::threshold_value(signal, *asked.method);
  return signal.map([level](const auto& tile) { return tile > level; });
}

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
  print_scratch(asked, image, sizeof(std::uint32_t) + 0.25);
  watch.lap("plan");

  const auto mask = foreground_of(blurred, asked);
  watch.lap("threshold");
  const auto labels = cle::connected_component_labeling(mask, cle::connectivity::box);
  watch.lap("label");
  const auto objects = cle::labels_statistics(labels, volume, {.spacing = spacing});
  cle::table rows = cle::as_table(objects, {.volume = has_physical_sizes(image)});
  add_properties(rows, labels, volume, asked, image);
  watch.lap("measure");

  if (writes && !asked.csv.empty()) cle::write_csv(asked.csv, rows);
  if (!asked.labels.empty()) cle::pull(labels, label_sink(asked, image, group));
  watch.lap("write");

  const std::vector<std::uint64_t>& areas = labels.slice_areas();
  const auto z =
      static_cast<std::size_t>(std::max_element(areas.begin(), areas.end()) - areas.begin());
  write_preview(asked.preview, volume, labels, z, group);
  watch.lap("preview");
  return {std::move(rows), z};
}

}  // namespace

summary analyse_in_tiles(const arguments& asked, const cle::image_info& image,
                         const std::vector<cle::device>& devices, const cle::process_group& group,
                         stopwatch& watch) {
  stages shown{&watch};
  const cle::tile_options options = options_for_tiles(asked, devices, shown.bar);
  const auto analyse_source = [&](auto source) {
    return analyse(cle::tiled_volume(source, options, group), asked, image, group, shown);
  };
  if (asked.image.empty()) return analyse_source(generate_nuclei());
  return cle::visit_pixel_type(image.type, [&](auto zero) {
    return analyse_source(signal_source<decltype(zero)>(asked, chosen_signal(asked, image)));
  });
}
