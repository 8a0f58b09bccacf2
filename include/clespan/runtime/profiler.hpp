#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <ostream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/base/file.hpp>
#include <clespan/runtime/profile_log.hpp>
#include <clespan/runtime/profile_trace.hpp>
#include <clespan/runtime/stream.hpp>

namespace clespan {

/// Times the host from profiler::scope() until it is destroyed. A default-constructed one times
/// nothing.
class profile_scope {
 public:
  profile_scope() = default;
  profile_scope(const profile_scope&) = delete;
  profile_scope& operator=(const profile_scope&) = delete;
  profile_scope(profile_scope&& other) noexcept = default;
  /// Ends this scope, and takes `other` over.
  profile_scope& operator=(profile_scope&& other) noexcept {
    profile_scope taken(std::move(other));
    std::swap(log_, taken.log_);
    std::swap(id_, taken.id_);
    return *this;
  }
  ~profile_scope() {
    if (log_) log_->close_scope(id_);
  }

 private:
  friend class profiler;

  profile_scope(std::shared_ptr<detail::profile_log> log, std::string_view name)
      : log_(std::move(log)), id_(log_->open_scope(name)) {}

  std::shared_ptr<detail::profile_log> log_;
  std::size_t id_ = 0;
};

/// Records every kernel, transfer and copy on a device or on one stream, from its creation until
/// stop(). Copies refer to the same profile, and any thread may use them.
class profiler {
 public:
  /// Records all streams of the default device.
  profiler() : profiler(default_device()) {}
  /// Records all streams of `owner`.
  explicit profiler(const device& owner)
      : profiler(*detail::access::state(owner), detail::profile_log::any_queue) {}
  /// Records `line` alone.
  explicit profiler(const stream& line)
      : profiler(detail::device_of(line), detail::queue_of(line)->number) {}

  // Copying only, so that no profiler is ever left without a profile.
  profiler(const profiler&) = default;
  profiler& operator=(const profiler&) = default;
  ~profiler() = default;

  /// Resumes recording, and keeps what was recorded before.
  CLESPAN_HOST_CONTROL void start() const {
    const std::lock_guard lock(log_->switch_mutex);
    if (log_->recording) return;
    log_->device().remove_observer(nullptr);  // those that have expired
    log_->device().add_observer(log_);
    log_->recording = true;
  }

  /// Pauses recording. A stopped profiler costs the device's work nothing.
  CLESPAN_HOST_CONTROL void stop() const {
    const std::lock_guard lock(log_->switch_mutex);
    log_->device().remove_observer(log_.get());
    log_->recording = false;
  }

  [[nodiscard]] bool recording() const noexcept { return log_->recording; }

  /// Forgets all calls, and the scopes that are open.
  void clear() const { log_->clear(); }

  /// Adds a command that you have just queued yourself, on any queue of the device. The event stays
  /// yours. Throws argument_error if it is null, belongs to no queue, or is another device's.
  CLESPAN_HOST_CONTROL void record(std::string_view name, cl_event event,
                                   std::size_t bytes = 0) const {
    cl_command_queue queue = queue_behind(name, event);
    if (!recording()) return;
    log_->add_event(name, profile_kind::user_event, bytes, queue, detail::profile_log::any_queue,
                    event);
  }
  void record(std::string_view name, const cl::Event& event, std::size_t bytes = 0) const {
    record(name, event(), bytes);
  }

  /// Times the host until the result is destroyed. It does not wait for the device.
  [[nodiscard]] profile_scope scope(std::string_view name) const {
    return recording() ? profile_scope(log_, name) : profile_scope();
  }

  /// Each call, in the order of recording, without the scopes that are still open. Like all the
  /// reports, this waits for the recorded commands to end.
  [[nodiscard]] std::vector<profile_record> records() const { return log_->records(); }

  /// One row for each name and kind, the largest total time first.
  [[nodiscard]] std::vector<profile_statistics> statistics() const { return summarize(records()); }

  /// The calls as JSON in Chrome's trace format, which Perfetto opens.
  [[nodiscard]] std::string trace() const {
    return detail::profile_trace(records(), log_->device().info.name);
  }

  /// Replaces `path` with trace(), or throws io_error and leaves it as it was.
  void write_trace(const std::filesystem::path& path) const { detail::write_file(path, trace()); }

  /// Prints statistics() as a table.
  friend std::ostream& operator<<(std::ostream& out, const profiler& self) {
    return out << detail::profile_table(self.statistics());
  }

 private:
  CLESPAN_HOST_CONTROL profiler(detail::device_state& owner, std::uint64_t queue_number)
      : log_(new_log()) {
    detail::release_retired();
    log_->attach(owner, queue_number);
    start();
  }

  static std::shared_ptr<detail::profile_log> new_log() {
    const detail::shared<detail::profile_log> log(new detail::profile_log);
    return {log.get(), detail::let_go{log}};
  }

  [[nodiscard]] cl_command_queue queue_behind(std::string_view name, cl_event event) const {
    const auto refuse = [name](std::string_view reason) {
      detail::fail<argument_error>({"profiler::record: the event of '", name, "' ", reason});
    };
    if (event == nullptr) refuse("is null");
    auto* const queue = detail::query<cl_command_queue>(clGetEventInfo, event,
                                                        cl_event_info{CL_EVENT_COMMAND_QUEUE});
    if (queue == nullptr) refuse("belongs to no queue, so it has no times");
    if (detail::query<cl_device_id>(clGetCommandQueueInfo, queue,
                                    cl_command_queue_info{CL_QUEUE_DEVICE}) != log_->device().id) {
      refuse(detail::text({"is of another device than the profiled ", log_->device().info.name}));
    }
    return queue;
  }

  std::shared_ptr<detail::profile_log> log_;
};

}  // namespace clespan
