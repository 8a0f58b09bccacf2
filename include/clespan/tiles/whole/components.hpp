#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/kernels/whole.hpp>
#include <clespan/ops/label/components.hpp>
#include <clespan/ops/reduce/range.hpp>
#include <clespan/tiles/whole/pull.hpp>
#include <clespan/tiles/whole/seams.hpp>

namespace clespan {
namespace detail {

inline constexpr std::string_view labeling_name = "connected_component_labeling";

/// The objects of one tile by itself: its pieces, numbered from 1.
struct labelled_tile {
  array_ref labels;
  std::size_t count;
};

CLESPAN_HOST_CONTROL inline labelled_tile label_tile(const operation& op, const volume_state& mask,
                                                     connectivity neighbours,
                                                     const array_ref& pixels,
                                                     const tile_place& place) {
  const array_ref core = mask.core(op, pixels, place);
  const array_ref labels = op.temporary(pixel_type::uint32, core.extents);
  label_components(op, core, labels, neighbours);
  return {labels, range_of<std::uint32_t>(op, labels).greatest};
}

/// For each piece, the place in the volume of the start of the tile's row that it begins in.
CLESPAN_HOST_CONTROL inline std::vector<std::uint64_t> piece_starts(const operation& op,
                                                                    const labelled_tile& tile,
                                                                    const box& core,
                                                                    const dims& volume) {
  const std::size_t height = core.extents[1];
  if (core.extents[0] * height > UINT32_MAX) {
    fail<shape_error>({op.name(), ": a tile of shape ", core.extents,
                       " has too many rows; set a smaller largest_tile"});
  }
  const std::size_t share = op.tuning().for_cpu ? 16384 : 8 * op.tuning().group;
  const array_ref rows = op.zeros(pixel_type::uint32, tile.count + 1);
  op.run(op.build({&kernels::first_rows_cl}, macros().set("SHARE", share)), "find_first_rows",
         divide_up(core.size(), share),
         {reads(tile.labels), std::uint64_t{core.size()}, static_cast<cl_uint>(core.extents[2]),
          writes(rows)});
  std::vector<std::uint64_t> starts;
  const std::vector<std::uint32_t> complements = download<std::uint32_t>(op.line(), rows);
  for (std::size_t label = 1; label <= tile.count; ++label) {
    const std::uint32_t row = ~complements[label];
    const std::uint64_t z = core.origin[0] + (row / height);
    const std::uint64_t y = core.origin[1] + (row % height);
    starts.push_back((((z * volume[1]) + y) * volume[2]) + core.origin[2]);
  }
  return starts;
}

/// The runs on the first or the last plane of a core along `axis`.
CLESPAN_HOST_CONTROL inline seam face_of(const operation& op, const labelled_tile& tile,
                                         const box& core, std::size_t axis, bool last) {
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
CLESPAN_HOST_CONTROL inline tile_pieces survey_tile(const volume_state& mask,
                                                    connectivity neighbours,
                                                    const array_ref& pixels,
                                                    const tile_place& place,
                                                    const dims& largest_core) {
  constexpr std::size_t table_bytes = std::size_t{112} << 10U;
  const operation op(labeling_name, pixels);
  const array_ref room_for_core = op.temporary(pixel_type::uint32, largest_core);
  const labelled_tile tile = label_tile(op, mask, neighbours, pixels, place);
  const array_ref room_for_table = op.temporary(pixel_type::uint8, {table_bytes});

  const box core = spatial(place.core);
  const dims volume = spatial(box_over(mask.source.extents)).extents;
  tile_pieces found{piece_starts(op, tile, core, volume), {}};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (core.origin[axis] > 0) found.faces.push_back(face_of(op, tile, core, axis, false));
    if (core.origin[axis] + core.extents[axis] < volume[axis]) {
      found.faces.push_back(face_of(op, tile, core, axis, true));
    }
  }
  return found;
}

CLESPAN_HOST_CONTROL inline tile_grid plan_survey(tile_job& job, const volume_state& mask,
                                                  connectivity neighbours) {
  mask.require_any_tiles(labeling_name, "src");
  return job.plan([&](const array_ref& pixels, const tile_place& place) {
    survey_tile(mask, neighbours, pixels, place, place.core.extents);
    return array_ref{};
  });
}

/// The objects of a whole mask. It keeps no pixels: a tile is labelled again when it is needed, and
/// its pieces are then given the labels of their objects.
class tiled_labelling final : public tile_step {
 public:
  CLESPAN_HOST_CONTROL tiled_labelling(volume_state mask, connectivity neighbours)
      : mask_(std::move(mask)), neighbours_(neighbours) {
    const dims volume = spatial(box_over(mask_.source.extents)).extents;
    piece_graph graph(volume, neighbours == connectivity::box);
    mask_.members().together([&] {
      tile_job job = job_on(labeling_name, mask_);
      grid_ = plan_survey(job, mask_, neighbours);
      while (!survey(job, graph)) graph.clear();
    });
    count_ = graph.name_pieces(mask_.members(), names_);
    require_room_in(pixel_type::uint32);
  }

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] const tile_grid& grid() const { return grid_; }

  CLESPAN_HOST_CONTROL void require_room_in(pixel_type type) const {
    if (count_ > most_labels(type)) {
      fail<argument_error>({labeling_name, ": there are ", count_, " objects, but a dst of ",
                            name_of(type), " holds labels up to ", most_labels(type)});
    }
  }

