#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/tiles/job.hpp>

namespace clespan::detail {

CLESPAN_DECL tile_job::tile_job(std::string_view name, volume_ref source,
                                const tile_options& options)
    : setup_{name, options.progress, options.cancel, std::move(source), {}, {}, {}},
      region_(box_over(setup_.source.extents)),
      measures_(options.working_bytes_per_pixel == 0) {
  dense_bytes(region_.extents, widest_pixel);  // refuses a size that overflows
  planner_.name = name;
  planner_.volume = region_.extents;
  planner_.source_bytes = setup_.source.move ? setup_.source.pixel_bytes() : 0;
  planner_.block.assign(rank(), 1);
  if (setup_.source.move) heed_blocks(setup_.source);
  take_options(options);
  planner_.budget = options.memory_budget == 0 ? SIZE_MAX : options.memory_budget;
  if (options.devices.empty()) add_lane(default_device(), options);
  for (const device& each : options.devices) add_lane(each, options);
  for (const tile_lane& lane : setup_.lanes) lane.allowance->limit = planner_.budget;
  planner_.pool = setup_.lanes.front().allowance->pool;
  planner_.lanes = lanes();
}

CLESPAN_DECL void tile_job::set_sink(volume_ref sink) {
  require_sink(setup_.name, setup_.source, sink, planner_.halo != dims(rank()));
  setup_.sink = std::move(sink);
  heed_blocks(setup_.sink);
  planner_.alignment = setup_.sink.block;
  raise_to(planner_.alignment, dims(planner_.alignment.size(), 1));
  expect_result(setup_.sink.type);
}

CLESPAN_DECL tile_grid tile_job::plan(tile_work work) {
  setup_.require_not_cancelled();
  if (region_.size() == 0) return planner_.smallest(region_);
  limit_tiles();
  for (;;) {
    try {
      if (measures_) measure(planner_.smallest(region_), work);
      return choose(region_);
    } catch (const halo_too_narrow& narrow) {
      widen(narrow.needed);
    }
  }
}

CLESPAN_DECL void tile_job::widen(const dims& halo) {
  raise_to(planner_.halo, halo);
  if (!setup_.sink.extents.empty()) require_sink(setup_.name, setup_.source, setup_.sink, true);
  limit_tiles();
}

// Larger tiles would save next to nothing, and take longer to fill and drain the pipeline.
CLESPAN_DECL void tile_job::limit_tiles() {
  const std::size_t least = tile_planner::pixels_of(planner_.smallest(region_));
  const std::size_t ample = (std::max)(std::size_t{1} << 21U, least);
  most_pixels_ = ample < buffer_pixels_ / 64 ? 64 * ample : buffer_pixels_;
}

CLESPAN_DECL void tile_job::walk(const tile_grid& grid, tile_work work, bool to_sink) {
  start_progress();
  const std::size_t done_before = setup_.progress.done;
  try {
    tile_walk(setup_, grid, work, to_sink).run();
  } catch (...) {
    setup_.progress.done = done_before;
    throw;
  }
}

CLESPAN_DECL bool tile_job::shrink(const tile_grid& grid) {
  const std::size_t pixels = tile_planner::pixels_of(grid);
  most_pixels_ = pixels / 2;
  const tile_grid smaller = planner_.choose(grid.region, most_pixels_);
  const bool same_cores = dense_bytes(smaller.core, 1) >= dense_bytes(grid.core, 1);
  return tile_planner::pixels_of(smaller) < pixels || !same_cores;
}

CLESPAN_DECL void tile_job::run(tile_work work) { walk_all({plan(work).region}, work); }

CLESPAN_DECL void tile_job::run_over(std::vector<box> left, tile_work work) {
  for (const box& part : left) repeated_pixels_ += part.size();
  walk_all(std::move(left), work);
}

CLESPAN_DECL void tile_job::walk_all(std::vector<box> left, tile_work work) {
  start_progress();
  while (!left.empty()) {
    const tile_grid grid = choose(left.back());
    left.pop_back();
    tile_walk pass(setup_, grid, work, !setup_.sink.extents.empty());
    try {
      pass.run();
    } catch (const out_of_memory&) {
      if (!pass.may_resume() || !shrink(grid)) throw;
      pass.list_unfinished(left);
    } catch (const halo_too_narrow& narrow) {
      if (!pass.may_resume()) throw;
      widen(narrow.needed);
      pass.list_unfinished(left);
    }
  }
}

CLESPAN_DECL void tile_job::commit() const {
  setup_.require_not_cancelled();
  if (setup_.sink.commit) setup_.sink.commit();
}

CLESPAN_DECL void tile_job::take_options(const tile_options& options) {
  if (options.halo.rank() != 0 && options.halo.rank() != rank()) {
    fail<shape_error>({setup_.name, ": the halo is for ", options.halo.rank(),
                       " axes, but src has shape ", planner_.volume});
  }
  for (std::size_t axis = 0; axis < rank(); ++axis) {
    planner_.halo.push_back(useful_halo(options.halo[axis], planner_.volume[axis]));
  }
  planner_.largest = options.largest_tile.empty() ? dims(rank(), SIZE_MAX) : options.largest_tile;
  bool has_zero = false;
  for (const std::size_t extent : planner_.largest) has_zero = has_zero || extent == 0;
  if (planner_.largest.size() != rank() || has_zero) {
    fail<shape_error>({setup_.name, ": largest_tile is ", planner_.largest, ", but must have ",
                       rank(), " extents of 1 or more"});
  }
  planner_.working.per_pixel = options.working_bytes_per_pixel;
  if (!std::isfinite(options.working_bytes_per_pixel) || options.working_bytes_per_pixel < 0) {
    fail<argument_error>({setup_.name, ": working_bytes_per_pixel is ",
                          options.working_bytes_per_pixel,
                          ", but must be finite and not negative"});
  }
}

// Short pieces of a row cost as much as longer ones: cache lines in memory, pages in a file.
CLESPAN_DECL void tile_job::heed_blocks(const volume_ref& volume) {
  const std::size_t row_bytes = volume.memory.steps.empty() ? 4096 : 512;
  dims& block = planner_.block;
  block.back() = (std::max)(block.back(), row_bytes / volume.pixel_bytes());
  for (std::size_t axis = 0; axis < volume.block.size(); ++axis) {
    block[axis] = (std::max)(block[axis], (std::min)(volume.block[axis], volume.extents[axis]));
  }
}

CLESPAN_DECL void tile_job::add_lane(const device& owner, const tile_options& options) {
  for (const tile_lane& lane : setup_.lanes) {
    if (lane.compute.device() == owner) {
      fail<argument_error>({setup_.name, ": devices lists ", owner.name(), " twice"});
    }
  }
  setup_.lanes.push_back(
      {stream(owner), stream(owner), stream(owner), std::make_shared<memory_allowance>()});
  setup_.lanes.back().allowance->pool = &access::state(owner)->pool;
  const memory_report memory = owner.memory();
  std::size_t room = memory.budget_bytes - (std::min)(memory.budget_bytes, memory.used_bytes);
  if (options.memory_budget == 0) room -= room / 4;
  planner_.budget = (std::min)(planner_.budget, room);
  buffer_pixels_ = (std::min)(buffer_pixels_, owner.info().max_buffer_bytes / widest_pixel);
}

// The smallest tile shows the fixed part of the callable's memory, and a larger one the rest.
CLESPAN_DECL void tile_job::measure(const tile_grid& smallest, tile_work work) {
  working_memory& working = planner_.working;
  // Past the budget if need be, so that the refusal can say how much is needed.
  const auto start_from = [&](const tile_grid& grid) {
    const std::size_t pixels = tile_planner::pixels_of(grid);
    const std::size_t bytes = probe(grid, work, SIZE_MAX);
    working = {pixels, bytes, static_cast<double>(bytes) / static_cast<double>(pixels)};
  };
  start_from(smallest);
  // Under a very wide halo a single tile seems to need the least, but its core is far larger.
  const tile_grid largest = planner_.cut(region_, SIZE_MAX);
  if (peak_bytes(largest) < peak_bytes(smallest)) start_from(largest);
  const std::size_t least = working.least_pixels;
  const std::size_t least_bytes = working.least_bytes;

  // The first slope is too steep, which may keep the second probe small; then a third follows.
  // A slope may also be too flat. A probe that does not fit is tried again at half the size.
  const std::size_t enough = (std::max)(8 * least, std::size_t{1} << 16U);
  std::size_t measured = least;
  for (int round = 0; round < 2; ++round) {
    const tile_grid larger = planner_.choose(region_, (std::min)(most_pixels_, enough));
    const std::size_t pixels = tile_planner::pixels_of(larger);
    if (pixels <= (round == 0 ? measured : 2 * measured)) return;
    try {
      const std::size_t bytes = (std::max)(least_bytes, probe(larger, work, planner_.budget));
      working.per_pixel =
          static_cast<double>(bytes - least_bytes) / static_cast<double>(pixels - least);
    } catch (const out_of_memory&) {
      if (pixels > most_pixels_) return;
      most_pixels_ = (std::max)(measured, pixels / 2);
      --round;
      continue;
    }
    measured = pixels;
  }
}

// The most that `work` holds at once, beside its input.
CLESPAN_DECL std::size_t tile_job::probe(const tile_grid& grid, tile_work work, std::size_t limit) {
  const tile_lane& lane = setup_.lanes.front();
  std::mutex turn;
  tile_place place = grid.probe();
  place.source_turn = &turn;
  const allowance_scope charged(lane.allowance);
  const auto restore = [&] { lane.allowance->limit = planner_.budget; };
  lane.allowance->limit = limit;
  lane.allowance->peak = 0;
  try {
    const array_ref pixels =
        load_box(lane.compute, setup_.source, place.outer, turn, setup_.cache, setup_.name);
    work(pixels, place);
    lane.compute.finish();
    restore();
    return lane.allowance->peak - pixels.memory->bytes();
  } catch (...) {
    restore();
    clFinish(lane.compute.native_handle());
    throw;
  }
}

}  // namespace clespan::detail
