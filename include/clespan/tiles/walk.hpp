#pragma once

#include <array>
#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <string_view>
#include <thread>
#include <vector>

#include <clespan/array/storage.hpp>
#include <clespan/base/parallel.hpp>
#include <clespan/tiles/options.hpp>
#include <clespan/tiles/planner.hpp>
#include <clespan/tiles/region_transfer.hpp>

namespace clespan::detail {

/// One device's part in a job.
struct tile_lane {
  stream up;
  stream compute;
  stream down;
  std::shared_ptr<memory_allowance> allowance;
};

/// What all the walks of a job share.
struct tile_setup {
  std::string_view name;
  std::function<void(const tile_progress&)> report;
  const std::atomic<bool>* cancel = nullptr;
  volume_ref source;
  volume_ref sink;
  std::vector<tile_lane> lanes;
  tile_progress progress;
  host_cache* cache = nullptr;
  /// Whether the work on a core will leave its tile unread, which then need not be filled.
  std::function<bool(const box&)> needs_no_source{};

  void require_not_cancelled() const {
    if (cancel != nullptr && *cancel) fail<cancelled>({name, ": cancelled"});
  }

  /// What goes into the sink, of an array that a callable returned.
  [[nodiscard]] array_ref result_core(const array_ref& result, const tile_place& place) const;
};

/// One pass over a grid. On each device, one thread uploads the next tile and another downloads the
/// last one, while a third computes. The calling thread computes for the first device.
class tile_walk {
 public:
  tile_walk(tile_setup& setup, const tile_grid& grid, tile_work work, bool to_sink);

  /// Throws the first failure, once all threads and devices have stopped.
  void run();

  /// After a failure: whether the sink and the caller's progress callback had no part in it.
  [[nodiscard]] bool may_resume() const { return may_resume_; }

  /// After a failure: adds the boxes that are not finished, the first of them last.
  void list_unfinished(std::vector<box>& boxes) const;

 private:
  // A tile moves on when a count goes up, which hands its buffer to the next thread.
  struct lane_state {
    std::array<array_ref, tile_planner::input_buffers> inputs;
    std::array<tile_place, tile_planner::input_buffers> places;
    array_ref output;
    tile_place output_place;
    std::size_t taken = 0;
    std::size_t uploaded = 0;
    std::size_t computed = 0;
    std::size_t downloaded = 0;
  };

  struct worker {
    tile_walk* walk = nullptr;
    std::size_t role = 0;
    std::thread thread;

    static void run(void* erased);
  };

  static array_ref shaped(const array_ref& buffer, const box& part) {
    return {buffer.memory, buffer.type, part.extents, 0, {}};
  }

  void allocate_buffers(std::size_t lane);

  void play(std::size_t role);

  void upload(std::size_t lane);

  void compute(std::size_t lane);

  void download(std::size_t lane);

  void finish(const tile_place& place);

  bool await_tile(bool calling, const lane_state& own, const std::size_t& handled,
                  const std::size_t& offered);

  bool await(bool calling, function_ref<bool()> ready);

  void announce(function_ref<void()> change);

  void attempt(bool resumable, function_ref<void()> step);

  tile_setup* setup_;
  const tile_grid* grid_;
  tile_work work_;
  bool to_sink_;
  std::mutex source_turn_;
  std::mutex sink_turn_;

  std::mutex mutex_;  // guards the lanes' counts, the job's progress, and all below
  std::condition_variable changed_;
  std::vector<lane_state> lanes_;
  std::size_t next_ = 0;
  std::vector<std::size_t> open_;  // the tiles that are taken but not finished
  std::size_t reported_;
  std::exception_ptr failure_;
  bool may_resume_ = false;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/impl/walk.ipp>
#endif