  /// Takes a tile of the grid. `wanted.core` is its core, or a part of that.
  [[nodiscard]] CLESPAN_HOST_CONTROL array_ref apply(const array_ref& pixels,
                                                     const tile_place& wanted) const override {
    tile_place place = grid_.holding(wanted.core.origin);
    place.lane = wanted.lane;
    const std::size_t index = place.index;
    const operation op(labeling_name, pixels);
    const labelled_tile tile = label_tile(op, mask_, neighbours_, pixels, place);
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

 private:
  /// False if a tile had too much detail for the budget; the grid is then finer.
  CLESPAN_HOST_CONTROL bool survey(tile_job& job, piece_graph& graph) {
    first_pieces_.assign(grid_.size(), 0);
    piece_counts_.assign(grid_.size(), 0);
    std::mutex mutex;
    const auto work = [&](const array_ref& pixels, const tile_place& place) {
      const tile_pieces found = survey_tile(mask_, neighbours_, pixels, place, grid_.core);
      const std::lock_guard lock(mutex);
      piece_counts_[place.index] = found.starts.size();
      first_pieces_[place.index] = graph.add(found);
      return array_ref{};
    };
    try {
      job.walk(grid_, work, false);
      return true;
    } catch (const out_of_memory&) {
      if (!job.shrink(grid_)) throw;
      return false;
    }
  }

  volume_state mask_;
  connectivity neighbours_;
  tile_grid grid_;
  dims first_pieces_;  // by tile
  dims piece_counts_;
  std::vector<std::uint32_t> names_;  // by piece
  std::size_t count_ = 0;
};

struct found_labels {
  volume_state volume;
  std::size_t count;
};

/// Throws argument_error if there are more objects than `holder` can tell apart.
CLESPAN_HOST_CONTROL inline found_labels label_volume(const volume_state& mask,
                                                      connectivity neighbours, pixel_type holder) {
  const shared<tiled_labelling> objects(new tiled_labelling(mask, neighbours));
  objects->require_room_in(holder);
  volume_state labels = mask;
  labels.type = pixel_type::uint32;
  labels.grid = objects->grid();
  labels.is_bare_labels = true;
  labels.step = shared<tile_step>(objects.get());
  return {labels, objects->count()};
}

}  // namespace detail

/// The labels of a whole volume, which are computed tile by tile where they are used. They exist
/// only in the tiles in which they were found, so a step of map() on them can have no halo.
template <std::size_t Rank>
class tiled_labels : public tiled_volume<std::uint32_t, Rank> {
 public:
  /// The number of objects, which is also the highest label.
  [[nodiscard]] std::size_t count() const noexcept { return count_; }

 private:
  friend struct detail::access;

  explicit tiled_labels(const detail::found_labels& found)
      : tiled_volume<std::uint32_t, Rank>(found.volume), count_(found.count) {}

  std::size_t count_;
};

/// Finds the objects of a whole volume now, in one pass, and numbers them just as in an array.
/// Throws out_of_memory if the budget cannot hold one tile.
template <class T, std::size_t Rank>
[[nodiscard]] tiled_labels<Rank> connected_component_labeling(
    const tiled_volume<T, Rank>& src, connectivity neighbours = connectivity::box) {
  detail::require_spatial<tiled_volume<T, Rank>>();
  return detail::access::make<tiled_labels<Rank>>(
      detail::label_volume(detail::state_of(src), neighbours, pixel_type::uint32));
}

/// As above, into a sink that a second pass fills as by pull(). Returns the number of objects.
/// Throws argument_error, before anything is written, if `dst`'s type cannot hold that.
template <class T, std::size_t Rank, tile_sink Sink>
std::size_t connected_component_labeling(const tiled_volume<T, Rank>& src, Sink&& dst,
                                         connectivity neighbours = connectivity::box) {
  detail::require_spatial<tiled_volume<T, Rank>>();
  const detail::volume_ref sink = detail::sink_of_rank<Rank>(dst);
  detail::require_whole_sink(detail::labeling_name, detail::state_of(src), sink);
  const auto found = detail::label_volume(detail::state_of(src), neighbours, sink.type);
  detail::pull_volume(detail::labeling_name, found.volume, sink);
  return found.count;
}

/// The tiles in which this process would start to label `src`, and their device memory, which
/// leaves room to measure and write the labels. It computes only probes, and throws out_of_memory
/// as connected_component_labeling() would, so it can refuse a budget before any long work.
template <class T, std::size_t Rank>
[[nodiscard]] tile_plan<Rank> plan_labeling(const tiled_volume<T, Rank>& src) {
  detail::require_spatial<tiled_volume<T, Rank>>();
  const detail::volume_state& mask = detail::state_of(src);
  tile_plan<Rank> plan;
  mask.members().together([&] {
    detail::tile_job job = detail::job_on(detail::labeling_name, mask);
    const detail::tile_grid grid = detail::plan_survey(job, mask, connectivity::box);
    plan = {detail::shape_from<Rank>(grid.outer()), detail::shape_from<Rank>(grid.core),
            grid.size(), job.peak_bytes(grid)};
  });
  return plan;
}

}  // namespace clespan
