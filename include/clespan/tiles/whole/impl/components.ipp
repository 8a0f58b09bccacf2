#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/engines/components.hpp>
#include <clespan/expr/store.hpp>
#include <clespan/kernels/whole.hpp>
#include <clespan/tiles/whole/components.hpp>
#include <clespan/tiles/whole/renamed.hpp>
#include <clespan/tiles/whole/seams.hpp>
#include <clespan/tiles/whole/stored.hpp>

namespace clespan::detail {

/// The objects of one tile by itself: its pieces, numbered from 1.
struct labelled_tile {
  array_ref labels;
  std::size_t count;
};

/// All but the faces. A piece starts where the tile's row does that it begins in.
CLESPAN_DECL tile_pieces find_pieces(const operation& op, const labelled_tile& tile,
                                     const box& core, const dims& volume) {
  const std::size_t height = core.extents[1];
  if (core.extents[0] * height > UINT32_MAX || height * core.extents[2] > UINT32_MAX) {
    fail<shape_error>({op.name(), ": a tile of shape ", core.extents,
                       " has too many rows, or too large a slice; set a smaller largest_tile"});
  }
  const std::size_t share = op.tuning().first_rows_block;
  const array_ref rows = op.zeros(pixel_type::uint32, tile.count + 1 + core.extents[0]);
  op.run(op.build({&kernels::first_rows_cl}, macros().set("SHARE", share)), "find_first_rows",
         divide_up(core.size(), share),
         {reads(tile.labels), std::uint64_t{core.size()}, static_cast<cl_uint>(core.extents[2]),
          static_cast<cl_uint>(height), std::uint64_t{tile.count + 1}, writes(rows)});
  tile_pieces found;
  const std::vector<std::uint32_t> complements = download<std::uint32_t>(op.line(), rows);
  for (std::size_t label = 1; label <= tile.count; ++label) {
    const std::uint32_t row = ~complements[label];
    const std::uint64_t z = core.origin[0] + (row / height);
    const std::uint64_t y = core.origin[1] + (row % height);
    found.starts.push_back((((z * volume[1]) + y) * volume[2]) + core.origin[2]);
  }
  found.slice_areas.assign(complements.begin() + static_cast<std::ptrdiff_t>(tile.count + 1),
                           complements.end());
  return found;
}

/// The runs on the first or the last plane of a core along `axis`.
CLESPAN_DECL seam face_of(const operation& op, const labelled_tile& tile, const box& core,
                          std::size_t axis, bool last) {
  box plane = core;
  plane.origin[axis] += last ? core.extents[axis] - 1 : 0;
  plane.extents[axis] = 1;
  const std::size_t side = last ? 0 : 1;
  seam face{axis, plane.origin[axis] + (last ? 1 : 0)};
  face.covered[side] = plane.size();
  if (tile.count == 0) return face;

  const std::vector<std::uint32_t> labels = download<std::uint32_t>(
      op.line(), part_of(reshape_of(tile.labels, core.extents), core, plane));
  const std::size_t down = axis == 0 ? 1 : 0;
  const std::size_t across = axis == 2 ? 1 : 2;
  const std::size_t width = core.extents[across];
  for (std::size_t row = 0; row < core.extents[down]; ++row) {
    const std::uint32_t* line = &labels[row * width];
    for (std::size_t begin = 0, end = 0; begin < width; begin = end) {
      while (end < width && line[end] == line[begin]) ++end;
      if (line[begin] == 0) continue;
      face.runs[side].push_back({core.origin[down] + row, core.origin[across] + begin,
                                 core.origin[across] + end, line[begin] - std::uint64_t{1}});
    }
  }
  return face;
}

/// Labels a core and describes its pieces. This also takes the memory that measuring would add, so
/// that a budget which suffices here does there too.
CLESPAN_DECL tile_pieces survey_core(const operation& op, const array_ref& mask,
                                     connectivity neighbors, const tile_place& place,
                                     labelled_tile& tile) {
  constexpr std::size_t table_bytes = std::size_t{112} << 10U;
  tile.labels = op.temporary(pixel_type::uint32, mask.extents);
  tile.count = count_components(op, mask, tile.labels, neighbors);
  if (place.probe) static_cast<void>(op.temporary(pixel_type::uint8, {table_bytes}));

  const box core = in_three_axes(place.core);
  const dims volume = in_three_axes(box_over(place.volume)).extents;
  tile_pieces found = find_pieces(op, tile, core, volume);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (core.origin[axis] > 0) found.faces.push_back(face_of(op, tile, core, axis, false));
    if (core.origin[axis] + core.extents[axis] < volume[axis]) {
      found.faces.push_back(face_of(op, tile, core, axis, true));
    }
  }
  return found;
}

