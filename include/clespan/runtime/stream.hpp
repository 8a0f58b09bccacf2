#pragma once

#include <memory>

#include <clespan/runtime/device.hpp>

namespace clespan {
namespace detail {

struct event_state;
struct queue_state;
class stream_state;

}  // namespace detail

/// A point in a stream. A default-constructed event has already happened.
class event {
 public:
  event() = default;

  /// Blocks until the work before this point has ended. Then throws if any of it failed.
  void wait() const;

  /// Whether wait() would return, or throw, at once.
  [[nodiscard]] bool done() const;

  /// The OpenCL event; null for a default-constructed one. Since OpenCL cannot see transfers that
  /// the host is still staging, this waits for them.
  [[nodiscard]] cl::Event native() const;

 private:
  friend struct detail::access;
  friend class stream;

  explicit event(std::shared_ptr<detail::event_state> state);

  std::shared_ptr<detail::event_state> state_;
};

/// An in-order queue of work on one device. Copies refer to the same queue. Work on different
/// streams may overlap; where it shares an array, the wait is inserted for you.
class stream {
 public:
  /// A new stream on the default device.
  stream();
  /// A new stream on `owner`.
  explicit stream(const clespan::device& owner);

  // Copying only, so that no stream is ever left without a queue.
  stream(const stream&) = default;
  stream& operator=(const stream&) = default;
  ~stream() = default;

  [[nodiscard]] clespan::device device() const;

  /// Blocks until all queued work is complete. Throws if any of it failed.
  void finish() const;

  /// Starts the queued work without waiting for it.
  void flush() const;

  /// An event that happens when all that is queued now is complete.
  [[nodiscard]] event record() const;

  /// Holds back later work until `point`. The host only blocks for an event of another device, or
  /// for transfers that it is still staging.
  void wait(const event& point) const;

  [[nodiscard]] const cl::CommandQueue& native() const noexcept;
  [[nodiscard]] cl_command_queue native_handle() const noexcept;

  friend bool operator==(const stream&, const stream&) = default;

 private:
  friend struct detail::access;

  explicit stream(std::shared_ptr<detail::stream_state> state);

  std::shared_ptr<detail::stream_state> state_;
};

/// Where a new array goes: a stream, a device's default stream, or the default device's.
class placement {
 public:
  placement() = default;
  placement(const clespan::stream& queue);
  placement(const device& owner);

  [[nodiscard]] clespan::stream stream() const;

 private:
  std::shared_ptr<detail::stream_state> state_;  // null for the default
};

namespace detail {

const std::shared_ptr<queue_state>& queue_of(const stream& line);

device_state& device_of(const stream& line);

}  // namespace detail
}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/runtime/impl/stream.ipp>
#endif
