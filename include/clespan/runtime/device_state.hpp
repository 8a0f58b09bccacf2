#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/runtime/device_info.hpp>
#include <clespan/runtime/memory_pool.hpp>
#include <clespan/runtime/pinned_memory.hpp>
#include <clespan/runtime/program_cache.hpp>
#include <clespan/runtime/queue.hpp>
#include <clespan/runtime/tuning.hpp>

namespace clespan::detail {

enum class command_kind : std::uint8_t { kernel, upload, download, copy };

/// What a profile shows of a queued command.
struct command {
  std::string_view name;
  command_kind kind = command_kind::kernel;
  std::size_t bytes = 0;
};

/// Is told of each command on a device, by the thread that queued it.
struct command_observer {
  command_observer() = default;
  command_observer(const command_observer&) = delete;
  command_observer(command_observer&&) = delete;
  command_observer& operator=(const command_observer&) = delete;
  command_observer& operator=(command_observer&&) = delete;
  virtual ~command_observer() = default;

  virtual void queued(const queue_state& queue, const command& what, cl_event event) = 0;
};

/// What users' streams share. When the last of them goes, the queue is abandoned.
class stream_state {
 public:
  explicit stream_state(std::shared_ptr<queue_state> queue) noexcept : queue_(std::move(queue)) {}
  stream_state(const stream_state&) = delete;
  stream_state(stream_state&&) = delete;
  stream_state& operator=(const stream_state&) = delete;
  stream_state& operator=(stream_state&&) = delete;
  ~stream_state() { queue_->abandoned = true; }

  [[nodiscard]] const std::shared_ptr<queue_state>& queue() const { return queue_; }

 private:
  std::shared_ptr<queue_state> queue_;
};

/// Everything that belongs to one device in one context. It is never destroyed: drivers may be gone
/// by the time that statics are.
struct device_state {
  device_state(cl_device_id device, std::size_t position, cl::Context borrowed = {});

  cl_device_id id;
  std::size_t index;
  device_info info;
  kernel_tuning tuning;  // for the groups that the device allows
  memory_pool pool;
  pinned_memory pinned;
  program_cache programs;

  /// Opened on first use, since that takes a GPU a good part of a second. Throws device_error
  /// if the device or its driver cannot be used.
  const cl::Context& context();

  /// `tuning`, or one for smaller groups once a kernel has needed those. It stays valid.
  [[nodiscard]] const kernel_tuning& current_tuning() const { return *current_tuning_; }

  /// From now on, and in later runs, groups hold at most `items`.
  void limit_groups(std::size_t items);

  [[nodiscard]] bool has_context(cl_context other);

  std::shared_ptr<stream_state> open_stream(cl::CommandQueue handle = {});

  std::shared_ptr<stream_state> default_stream();

  /// The observer is told of commands until it expires or is removed.
  void add_observer(const std::shared_ptr<command_observer>& observer);

  void remove_observer(const command_observer* observer);

  [[nodiscard]] bool observed() const { return observed_; }

  void announce(const queue_state& queue, const command& what, cl_event event);

 private:
  [[nodiscard]] cache_file group_record() const;
  bool narrow_tuning(std::size_t items);

  std::mutex mutex_;
  std::list<kernel_tuning> narrower_tunings_;
  std::atomic<const kernel_tuning*> current_tuning_{&tuning};
  cl::Context context_;
  bool is_checked_ = false;
  std::vector<std::weak_ptr<command_observer>> observers_;

  std::atomic<bool> observed_{false};
  std::atomic<std::uint64_t> queue_count_{0};
  std::mutex default_stream_mutex_;
  std::shared_ptr<stream_state> default_stream_;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/runtime/impl/device_state.ipp>
#endif
