#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string_view>
#include <utility>

#include <clespan/base/light_vector.hpp>
#include <clespan/runtime/device_info.hpp>
#include <clespan/runtime/memory_pool.hpp>
#include <clespan/runtime/pinned_memory.hpp>
#include <clespan/runtime/program_cache.hpp>
#include <clespan/runtime/queue.hpp>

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

/// The shape of the library's own kernels on a device. On a CPU one work-item walks a long stretch
/// of memory; on a GPU neighbouring work-items take neighbouring pixels.
struct kernel_tuning {
  bool for_cpu = false;
  std::size_t group = 1;  // the work-group size: a power of two
};

/// `CLESPAN_KERNELS=gpu` or `cpu` overrides the choice, so that either kind can be tested anywhere.
inline kernel_tuning choose_tuning(const device_info& info) {
  const std::string_view forced = environment("CLESPAN_KERNELS");
  if (forced == "cpu" || (forced != "gpu" && info.type == device_type::cpu)) return {true, 1};
  return {false, std::bit_floor((std::min)(info.max_work_group_size, std::size_t{256}))};
}

/// What users' streams share. When the last of them goes, the queue is abandoned.
class stream_state : public counted {
 public:
  explicit stream_state(shared<queue_state> queue) noexcept : queue_(std::move(queue)) {}
  stream_state(const stream_state&) = delete;
  stream_state(stream_state&&) = delete;
  stream_state& operator=(const stream_state&) = delete;
  stream_state& operator=(stream_state&&) = delete;
  ~stream_state() { queue_->abandoned = true; }

  [[nodiscard]] const shared<queue_state>& queue() const { return queue_; }

 private:
  shared<queue_state> queue_;
};

/// Everything that belongs to one device in one context. It is never destroyed: drivers may be gone
/// by the time that statics are.
struct device_state {
  CLESPAN_HOST_CONTROL device_state(cl_device_id device, std::size_t position,
                                    cl::Context borrowed = {})
      : id(device),
        index(position),
        info(describe_device(device)),
        tuning(choose_tuning(info)),
        pool(info),
        programs(device, info),
        context_(std::move(borrowed)) {}

  cl_device_id id;
  std::size_t index;
  device_info info;
  kernel_tuning tuning;
  memory_pool pool;
  pinned_memory pinned;
  program_cache programs;

  /// Opened on first use, since that takes a GPU a good part of a second.
  CLESPAN_HOST_CONTROL const cl::Context& context() {
    const std::lock_guard lock(mutex_);
    if (context_() == nullptr) {
      cl_int status = CL_SUCCESS;
      context_ = cl::Context(clCreateContext(nullptr, 1, &id, nullptr, nullptr, &status));
      check(status, text({"opening ", info.name}));
    }
    return context_;
  }

  [[nodiscard]] bool has_context(cl_context other) {
    const std::lock_guard lock(mutex_);
    return context_() == other;
  }

  CLESPAN_HOST_CONTROL shared<stream_state> open_stream(cl::CommandQueue handle = {}) {
    release_retired();
    const shared<queue_state> queue(new queue_state);
    queue->device = this;
    queue->handle = handle() != nullptr ? std::move(handle) : create_queue(context()(), id);
    queue->number = queue_count_++;
    return shared<stream_state>(new stream_state(queue));
  }

  CLESPAN_HOST_CONTROL shared<stream_state> default_stream() {
    const std::lock_guard lock(default_stream_mutex_);
    if (!default_stream_) default_stream_ = open_stream();
    return default_stream_;
  }

  /// The observer is told of commands until it expires or is removed.
  void add_observer(const std::shared_ptr<command_observer>& observer) {
    const std::lock_guard lock(mutex_);
    observers_.push_back(observer);
    if (announce_ == nullptr) announce_ = tell_observers;
    observed_ = true;
  }

  void remove_observer(const command_observer* observer) {
    const std::lock_guard lock(mutex_);
    for (std::size_t position = observers_.size(); position-- > 0;) {
      if (observers_[position].lock().get() == observer) observers_.erase_at(position);
    }
    observed_ = !observers_.empty();
  }

  [[nodiscard]] bool observed() const { return observed_; }

  /// Only after observed() has been true.
  void announce(const queue_state& queue, const command& what, cl_event event) {
    announce_(*this, queue, what, event);
  }

 private:
  CLESPAN_HOST_CONTROL static void tell_observers(device_state& self, const queue_state& queue,
                                                  const command& what, cl_event event) {
    const std::lock_guard lock(self.mutex_);
    bool any = false;
    for (const auto& known : self.observers_) {
      if (const auto observer = known.lock()) {
        observer->queued(queue, what, event);
        any = true;
      }
    }
    if (!any) self.observers_.clear();
    self.observed_ = any;
  }

  std::mutex mutex_;
  cl::Context context_;
  light_vector<std::weak_ptr<command_observer>> observers_;
  // Set with the first observer, so that a program with none does not compile it.
  void (*announce_)(device_state&, const queue_state&, const command&, cl_event) = nullptr;
  std::atomic<bool> observed_{false};
  std::atomic<std::uint64_t> queue_count_{0};
  std::mutex default_stream_mutex_;
  shared<stream_state> default_stream_;
};

}  // namespace clespan::detail
