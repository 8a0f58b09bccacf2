#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/engines/otsu.hpp>
#include <clespan/ops/measure/impl/label_sums.hpp>
#include <clespan/ops/measure/impl/record_reader.hpp>
#include <clespan/ops/measure/impl/shape_sums.hpp>
#include <clespan/tiles/whole/object_batches.hpp>
#include <clespan/tiles/whole/tiled_objects.hpp>
#include <clespan/tiles/whole/volume_parts.hpp>

namespace clespan::detail {

/// One pass, in which `sum` gives the records of a core; none, if it has no objects.
CLESPAN_DECL label_totals
total_records(std::string_view name, const joined_volumes& inputs, pixel_type type,
              function_ref<array_ref(const operation&, const array_ref&, const tile_place&)> sum) {
  require_spatial_extents(name, inputs.lead().source.extents);
  std::mutex mutex;
  label_totals totals(type);
  volume_passes(name, inputs.lead(), 1)
      .run([&](const operation& op, const array_ref& pixels, const tile_place& place) {
        const array_ref table = sum(op, pixels, place);
        if (place.probe || !table.memory) return;
        const dims origin = in_three_axes(place.core).origin;
        std::vector<std::uint32_t> records;
        for_each_record(op, table, totals.format().words(),
                        [&](std::size_t, const std::uint32_t* record) {
                          if (label_record_format::area(record) > 0)
                            totals.move_to(origin, record, records);
                        });
        const std::lock_guard lock(mutex);
        totals.add(records);
      });
  const team& members = inputs.lead().members();
  if (members.size == 1) return totals;
  label_totals all(type);  // in order of rank, so that all round alike
  all.add(gather_values(members, totals.records()));
  return all;
}

CLESPAN_DECL label_totals sum_in_tiles(std::string_view name, const volume_state& labels,
                                       const volume_state* intensity, bool with_background) {
  std::vector<named_volume> given{{"labels", labels}};
  if (intensity != nullptr) given.push_back({"intensity", *intensity});
  const joined_volumes inputs(name, given);
  return total_records(name, inputs, given.back().volume.type,
                       [&](const operation& op, const array_ref& pixels, const tile_place& place) {
                         const array_ref ids = inputs.read(0, op, pixels, place);
                         return sum_labels(
                             op, ids, inputs.size() > 1 ? inputs.read(1, op, pixels, place) : ids,
                             with_background);
                       });
}

CLESPAN_DECL std::vector<label_statistics<3>> rows_of(label_totals totals, double voxel_volume) {
  std::vector<label_statistics<3>> rows;
  const std::vector<std::uint32_t>& records = totals.records();
  rows.reserve(records.size() / totals.format().words());
  for (std::size_t at = 0; at < records.size(); at += totals.format().words())
    rows.emplace_back(totals.format().read(&records[at])).voxel_volume = voxel_volume;
  return rows;
}

CLESPAN_DECL bool is_at_end(const label_statistics<3>& row, const dims& extents, std::size_t axis) {
  const std::size_t own = axis + 3 - extents.size();
  return extents[axis] > 1 &&
         (row.bbox_min.at(own) == 0 || row.bbox_max.at(own) + 1 == extents[axis]);
}

/// The place in `rows` of each rank from `first_rank` on.
template <class Row>
dims places_among(const std::vector<Row>& rows, const operation& op, const label_index& index,
                  std::size_t first_rank = 1) {
  const std::vector<std::uint32_t> ids = download<std::uint32_t>(op.line(), index.ids());
  dims places;
  for (std::size_t rank = first_rank; rank < ids.size(); ++rank) {
    const auto found = std::partition_point(rows.begin(), rows.end(),
                                            [&](const Row& row) { return row.label < ids[rank]; });
    if (found == rows.end() || found->label != ids[rank]) {
      fail<argument_error>({op.name(), ": the label ", ids[rank],
                            " was not there before; the source ",
                            "and the steps must give the same pixels each time"});
    }
    places.push_back(static_cast<std::size_t>(found - rows.begin()));
  }
  return places;
}

/// A record for each object, which tiles and then members add to.
class record_totals {
 public:
  using adder = void (*)(std::uint32_t* total, const std::uint32_t* part);

