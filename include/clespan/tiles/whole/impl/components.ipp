#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <clespan/engines/components.hpp>
#include <clespan/engines/range.hpp>
#include <clespan/expr/store.hpp>
#include <clespan/kernels/whole.hpp>
#include <clespan/tiles/whole/components.hpp>
#include <clespan/tiles/whole/passes.hpp>
#include <clespan/tiles/whole/seams.hpp>

namespace clespan::detail {

/// The objects of one tile by itself: its pieces, numbered from 1.
struct labelled_tile {
  array_ref labels;
  std::size_t count;
};

/// The objects of a whole mask. It keeps no labels: a tile is labelled again when it is needed, and
/// its pieces are then given the labels of their objects.
class tiled_labelling {
 public:
  tiled_labelling(volume_state mask, connectivity neighbors);

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] const tile_grid& grid() const { return grid_; }
  [[nodiscard]] const std::vector<std::uint64_t>& slice_areas() const { return slice_areas_; }

  void require_room_in(pixel_type type) const;

  /// Takes a tile of the grid. `wanted.core` is its core, or a part of that.
  [[nodiscard]] array_ref apply(const array_ref& pixels, const tile_place& wanted) const;

 private:
  /// False if a tile had too much detail for the budget, or too little halo; the grid is then new.
  bool survey(tile_job& job, piece_graph& graph);

  volume_state mask_;
  connectivity neighbors_;
  tile_grid grid_;
  dims first_pieces_;  // by tile
  dims piece_counts_;
  std::vector<std::uint32_t> names_;  // by piece
  std::vector<std::uint64_t> slice_areas_;
  std::size_t count_ = 0;
};

CLESPAN_DECL labelled_tile label_tile(const operation& op, const volume_state& mask,
                                      connectivity neighbors, const array_ref& pixels,
                                      const tile_place& place) {
  const array_ref core = mask.core(op, pixels, place);
  const array_ref labels = op.temporary(pixel_type::uint32, core.extents);
  return {labels, count_components(op, core, labels, neighbors)};
}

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

/// Labels a tile and describes its pieces. Later passes must fit into the same tiles, so this also
/// takes the memory that they add: a core of `largest_core` for a sink or for the intensities, and
/// the smallest table of statistics.
CLESPAN_DECL tile_pieces survey_tile(const volume_state& mask, connectivity neighbors,
                                     const array_ref& pixels, const tile_place& place,
                                     const dims& largest_core) {
  constexpr std::size_t table_bytes = std::size_t{112} << 10U;
  const operation op(labeling_name, pixels);
  const array_ref room_for_core = op.temporary(pixel_type::uint32, largest_core);
  const labelled_tile tile = label_tile(op, mask, neighbors, pixels, place);
  const array_ref room_for_table = op.temporary(pixel_type::uint8, {table_bytes});

  const box core = in_three_axes(place.core);
  const dims volume = in_three_axes(box_over(mask.source.extents)).extents;
  tile_pieces found = find_pieces(op, tile, core, volume);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (core.origin[axis] > 0) found.faces.push_back(face_of(op, tile, core, axis, false));
    if (core.origin[axis] + core.extents[axis] < volume[axis]) {
      found.faces.push_back(face_of(op, tile, core, axis, true));
    }
  }
  return found;
}

CLESPAN_DECL tile_grid plan_survey(tile_job& job, const volume_state& mask,
                                   connectivity neighbors) {
  mask.require_any_tiles(labeling_name, "src");
  return job.plan([&](const array_ref& pixels, const tile_place& place) {
    survey_tile(mask, neighbors, pixels, place, place.core.extents);
    return array_ref{};
  });
}

/// A later pass may give a tile to another device, which has to round its steps the same way.
CLESPAN_DECL volume_state on_like_devices(volume_state mask) {
  if (!mask.step || mask.options.devices.empty()) return mask;
  const device first = mask.options.devices.front();
  std::erase_if(mask.options.devices, [&](const device& each) { return !are_alike(each, first); });
  return mask;
}

CLESPAN_DECL planned_tiles plan_labels(const volume_state& given) {
  const volume_state mask = on_like_devices(given);
  planned_tiles plan;
  mask.members().together([&] {
    tile_job job = job_on(labeling_name, mask);
    plan.grid = plan_survey(job, mask, connectivity::box);
    plan.peak_bytes = job.peak_bytes(plan.grid);
  });
  return plan;
}

