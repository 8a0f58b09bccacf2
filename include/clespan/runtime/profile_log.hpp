#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include <clespan/base/light_vector.hpp>
#include <clespan/runtime/device_state.hpp>
#include <clespan/runtime/profile_clock.hpp>

namespace clespan::detail {

/// The calls that a profiler has seen. It trades each event for its times soon after the command
/// ends, and never waits for one while recording: the command may depend on the caller's next step.
class profile_log : public command_observer, public retirable {
 public:
  static constexpr std::uint64_t any_queue = ~std::uint64_t{0};

  /// Set once, before the log is shared.
  void attach(device_state& device, std::uint64_t queue_number) {
    device_ = &device;
    only_queue_ = queue_number;
  }

  [[nodiscard]] device_state& device() const { return *device_; }

  // Held while the log is added to its device or removed; the device locks mutex_ from within.
  std::mutex switch_mutex;
  std::atomic<bool> recording{false};

  CLESPAN_HOST_CONTROL void queued(const queue_state& queue, const command& what,
                                   cl_event event) override {
    if (only_queue_ != any_queue && queue.number != only_queue_) return;
    add_event(what.name, kind_of(what.kind), what.bytes, queue.handle(), queue.number, event);
  }

  /// `queue_number` is any_queue if only the queue's handle is known.
  CLESPAN_HOST_CONTROL void add_event(std::string_view name, profile_kind kind, std::size_t bytes,
                                      cl_command_queue queue, std::uint64_t queue_number,
                                      cl_event event) {
    const profile_time seen = now();
    const std::lock_guard lock(mutex_);
    entry& call = add(name, kind, track_of(queue, queue_number), seen);
    call.record.bytes = bytes;
    if (clRetainEvent(event) != CL_SUCCESS) return;
    call.event = cl::Event(event, false);
    pending_.push_back(entries_.size() - 1);
    if (pending_.size() >= next_sweep_) sweep();
  }

  /// Returns the id that closes the scope.
  CLESPAN_HOST_CONTROL std::size_t open_scope(std::string_view name) {
    const std::lock_guard lock(mutex_);
    entry& call = add(name, profile_kind::host_scope, track_of(std::this_thread::get_id()), {});
    call.record.start = now();
    return cleared_ + entries_.size() - 1;
  }

  void close_scope(std::size_t id) noexcept {
    const profile_time end = now();
    const std::lock_guard lock(mutex_);
    if (id < cleared_) return;
    profile_record& call = entries_[id - cleared_].record;
    call.end = end;
    call.duration = profile_time(end.count() - call.start.count());
    call.timed = true;
  }

  CLESPAN_HOST_CONTROL void clear() {
    const std::lock_guard lock(mutex_);
    cleared_ += entries_.size();
    entries_ = light_vector<entry>();
    pending_.clear();
    queues_.clear();
    threads_.clear();
    next_sweep_ = least_sweep;
  }

  /// Waits for the commands recorded so far, while other threads go on recording.
  CLESPAN_HOST_CONTROL std::vector<profile_record> records() {
    std::unique_lock lock(mutex_);
    light_vector<cl::Event> waiting;
    waiting.reserve(pending_.size());
    for (const std::size_t position : pending_) {
      cl_event event = entries_[position].event();
      check(clRetainEvent(event), "reading a profile");
      waiting.emplace_back(event, false);
    }
    const std::size_t end_id = cleared_ + entries_.size();
    lock.unlock();
    // A failed command stays untimed; its error is for whoever waits on its stream.
    for (const cl::Event& event : waiting) clWaitForEvents(1, &event());
    lock.lock();
    sweep();
    return aligned_records(end_id - (std::min)(end_id, cleared_));
  }

 private:
  static constexpr std::size_t least_sweep = 64;

  struct entry {
    profile_record record;  // a command starts when it was seen, until the clocks are aligned
    cl::Event event;
    double queued = 0;  // nanoseconds of the device's clock, from device_origin_
    double started = 0;
    double ended = 0;
  };

  struct known_queue {
    cl_command_queue handle = nullptr;
    std::uint64_t number = any_queue;
  };

  static profile_kind kind_of(command_kind kind) {
    if (kind == command_kind::upload) return profile_kind::upload;
    if (kind == command_kind::download) return profile_kind::download;
    return kind == command_kind::copy ? profile_kind::copy : profile_kind::kernel;
  }

  [[nodiscard]] profile_time now() const { return std::chrono::steady_clock::now() - origin_; }