  record_totals(std::size_t objects, std::size_t words, adder add)
      : words_(words), add_(add), totals_(objects * words) {}

  /// `records` has one for each of `places`, after `skipped` others.
  void add(const operation& op, const array_ref& records, const dims& places,
           std::size_t skipped = 0) {
    const std::vector<std::uint32_t> own = download<std::uint32_t>(op.line(), records);
    const std::lock_guard lock(mutex_);
    for (std::size_t i = 0; i < places.size(); ++i)
      add_(&totals_[places[i] * words_], &own[(i + skipped) * words_]);
  }

  /// All members call this, once.
  [[nodiscard]] std::vector<std::uint32_t> of_all(const team& members) {
    const std::vector<std::string> parts = members.gather(bytes_of(totals_), true);
    for (std::size_t rank = 0; rank < parts.size(); ++rank) {
      if (rank == members.rank) continue;
      const auto others = values_in<std::uint32_t>(parts[rank]);
      for (std::size_t at = 0; at < others.size(); at += words_) add_(&totals_[at], &others[at]);
    }
    return std::move(totals_);
  }

 private:
  std::size_t words_;
  adder add_;
  std::mutex mutex_;
  std::vector<std::uint32_t> totals_;
};

CLESPAN_DECL std::vector<extended_label_statistics<3>> shapes_in_tiles(
    std::string_view name, const volume_state& labels, const volume_state* intensity,
    const pixel_size& pixel, bool with_background) {
  using format = shape_record_format;
  std::vector<extended_label_statistics<3>> rows;
  {
    label_totals totals = sum_in_tiles(name, labels, intensity, with_background);
    const std::vector<std::uint32_t>& records = totals.records();
    rows.resize(records.size() / totals.format().words());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      totals.format().read_extended(&records[i * totals.format().words()], rows[i]);
      rows[i].voxel_volume = pixel.volume();
    }
  }
  const format shapes(name, pixel);
  record_totals totals(rows.size(), format::words, format::add);
  volume_passes(name, labels, 1)
      .run([&](const operation& op, const array_ref& pixels, const tile_place& place) {
        const label_index index(op, labels.core(op, pixels, place));
        const std::size_t first_rank = with_background && index.has_background() ? 0 : 1;
        const dims places = places_among(rows, op, index, first_rank);
        const dims origin = in_three_axes(place.core).origin;
        std::vector<std::uint64_t> frames((index.count() + 1) * format::frame_words);
        for (std::size_t i = 0; i < places.size(); ++i)
          shapes.write_frame(rows[places[i]], &frames[(i + first_rank) * format::frame_words],
                             origin);
        const array_ref records = sum_shapes(op, index.ranks(), frames, with_background);
        if (!place.probe) totals.add(op, records, places, first_rank);
      });
  const std::vector<std::uint32_t> records = totals.of_all(labels.members());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    shapes.read_distances(&records[i * format::words], rows[i]);
    shapes.read_axes(&records[i * format::words], rows[i]);
  }
  return rows;
}

CLESPAN_DECL objects_in_tiles::objects_in_tiles(std::string_view operation, volume_state labels,
                                                std::vector<volume_state> channels,
                                                const voxel_spacing& spacing)
    : object_source(operation, labels.source.extents, spacing),
      labels_(std::move(labels)),
      channels_(std::move(channels)) {
  for (const volume_state& each : channels_)
    require_shape(name, "a channel", each.source.extents, extents);
  geometry_ = geometry_in_tiles(name, labels_);
}

CLESPAN_DECL object_values objects_in_tiles::ids() const {
  object_values found(count());
  for (std::size_t i = 0; i < count(); ++i) found[i] = static_cast<double>(geometry_[i].label);
  return found;
}

CLESPAN_DECL object_values objects_in_tiles::pixel_counts() const {
  object_values found(count());
  for (std::size_t i = 0; i < count(); ++i) found[i] = static_cast<double>(geometry_[i].area);
  return found;
}

