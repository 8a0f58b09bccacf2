#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string_view>
#include <thread>
#include <vector>

#include <clespan/runtime/device_state.hpp>
#include <clespan/runtime/profile_clock.hpp>

namespace clespan::detail {

/// The calls that a profiler has seen. It trades each event for its times soon after the command
/// ends, and never waits for one while recording: the command may depend on the caller's next step.
class profile_log : public command_observer, public retirable {
 public:
  static constexpr std::uint64_t any_queue = ~std::uint64_t{0};

  /// Set once, before the log is shared.
  void attach(device_state& device, std::uint64_t queue_number);

  [[nodiscard]] device_state& device() const { return *device_; }

  // Held while the log is added to its device or removed; the device locks mutex_ from within.
  std::mutex switch_mutex;
  std::atomic<bool> recording{false};

  CLESPAN_DECL void queued(const queue_state& queue, const command& what, cl_event event) override;

  /// `queue_number` is any_queue if only the queue's handle is known.
  void add_event(std::string_view name, profile_kind kind, std::size_t bytes,
                 cl_command_queue queue, std::uint64_t queue_number, cl_event event);

  /// Returns the id that closes the scope.
  std::size_t open_scope(std::string_view name);

  void close_scope(std::size_t id) noexcept;

  void clear();

  /// Waits for the commands recorded so far, while other threads go on recording.
  std::vector<profile_record> records();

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

  static profile_kind kind_of(command_kind kind);

  [[nodiscard]] profile_time now() const { return std::chrono::steady_clock::now() - origin_; }

  entry& add(std::string_view name, profile_kind kind, std::size_t track, profile_time seen);

  std::size_t track_of(cl_command_queue handle, std::uint64_t number);

  std::size_t track_of(std::thread::id thread);

  void sweep();

  /// Releases the event if its command has ended. Never throws, for the work is already queued.
  bool settle(entry& call) noexcept;

  [[nodiscard]] std::vector<profile_record> aligned_records(std::size_t count) const;

  device_state* device_ = nullptr;
  std::uint64_t only_queue_ = any_queue;
  std::chrono::steady_clock::time_point origin_ = std::chrono::steady_clock::now();

  std::mutex mutex_;
  std::vector<entry> entries_;
  std::size_t cleared_ = 0;           // the id of the first entry
  std::vector<std::size_t> pending_;  // the entries that hold an event
  std::size_t next_sweep_ = least_sweep;
  cl_ulong device_origin_ = 0;  // stamps may count from 1970, which a double cannot hold exactly
  std::vector<known_queue> queues_;
  std::vector<std::thread::id> threads_;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/runtime/impl/profile_log.ipp>
#endif
