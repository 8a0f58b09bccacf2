#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/tiles/trace.hpp>
#include <clespan/tiles/walk.hpp>

namespace clespan::detail {

/// Tiled work on one source: checks the options, measures the callable, and walks the tiles.
class tile_job {
 public:
  tile_job(std::string_view name, volume_ref source, const tile_options& options);

  /// Comes before planning, which leaves room for it.
  void set_sink(volume_ref sink);

  /// Plans as if there were a sink of that type.
  void expect_result(pixel_type type) { planner_.sink_bytes = facts(type).bytes; }

  /// The cores then cover only `region`, while halos still come from the whole source.
  void restrict_to(box region) { region_ = std::move(region); }

  /// The source is then read through `cache`, if that is not null.
  void read_through(host_cache* cache) { setup_.cache = cache; }

  /// The tiles of the cores that `needs_no_source` names come to the callable unfilled.
  void spare_source(std::function<bool(const box&)> needs_no_source) {
    setup_.needs_no_source = std::move(needs_no_source);
  }

  /// All cores then span the region along that axis.
  void span(std::size_t axis) { planner_.spanned_axis = axis; }

  [[nodiscard]] std::size_t budget() const { return planner_.budget; }

  void expect_passes(std::size_t count) { passes_ = count; }

  [[nodiscard]] std::size_t lanes() const { return setup_.lanes.size(); }
  [[nodiscard]] const stream& line(std::size_t lane) const { return setup_.lanes[lane].compute; }
  [[nodiscard]] std::size_t peak_bytes(const tile_grid& grid) const {
    return planner_.peak_bytes(grid);
  }

  /// The tiles and halo for `work`, which is only called on probes. Throws out_of_memory if none
  /// fit.
  [[nodiscard]] tile_grid plan(tile_work work);

  /// Raises the halo of later plans. Throws argument_error if the sink is the source.
  void widen(const dims& halo);

  /// The tiles for `region` with what is known so far. Throws out_of_memory if none fit.
  [[nodiscard]] tile_grid choose(const box& region) const {
    return planner_.choose(region, most_pixels_);
  }

  /// Gives each tile to `work` once.
  void walk(const tile_grid& grid, tile_work work, bool to_sink);

  /// Plans and walks, into the sink if there is one. If memory runs out, what is left is done in
  /// smaller tiles, and if a tile needs more halo, with that. Each pixel is written once; without a
  /// sink, it is in the core of exactly one call of `work` that returns.
  void run(tile_work work);

  /// As run(), after it, for some boxes of the region once more. The last comes first.
  void run_over(std::vector<box> left, tile_work work);

  void commit() const;

 private:
  static constexpr std::size_t widest_pixel = 8;

  [[nodiscard]] std::size_t rank() const { return planner_.volume.size(); }

  void start_progress() { setup_.progress.total = (passes_ * region_.size()) + repeated_pixels_; }

  void walk_all(std::vector<box> left, tile_work work);

  /// After out_of_memory: halves the tiles. False if they are as small as can be.
  [[nodiscard]] bool shrink(const tile_grid& grid);

  void take_options(const tile_options& options);

  void limit_tiles();

  void heed_blocks(const volume_ref& volume);

  void add_lane(const device& owner, const tile_options& options);

  void measure(const tile_grid& smallest, tile_work work);

  std::size_t probe(const tile_grid& grid, tile_work work, std::size_t limit);

  tile_setup setup_;
  tile_planner planner_;
  box region_;
  bool measures_;
  std::size_t passes_ = 1;
  std::size_t repeated_pixels_ = 0;
  std::size_t buffer_pixels_ = SIZE_MAX;  // of the devices' largest array
  std::size_t most_pixels_ = SIZE_MAX;    // of a tile with its halo
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/impl/job.ipp>
#endif