CLESPAN_DECL value_range objects_in_tiles::finite_range(std::size_t channel) const {
  return volume_parts(name, channels_[channel], 1).image().range_of_finite();
}

CLESPAN_DECL term objects_in_tiles::otsu_level(std::size_t channel) const {
  volume_parts parts(name, channels_[channel], 2);
  return detail::otsu_level(labels_.first_stream(), counted(parts.image()),
                            threshold_bins::adaptive)
      .pixel;
}

CLESPAN_DECL std::vector<named_volume> objects_in_tiles::inputs(const dims& channels) const {
  std::vector<named_volume> given{{"labels", labels_}};
  for (const std::size_t channel : channels) given.push_back({"a channel", channels_[channel]});
  return given;
}

CLESPAN_DECL std::vector<label_statistics<3>> objects_in_tiles::statistics(const dims& channels,
                                                                           pixel_type type,
                                                                           value_maker make) const {
  const joined_volumes joined(name, inputs(channels));
  const auto sum = [&](const operation& op, const array_ref& pixels, const tile_place& place) {
    const labelled_objects objects(op, joined.read(0, op, pixels, place), pixel);
    if (objects.count() == 0 && (!place.probe || count() == 0)) return array_ref();
    std::vector<array_ref> images;
    for (std::size_t k = 1; k < joined.size(); ++k)
      images.push_back(joined.read(k, op, pixels, place));
    dims places = places_among(geometry_, op, objects.index);
    if (places.empty()) places.push_back(0);  // so that a probe takes the memory of any tile
    return sum_by_rank(op, objects.index, objects.ranks,
                       make({objects, images, &places, in_three_axes(place.core).origin}), false);
  };
  return rows_of(total_records(name, joined, type, sum));
}

CLESPAN_DECL object_outlines objects_in_tiles::outlines(bool with_path) const {
  const joined_volumes joined(name, inputs({}), 2);
  record_totals totals(count(), outline_format::words, outline_format::add);
  volume_passes(name, joined.lead(), 1)
      .run([&](const operation& op, const array_ref& pixels, const tile_place& place) {
        const labelled_objects objects(op, joined.read(0, op, pixels, place), pixel);
        if (objects.count() == 0) return;
        const box core = seen_from(joined.around(place), place.core);
        const array_ref records = count_outlines(objects, with_path, core.origin, core.extents);
        if (!place.probe) totals.add(op, records, places_among(geometry_, op, objects.index));
      });
  const std::vector<std::uint32_t> records = totals.of_all(labels_.members());
  const outline_format format(pixel);
  object_outlines found(count());
  for (std::size_t i = 0; i < count(); ++i)
    format.read(&records[i * outline_format::words], found, i);
  return found;
}

CLESPAN_DECL std::vector<object_values> objects_in_tiles::of_whole_objects(
    std::string_view purpose, const dims& channels, std::size_t columns, column_maker make) const {
  std::mutex mutex;
  object_values own;  // each object's place, and then its numbers
  const auto measure = [&](const operation& op, std::span<const array_ref> images,
                           const dims& wanted) {
    const labelled_objects objects(op, images.front(), pixel);
    const dims places = places_among(geometry_, op, objects.index);
    const std::vector<object_values> found = make({objects, images.subspan(1), &places});
    const std::lock_guard lock(mutex);
    for (const std::size_t place : wanted) {
      const auto at = std::lower_bound(places.begin(), places.end(), place) - places.begin();
      own.push_back(static_cast<double>(place));
      for (const object_values& column : found)
        own.push_back(column.at(static_cast<std::size_t>(at)));
    }
  };
  for_each_batch(name, purpose, inputs(channels), geometry_, measure);
  const object_values all = gather_values(labels_.members(), own);
  std::vector<object_values> found(columns, object_values(count()));
  for (std::size_t at = 0; at < all.size(); at += columns + 1) {
    for (std::size_t k = 0; k < columns; ++k)
      found[k][static_cast<std::size_t>(all[at])] = all[at + 1 + k];
  }
  return found;
}

}  // namespace clespan::detail
