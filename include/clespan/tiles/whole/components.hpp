#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <clespan/engines/components.hpp>
#include <clespan/engines/range.hpp>
#include <clespan/kernels/whole.hpp>
#include <clespan/ops/label/components.hpp>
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

tile_grid plan_survey(tile_job& job, const volume_state& mask, connectivity neighbors);

/// The objects of a whole mask. It keeps no pixels: a tile is labelled again when it is needed, and
/// its pieces are then given the labels of their objects.
class tiled_labelling {
 public:
  tiled_labelling(volume_state mask, connectivity neighbors);

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] const tile_grid& grid() const { return grid_; }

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
  std::size_t count_ = 0;
};

struct found_labels {
  volume_state volume;
  std::size_t count;
};

/// Throws argument_error if there are more objects than `holder` can tell apart.
found_labels label_volume(const volume_state& mask, connectivity neighbors, pixel_type holder);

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
    const tiled_volume<T, Rank>& src, connectivity neighbors = connectivity::box) {
  detail::require_spatial<tiled_volume<T, Rank>>();
  return detail::access::make<tiled_labels<Rank>>(
      detail::label_volume(detail::state_of(src), neighbors, pixel_type::uint32));
}

/// As above, into a sink that a second pass fills as by pull(). Returns the number of objects.
/// Throws argument_error, before anything is written, if `dst`'s type cannot hold that.
template <class T, std::size_t Rank, tile_sink Sink>
std::size_t connected_component_labeling(const tiled_volume<T, Rank>& src, Sink&& dst,
                                         connectivity neighbors = connectivity::box) {
  detail::require_spatial<tiled_volume<T, Rank>>();
  const detail::volume_ref sink = detail::sink_of_rank<Rank>(dst);
  detail::require_whole_sink(detail::labeling_name, detail::state_of(src), sink);
  const auto found = detail::label_volume(detail::state_of(src), neighbors, sink.type);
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
    plan = detail::public_plan<Rank>({grid, job.peak_bytes(grid)});
  });
  return plan;
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/whole/impl/components.ipp>
#endif