  entry& add(std::string_view name, profile_kind kind, std::size_t track, profile_time seen) {
    entry call;
    call.record.name = name;
    call.record.kind = kind;
    call.record.track = track;
    call.record.start = call.record.end = seen;
    return entries_.push_back(std::move(call));
  }

  // Drivers hand out a dead queue's handle again, so the newest match counts, and numbers decide.
  std::size_t track_of(cl_command_queue handle, std::uint64_t number) {
    for (std::size_t track = queues_.size(); track-- > 0;) {
      known_queue& known = queues_[track];
      if (known.handle != handle) continue;
      if (known.number == any_queue) known.number = number;
      if (number == any_queue || number == known.number) return track;
    }
    queues_.push_back({handle, number});
    return queues_.size() - 1;
  }

  std::size_t track_of(std::thread::id thread) {
    for (std::size_t track = 0; track < threads_.size(); ++track) {
      if (threads_[track] == thread) return track;
    }
    threads_.push_back(thread);
    return threads_.size() - 1;
  }

  // The next sweep is due when the backlog has doubled, so a deep queue costs no more a command.
  void sweep() {
    std::size_t kept = 0;
    for (const std::size_t position : pending_) {
      if (!settle(entries_[position])) pending_[kept++] = position;
    }
    pending_.resize(kept);
    next_sweep_ = (std::max)(least_sweep, 2 * kept);
  }

  /// Releases the event if its command has ended. Never throws, for the work is already queued.
  bool settle(entry& call) noexcept {
    cl_int state = CL_COMPLETE;
    const cl_int status = clGetEventInfo(call.event(), CL_EVENT_COMMAND_EXECUTION_STATUS,
                                         sizeof(state), &state, nullptr);
    if (status == CL_SUCCESS && state > CL_COMPLETE) return false;
    const cl::Event event = std::move(call.event);
    const auto read = [&](cl_profiling_info key, double& time) {
      cl_ulong stamp = 0;
      const cl_int found = clGetEventProfilingInfo(event(), key, sizeof(stamp), &stamp, nullptr);
      if (found != CL_SUCCESS || stamp == 0) return false;
      if (device_origin_ == 0) device_origin_ = stamp;
      time = static_cast<double>(static_cast<std::int64_t>(stamp - device_origin_));
      return true;
    };
    call.record.timed = state == CL_COMPLETE && read(CL_PROFILING_COMMAND_QUEUED, call.queued) &&
                        read(CL_PROFILING_COMMAND_START, call.started) &&
                        read(CL_PROFILING_COMMAND_END, call.ended) && call.ended >= call.started;
    return true;
  }

  [[nodiscard]] std::vector<profile_record> aligned_records(std::size_t count) const {
    std::vector<double> device_times;
    std::vector<double> host_times;
    for (const entry& call : entries_) {
      if (!call.record.timed || call.record.kind == profile_kind::host_scope) continue;
      device_times.push_back(call.queued);
      host_times.push_back(call.record.start.count() * 1e6);
    }
    const clock_alignment clocks(device_times, host_times);
    std::vector<profile_record> aligned(count);
    std::size_t kept = 0;
    for (std::size_t position = 0; position < count; ++position) {
      const entry& call = entries_[position];
      const bool on_host = call.record.kind == profile_kind::host_scope;
      if (on_host && !call.record.timed) continue;  // still open
      profile_record& record = aligned[kept++];
      record = call.record;
      if (on_host || !record.timed) continue;
      record.start = profile_time((std::max)(0.0, clocks.on_host(call.started)) / 1e6);
      record.end = profile_time((std::max)(0.0, clocks.on_host(call.ended)) / 1e6);
      record.duration = profile_time((call.ended - call.started) / 1e6);
    }
    while (aligned.size() > kept) aligned.pop_back();
    return aligned;
  }

  device_state* device_ = nullptr;
  std::uint64_t only_queue_ = any_queue;
  std::chrono::steady_clock::time_point origin_ = std::chrono::steady_clock::now();

  std::mutex mutex_;
  light_vector<entry> entries_;
  std::size_t cleared_ = 0;            // the id of the first entry
  light_vector<std::size_t> pending_;  // the entries that hold an event
  std::size_t next_sweep_ = least_sweep;
  cl_ulong device_origin_ = 0;  // stamps may count from 1970, which a double cannot hold exactly
  light_vector<known_queue> queues_;
  light_vector<std::thread::id> threads_;
};

}  // namespace clespan::detail
