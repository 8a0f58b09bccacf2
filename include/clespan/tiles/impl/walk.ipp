#pragma once

#include <algorithm>
#include <cstddef>
#include <exception>
#include <mutex>
#include <vector>

#include <clespan/tiles/trace.hpp>
#include <clespan/tiles/walk.hpp>

namespace clespan::detail {

CLESPAN_DECL array_ref tile_setup::result_core(const array_ref& result,
                                               const tile_place& place) const {
  if (result.extents != place.core.extents) {
    require_shape(name, "the callable's result", result.extents, place.outer.extents);
  }
  if (&result.memory->device() != &device_of(lanes[place.lane].compute)) {
    fail<argument_error>({name, ": the callable's result is not on its tile's device, ",
                          device_of(lanes[place.lane].compute).info.name,
                          "; make arrays with create_like"});
  }
  return result.extents == place.core.extents ? result : core_of(result, place);
}

CLESPAN_DECL tile_walk::tile_walk(tile_setup& setup, const tile_grid& grid, tile_work work,
                                  bool to_sink)
    : setup_(&setup),
      grid_(&grid),
      work_(work),
      to_sink_(to_sink),
      lanes_((std::min)(setup.lanes.size(), grid.size())),
      reported_(setup.progress.done) {
  // Each device has its first tile reserved, and then takes the next that is left.
  for (; next_ < lanes_.size(); ++next_) open_.push_back(next_);
}

CLESPAN_DECL void tile_walk::run() {
  std::vector<worker> workers(3 * lanes_.size());
  attempt(true, [&] {
    for (std::size_t lane = 0; lane < lanes_.size(); ++lane) allocate_buffers(lane);
    for (std::size_t role = 1; role < workers.size(); ++role) {
      worker& next = workers[role] = {this, role, {}};
      next.thread = start_thread(worker::run, &next);
      if (!next.thread.joinable()) fail<error>({setup_->name, ": cannot start a thread"});
    }
  });
  if (!lanes_.empty()) play(0);
  await(true, [&] { return open_.empty() && next_ == grid_->size(); });
  for (worker& each : workers) {
    if (each.thread.joinable()) each.thread.join();
  }
  for (const tile_lane& lane : setup_->lanes) clFinish(lane.compute.native_handle());
  if (failure_) std::rethrow_exception(failure_);
}

CLESPAN_DECL void tile_walk::list_unfinished(std::vector<box>& boxes) const {
  const auto position = static_cast<std::ptrdiff_t>(boxes.size());
  const auto add = [&](const box& tiles, std::size_t) {
    boxes.insert(boxes.begin() + position, grid_->cores_of(tiles));
  };
  // Open tiles just before the untouched ones join those, which makes fewer and larger boxes.
  std::size_t first = next_;
  while (first > 0 && std::count(open_.begin(), open_.end(), first - 1) > 0) --first;
  for (const std::size_t index : open_) {
    if (index < first) for_each_piece(box_over(grid_->counts), index, 1, add);
  }
  for_each_piece(box_over(grid_->counts), first, grid_->size() - first, add);
}

CLESPAN_DECL void tile_walk::worker::run(void* erased) {
  const auto* self = static_cast<const worker*>(erased);
  self->walk->play(self->role);
}

CLESPAN_DECL void tile_walk::allocate_buffers(std::size_t lane) {
  const tile_lane& own = setup_->lanes[lane];
  const allowance_scope charged(own.allowance);
  const auto buffer = [&](const volume_ref& volume, const dims& extents) {
    array_ref made = allocate(own.compute, volume.type, extents, setup_->name);
    made.memory->acquire(own.compute, use::write);  // recycled memory may still be in use
    return made;
  };
  for (std::size_t slot = 0; slot < tile_planner::input_buffers && slot < grid_->size(); ++slot) {
    lanes_[lane].inputs[slot] =
        buffer(setup_->source, setup_->source.move ? grid_->outer() : dims{0});
  }
  if (to_sink_) lanes_[lane].output = buffer(setup_->sink, grid_->core);
  own.compute.finish();
  lanes_[lane].taken = 1;
}

CLESPAN_DECL void tile_walk::play(std::size_t role) {
  const std::size_t lane = role / 3;
  if (role % 3 == 0) attempt(true, [&] { compute(lane); });
  if (role % 3 == 1) attempt(true, [&] { upload(lane); });
  if (role % 3 == 2 && to_sink_) attempt(false, [&] { download(lane); });
}

CLESPAN_DECL void tile_walk::upload(std::size_t lane) {
  lane_state& own = lanes_[lane];
  region_transfer reader(setup_->lanes[lane].up, direction::to_device, setup_->source, source_turn_,
                         setup_->cache, to_sink_ ? 2 : 1);
  for (std::size_t index = lane;;) {
    setup_->require_not_cancelled();
    const std::size_t slot = own.uploaded % own.inputs.size();
    tile_place& place = own.places[slot] = grid_->at(index);
    place.lane = lane;
    place.source_turn = &source_turn_;
    if (setup_->source.move && !(setup_->needs_no_source && setup_->needs_no_source(place.core))) {
      reader.move(place.outer, shaped(own.inputs[slot], place.outer));
    }
    announce([&] { ++own.uploaded; });

    if (!await(false, [&] { return own.uploaded - own.computed < own.inputs.size(); })) return;
    const std::lock_guard lock(mutex_);
    if (next_ == grid_->size()) return;
    open_.push_back(index = next_++);
    ++own.taken;
    changed_.notify_all();
  }
}

CLESPAN_DECL void tile_walk::compute(std::size_t lane) {
  lane_state& own = lanes_[lane];
  const stream& line = setup_->lanes[lane].compute;
  const bool calling = lane == 0;
  while (await_tile(calling, own, own.computed, own.uploaded)) {
    setup_->require_not_cancelled();
    const std::size_t slot = own.computed % own.inputs.size();
    const tile_place& place = own.places[slot];
    const array_ref pixels = shaped(own.inputs[slot], place.outer);
    const array_ref result = [&] {
      const allowance_scope charged(setup_->lanes[lane].allowance);
      return work_(pixels, place);
    }();
    if (to_sink_) {
      const array_ref core = setup_->result_core(result, place);
      line.flush();
      if (!await(calling, [&] { return own.downloaded == own.computed; })) return;
      copy_pixels(line, core, shaped(own.output, place.core), setup_->name);
      own.output_place = place;
    }
    // The callable has had its effect, so the tile must not be done again.
    attempt(false, [&] {
      pixels.memory->acquire(line, use::write);  // it may have read on other streams too
      line.finish();
      announce([&] {
        if (!to_sink_) finish(place);
        ++own.computed;
      });
    });
  }
}

CLESPAN_DECL void tile_walk::download(std::size_t lane) {
  lane_state& own = lanes_[lane];
  const bool in_place = setup_->sink.memory.first == setup_->source.memory.first;
  region_transfer writer(setup_->lanes[lane].down, direction::to_host, setup_->sink,
                         in_place ? source_turn_ : sink_turn_, nullptr, 2);
  while (await_tile(false, own, own.downloaded, own.computed)) {
    writer.move(own.output_place.core, shaped(own.output, own.output_place.core));
    announce([&] {
      finish(own.output_place);
      ++own.downloaded;
    });
  }
}

CLESPAN_DECL void tile_walk::finish(const tile_place& place) {
  std::erase(open_, place.index);
  setup_->progress.done += place.core.size();
}

// Waits until the stage before has passed on another tile. False if none will come.
CLESPAN_DECL bool tile_walk::await_tile(bool calling, const lane_state& own,
                                        const std::size_t& handled, const std::size_t& offered) {
  bool more = false;
  const auto settled = [&] {
    more = handled < offered;
    return more || (handled == own.taken && next_ == grid_->size());
  };
  return await(calling, settled) && more;
}

// False after a failure anywhere. The calling thread reports progress while it waits.
CLESPAN_DECL bool tile_walk::await(bool calling, function_ref<bool()> ready) {
  std::unique_lock lock(mutex_);
  while (!failure_) {
    if (calling && reported_ != setup_->progress.done) {
      const tile_progress progress = setup_->progress;
      reported_ = progress.done;
      lock.unlock();
      attempt(false, [&] {
        if (setup_->report) setup_->report(progress);
        setup_->require_not_cancelled();
      });
      lock.lock();
    } else if (ready()) {
      return true;
    } else {
      changed_.wait(lock);
    }
  }
  return false;
}

CLESPAN_DECL void tile_walk::announce(function_ref<void()> change) {
  const std::lock_guard lock(mutex_);
  change();
  changed_.notify_all();
}

// Keeps the first failure, unless a later one is the first that rules out resuming.
CLESPAN_DECL void tile_walk::attempt(bool resumable, function_ref<void()> step) {
  const auto keep = [&](bool may_resume) {
    announce([&] {
      if (failure_ && (may_resume || !may_resume_)) return;
      failure_ = std::current_exception();
      may_resume_ = may_resume;
    });
  };
  try {
    step();
  } catch (const out_of_memory&) {
    keep(resumable);
  } catch (const halo_too_narrow&) {
    keep(resumable);
  } catch (...) {
    keep(false);
  }
}

}  // namespace clespan::detail