CLESPAN_DECL planned_tiles plan_labels(const volume_state& mask) {
  planned_tiles plan;
  mask.members().together([&] {
    tile_job job = job_on(labeling_name, mask);
    plan.grid = job.plan([&](const array_ref& pixels, const tile_place& place) {
      const operation op(labeling_name, pixels);
      labelled_tile tile{};
      survey_core(op, mask.core(op, pixels, place), connectivity::box, place, tile);
      room_for_keeping(op, tile.labels);
      return array_ref{};
    });
    plan.peak_bytes = job.peak_bytes(plan.grid);
  });
  return plan;
}

/// Labels each tile by itself, and stores its pieces under numbers that no others have: the members
/// of a team take turns at them. They get the labels of their objects when they are read.
class tiled_labelling {
 public:
  tiled_labelling(std::string_view name, const volume_state& mask, connectivity neighbors)
      : name_(name),
        mask_(&mask),
        neighbors_(neighbors),
        graph_(in_three_axes(box_over(mask.source.extents)).extents,
               neighbors == connectivity::box),
        scratch_(make_scratch(name, mask, pixel_type::uint32)),
        slice_areas_(in_three_axes(box_over(mask.source.extents)).extents[0]) {}

  [[nodiscard]] found_labels run();

 private:
  /// The pieces of one tile.
  struct numbering {
    std::size_t stored;  // the first one's turn
    std::size_t in_graph;
    std::size_t count;
  };

  void add_tile(const operation& op, const array_ref& pixels, const tile_place& place);

  std::string_view name_;
  const volume_state* mask_;
  connectivity neighbors_;
  std::atomic<std::size_t> turns_ = 0;
  std::mutex mutex_;  // for all below
  piece_graph graph_;
  shared_scratch scratch_;
  std::vector<std::uint64_t> slice_areas_;
  std::vector<numbering> tiles_;
};

CLESPAN_DECL void tiled_labelling::add_tile(const operation& op, const array_ref& pixels,
                                            const tile_place& place) {
  labelled_tile tile{};
  const tile_pieces found =
      survey_core(op, mask_->core(op, pixels, place), neighbors_, place, tile);
  const team& members = mask_->members();
  const std::size_t first = turns_.fetch_add(place.probe ? 0 : tile.count);
  if ((first + tile.count) * members.size > UINT32_MAX)
    fail<argument_error>({name_, ": the tiles hold more than ", UINT32_MAX, " objects"});
  store(op,
        formula(pixel_type::uint32, "a == 0 ? 0 : (a - 1) * b + c",
                {tile.labels, static_cast<std::uint32_t>(members.size),
                 static_cast<std::uint32_t>((first * members.size) + members.rank + 1)}),
        tile.labels);
  keep_core(op, *scratch_, place, tile.labels);
  if (place.probe) return;
  const std::lock_guard lock(mutex_);
  tiles_.push_back({first, graph_.add(found), tile.count});
  std::size_t z = in_three_axes(place.core).origin[0];
  for (const std::uint32_t area : found.slice_areas) slice_areas_[z++] += area;
}

CLESPAN_DECL found_labels tiled_labelling::run() {
  volume_passes(name_, *mask_, 1)
      .run([&](const operation& op, const array_ref& pixels, const tile_place& place) {
        add_tile(op, pixels, place);
      });
  const team& members = mask_->members();
  std::vector<std::uint64_t> areas(slice_areas_.size());
  std::size_t at = 0;
  for (const std::uint64_t area : gather_values(members, slice_areas_))
    areas[at++ % areas.size()] += area;

  std::vector<std::uint32_t> by_piece;
  const std::size_t count = graph_.name_pieces(members, by_piece);
  std::vector<std::uint32_t> by_turn(turns_);
  for (const numbering& tile : tiles_)
    std::copy_n(by_piece.data() + tile.in_graph, tile.count, by_turn.data() + tile.stored);
  std::vector<std::vector<std::uint32_t>> names;
  for (const std::string& bytes : members.gather(bytes_of(by_turn), true))
    names.push_back(values_in<std::uint32_t>(bytes));
  auto label_of = [names = std::move(names)](std::uint32_t number) {
    return number == 0 ? 0 : names[(number - 1) % names.size()][(number - 1) / names.size()];
  };
  return {renamed(name_, volume_in(scratch_, *mask_), pixel_type::uint32, std::move(label_of)),
          count, areas};
}

CLESPAN_DECL found_labels label_volume(std::string_view name, const volume_state& mask,
                                       connectivity neighbors, pixel_type holder) {
  found_labels found = tiled_labelling(name, mask, neighbors).run();
  if (found.count > most_labels(holder)) {
    fail<argument_error>({name, ": there are ", found.count, " objects, but a dst of ",
                          name_of(holder), " holds labels up to ", most_labels(holder)});
  }
  return found;
}

}  // namespace clespan::detail
