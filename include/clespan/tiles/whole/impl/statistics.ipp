#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string_view>
#include <vector>

#include <clespan/ops/measure/impl/label_sums.hpp>
#include <clespan/ops/measure/impl/pixel_size.hpp>
#include <clespan/ops/measure/impl/record_reader.hpp>
#include <clespan/ops/measure/impl/rows.hpp>
#include <clespan/tiles/whole/label_totals.hpp>
#include <clespan/tiles/whole/passes.hpp>
#include <clespan/tiles/whole/statistics.hpp>

namespace clespan::detail {

/// One pass through a volume of labels, which fetches the intensities of each core beside it.
class tiled_measurement {
 public:
  tiled_measurement(const volume_state& labels, const volume_state& intensity,
                    const statistics_options& options);

  [[nodiscard]] std::vector<label_statistics<3>> rows();

 private:
  static constexpr std::string_view name = "labels_statistics";

  struct loaded_tile {
    const operation* op;
    array_ref pixels;
    array_ref labels;  // of the core
    tile_place place;
  };

  /// Whether the intensities are the pixels that the labels come from.
  [[nodiscard]] bool measures_source() const {
    return intensity_.origin == labels_.origin && !intensity_.step;
  }

  /// Appends the records of a part of the core, or if that fails none.
  void measure(const loaded_tile& tile, const box& part, std::vector<std::uint32_t>& records);

  array_ref intensities(const loaded_tile& tile, const box& part);

  array_ref intensities_with_halo(const loaded_tile& tile, const box& part, const dims& reach);