CLESPAN_DECL tiled_labelling::tiled_labelling(volume_state mask, connectivity neighbors)
    : mask_(std::move(mask)), neighbors_(neighbors) {
  const dims volume = in_three_axes(box_over(mask_.source.extents)).extents;
  piece_graph graph(volume, neighbors == connectivity::box);
  mask_.members().together([&] {
    tile_job job = job_on(labeling_name, mask_);
    grid_ = plan_survey(job, mask_, neighbors);
    while (!survey(job, graph)) graph.clear();
  });
  stop_keeping(mask_);
  const std::vector<std::uint64_t> areas = gather_values(mask_.members(), slice_areas_);
  slice_areas_.assign(volume[0], 0);
  for (std::size_t at = 0; at < areas.size(); ++at) slice_areas_[at % volume[0]] += areas[at];
  count_ = graph.name_pieces(mask_.members(), names_);
  require_room_in(pixel_type::uint32);
}

CLESPAN_DECL void tiled_labelling::require_room_in(pixel_type type) const {
  if (count_ > most_labels(type)) {
    fail<argument_error>({labeling_name, ": there are ", count_, " objects, but a dst of ",
                          name_of(type), " holds labels up to ", most_labels(type)});
  }
}

CLESPAN_DECL array_ref tiled_labelling::apply(const array_ref& pixels,
                                              const tile_place& wanted) const {
  tile_place place = grid_.holding(wanted.core.origin);
  place.lane = wanted.lane;
  const std::size_t index = place.index;
  const operation op(labeling_name, pixels);
  const labelled_tile tile = label_tile(op, mask_, neighbors_, pixels, place);
  if (tile.count != piece_counts_[index]) {
    fail<argument_error>({labeling_name, ": the tile at ", place.core.origin, " had ",
                          piece_counts_[index], " objects and now has ", tile.count,
                          "; the source and the steps must give the same pixels each time"});
  }
  std::vector<std::uint32_t> names(tile.count + 1);
  for (std::size_t piece = 0; piece < tile.count; ++piece) {
    names[piece + 1] = names_[first_pieces_[index] + piece];
  }
  const term table = table_term(upload(op.line(), names, op.name()));
  store(op, formula(pixel_type::uint32, "b[a]", {tile.labels, table}), tile.labels);
  return part_of(tile.labels, place.core, wanted.core);
}

CLESPAN_DECL bool tiled_labelling::survey(tile_job& job, piece_graph& graph) {
  first_pieces_.assign(grid_.size(), 0);
  piece_counts_.assign(grid_.size(), 0);
  slice_areas_.assign(in_three_axes(box_over(grid_.volume)).extents[0], 0);
  std::mutex mutex;
  const auto work = [&](const array_ref& pixels, const tile_place& place) {
    const tile_pieces found = survey_tile(mask_, neighbors_, pixels, place, grid_.core);
    const std::lock_guard lock(mutex);
    piece_counts_[place.index] = found.starts.size();
    first_pieces_[place.index] = graph.add(found);
    std::size_t z = in_three_axes(place.core).origin[0];
    for (const std::uint32_t area : found.slice_areas) slice_areas_[z++] += area;
    return array_ref{};
  };
  try {
    job.walk(grid_, work, false);
    return true;
  } catch (const out_of_memory&) {
    if (!job.shrink(grid_)) throw;
  } catch (const halo_too_narrow& narrow) {
    job.widen(narrow.needed);
    grid_ = job.choose(grid_.region);
  }
  return false;
}

CLESPAN_DECL found_labels label_volume(const volume_state& given, connectivity neighbors,
                                       pixel_type holder) {
  const volume_state mask = for_several_passes(on_like_devices(given));
  const auto objects = std::make_shared<tiled_labelling>(mask, neighbors);
  objects->require_room_in(holder);
  volume_state labels = mask;
  labels.type = pixel_type::uint32;
  labels.grid = objects->grid();
  labels.is_bare_labels = true;
  if (labels.unseen.is_given()) labels.unseen = 0;  // it was meant for the steps before
  labels.step = step_of([objects](const array_ref& pixels, const tile_place& place) {
    return objects->apply(pixels, place);
  });
  return {labels, objects->count(), objects->slice_areas()};
}

}  // namespace clespan::detail
