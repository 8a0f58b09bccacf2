#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/runtime/profile.hpp>
#include <clespan/runtime/stream.hpp>

namespace clespan {
namespace detail {

class profile_log;
}  // namespace detail

/// Times the host from profiler::scope() until it is destroyed. A default-constructed one times
/// nothing.
class profile_scope {
 public:
  profile_scope() = default;
  profile_scope(const profile_scope&) = delete;
  profile_scope& operator=(const profile_scope&) = delete;
  profile_scope(profile_scope&& other) noexcept = default;
  /// Ends this scope, and takes `other` over.
  profile_scope& operator=(profile_scope&& other) noexcept;
  ~profile_scope();

 private:
  friend class profiler;

  profile_scope(std::shared_ptr<detail::profile_log> log, std::string_view name);

  std::shared_ptr<detail::profile_log> log_;
  std::size_t id_ = 0;
};

/// Records every kernel, transfer and copy on a device or on one stream, from its creation until
/// stop(). Copies refer to the same profile, and any thread may use them.
class profiler {
 public:
  /// Records all streams of the default device.
  profiler();
  /// Records all streams of `owner`.
  explicit profiler(const device& owner);
  /// Records `line` alone.
  explicit profiler(const stream& line);

  // Copying only, so that no profiler is ever left without a profile.
  profiler(const profiler&) = default;
  profiler& operator=(const profiler&) = default;
  ~profiler() = default;

  /// Resumes recording, and keeps what was recorded before.
  void start() const;

  /// Pauses recording. A stopped profiler costs the device's work nothing.
  void stop() const;

  [[nodiscard]] bool recording() const noexcept;

  /// Forgets all calls, and the scopes that are open.
  void clear() const;

  /// Adds a command that you have just queued yourself, on any queue of the device. The event stays
  /// yours. Throws argument_error if it is null, belongs to no queue, or is another device's.
  void record(std::string_view name, cl_event event, std::size_t bytes = 0) const;
  void record(std::string_view name, const cl::Event& event, std::size_t bytes = 0) const;

  /// Times the host until the result is destroyed. It does not wait for the device.
  [[nodiscard]] profile_scope scope(std::string_view name) const;

  /// Each call, in the order of recording, without the scopes that are still open. Like all the
  /// reports, this waits for the recorded commands to end.
  [[nodiscard]] std::vector<profile_record> records() const;

  /// One row for each name and kind, the largest total time first.
  [[nodiscard]] std::vector<profile_statistics> statistics() const;

  /// The calls as JSON in Chrome's trace format, which Perfetto opens.
  [[nodiscard]] std::string trace() const;

  /// Replaces `path` with trace(), or throws io_error and leaves it as it was.
  void write_trace(const std::filesystem::path& path) const;

  /// Prints statistics() as a table.
  friend std::ostream& operator<<(std::ostream& out, const profiler& self) {
    return out << detail::profile_table(self.statistics());
  }

 private:
  profiler(detail::device_state& owner, std::uint64_t queue_number);

  [[nodiscard]] cl_command_queue queue_behind(std::string_view name, cl_event event) const;

  std::shared_ptr<detail::profile_log> log_;
};

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/runtime/impl/profiler.ipp>
#endif