  volume_state labels_;
  volume_state intensity_;
  bool of_themselves_;
  bool with_background_;
  double voxel_volume_;
  label_totals totals_;
  std::mutex source_turn_;
  std::mutex halo_turn_;
  dims intensity_halo_;  // the widest that a tile has needed
};

CLESPAN_DECL tiled_measurement::tiled_measurement(const volume_state& labels,
                                                  const volume_state& intensity,
                                                  const statistics_options& options)
    : labels_(labels),
      intensity_(intensity),
      of_themselves_(labels.origin == intensity.origin && labels.step == intensity.step),
      with_background_(options.include_background),
      voxel_volume_(pixel_size(name, options.spacing, labels.source.extents).volume()),
      totals_(intensity.type) {
  require_shape(name, "intensity", intensity.source.extents, labels.source.extents);
  if (!of_themselves_) intensity.require_any_tiles(name, "intensity");
  for (const std::size_t extent : intensity.source.extents) {
    intensity_halo_.push_back(useful_halo(intensity.options.halo[intensity_halo_.size()], extent));
  }
  if (labels.origin == intensity.origin && labels.cache) intensity_.cache = labels.cache;
  if (measures_source()) labels_.kept = nullptr;  // so that the tiles are filled
  if (labels.source.concurrent) return;
  // Both volumes may read one source.
  labels_.source.move = [this, &labels](const box& part, void* pixels) {
    const std::lock_guard lock(source_turn_);
    labels.source.move(part, pixels);
  };
}

CLESPAN_DECL std::vector<label_statistics<3>> tiled_measurement::rows() {
  std::mutex mutex;
  volume_passes(name, labels_, 1)
      .run([&](const operation& op, const array_ref& pixels, const tile_place& place) {
        static_cast<void>(op.volume_of({nullptr, labels_.type, labels_.source.extents, 0, {}}));
        std::vector<std::uint32_t> records;
        const loaded_tile tile{&op, pixels, labels_.core(op, pixels, place), place};
        if (labels_.has_grid()) {  // halved here, the tile need not be labelled again
          in_halves(place, [&](const tile_place& part) { measure(tile, part.core, records); });
        } else {
          measure(tile, place.core, records);
        }
        const std::lock_guard lock(mutex);
        if (!place.probe) totals_.add(records);
      });
  const team& members = labels_.members();
  if (members.size > 1) {
    // In order of rank, so that all round alike.
    const std::vector<std::uint32_t> all = gather_values(members, totals_.records());
    totals_ = label_totals(intensity_.type);
    totals_.add(all);
  }
  std::vector<label_statistics<3>> found;
  const std::vector<std::uint32_t>& records = totals_.records();
  found.reserve(records.size() / totals_.format().words());
  for (std::size_t at = 0; at < records.size(); at += totals_.format().words()) {
    found.push_back(totals_.format().read(&records[at]));
    found.back().voxel_volume = voxel_volume_;
  }
  return found;
}

CLESPAN_DECL void tiled_measurement::measure(const loaded_tile& tile, const box& part,
                                             std::vector<std::uint32_t>& records) {
  const operation& op = *tile.op;
  const array_ref labels = op.input("labels", part_of(tile.labels, tile.place.core, part));
  const array_ref table =
      sum_labels(op, labels, of_themselves_ ? labels : intensities(tile, part), with_background_);
  const dims origin = in_three_axes(part).origin;
  std::vector<std::uint32_t> found;
  const auto keep = [&](std::size_t, const std::uint32_t* record) {
    if (label_record_format::area(record) > 0) totals_.move_to(origin, record, found);
  };
  for_each_record(op, table, totals_.format().words(), keep);
  records.insert(records.end(), found.begin(), found.end());
}

CLESPAN_DECL array_ref tiled_measurement::intensities(const loaded_tile& tile, const box& part) {
  const operation& op = *tile.op;
  if (measures_source()) {
    return op.input("intensity", part_of(tile.pixels, tile.place.outer, part));
  }
  const auto widened = [&](const dims& needed) {
    const std::lock_guard lock(halo_turn_);
    raise_to(intensity_halo_, needed);
    return intensity_halo_;
  };
  for (dims needed(part.extents.size());;) {
    try {
      return intensities_with_halo(tile, part, widened(needed));
    } catch (const halo_too_narrow& narrow) {
      needed = narrow.needed;
    }
  }
}

CLESPAN_DECL array_ref tiled_measurement::intensities_with_halo(const loaded_tile& tile,
                                                                const box& part,
                                                                const dims& reach) {
  const operation& op = *tile.op;
  tile_place place{0, part, part, tile.place.lane, tile.place.probe, reach, tile.place.volume};
  for (std::size_t axis = 0; axis < part.extents.size(); ++axis) {
    const std::size_t beyond =
        labels_.source.extents[axis] - part.origin[axis] - part.extents[axis];
    const std::size_t before = (std::min)(reach[axis], part.origin[axis]);
    place.outer.origin[axis] -= before;
    place.outer.extents[axis] += before + (std::min)(reach[axis], beyond);
  }
  const array_ref pixels = op.temporary(intensity_.source.type, place.outer.extents);
  pixels.memory->acquire(op.line(), use::write);
  region_transfer(op.line(), direction::to_device, intensity_.source, source_turn_,
                  intensity_.cache.get())
      .move(place.outer, pixels);
  return intensity_.core(op, pixels, place);
}

template <std::size_t Rank>
std::vector<label_statistics<Rank>> measure_volume(const volume_state& labels,
                                                   const volume_state& intensity,
                                                   const statistics_options& options) {
  return narrowed<Rank, label_statistics>(tiled_measurement(labels, intensity, options).rows());
}

#ifdef CLESPAN_COMPILING_BODIES
template std::vector<label_statistics<1>> measure_volume<1>(const volume_state&,
                                                            const volume_state&,
                                                            const statistics_options&);
template std::vector<label_statistics<2>> measure_volume<2>(const volume_state&,
                                                            const volume_state&,
                                                            const statistics_options&);
template std::vector<label_statistics<3>> measure_volume<3>(const volume_state&,
                                                            const volume_state&,
                                                            const statistics_options&);
#endif

}  // namespace clespan::detail
