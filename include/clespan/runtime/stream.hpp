#pragma once

#include <utility>

#include <clespan/runtime/device.hpp>

namespace clespan {
namespace detail {

struct event_state : retirable {
  device_state* device = nullptr;
  cl::Event marker;
  host_jobs jobs;
};

}  // namespace detail

/// A point in a stream. A default-constructed event has already happened.
class event {
 public:
  event() = default;

  /// Blocks until the work before this point has ended. Then throws if any of it failed.
  CLESPAN_HOST_CONTROL void wait() const {
    if (!state_) return;
    for (const auto& job : state_->jobs) job->wait_quietly();
    detail::wait_for(state_->marker, "waiting for an event");
    detail::wait_for(state_->jobs);
  }

  /// Whether wait() would return, or throw, at once.
  [[nodiscard]] bool done() const {
    if (!state_) return true;
    for (const auto& job : state_->jobs) {
      if (!job->done()) return false;
    }
    return detail::has_ended(state_->marker);
  }

  /// The OpenCL event; null for a default-constructed one. Since OpenCL cannot see transfers that
  /// the host is still staging, this waits for them.
  [[nodiscard]] cl::Event native() const {
    if (!state_) return {};
    detail::wait_for(state_->jobs);
    return state_->marker;
  }

 private:
  friend struct detail::access;
  friend class stream;

  explicit event(detail::shared<detail::event_state> state) : state_(std::move(state)) {}

  detail::shared<detail::event_state> state_;
};

/// An in-order queue of work on one device. Copies refer to the same queue. Work on different
/// streams may overlap; where it shares an array, the wait is inserted for you.
class stream {
 public:
  /// A new stream on the default device.
  stream() : stream(default_device()) {}
  /// A new stream on `owner`.
  explicit stream(const clespan::device& owner)
      : state_(detail::access::state(owner)->open_stream()) {}

  // Copying only, so that no stream is ever left without a queue.
  stream(const stream&) = default;
  stream& operator=(const stream&) = default;
  ~stream() = default;

  [[nodiscard]] clespan::device device() const {
    return detail::access::make<clespan::device>(state_->queue()->device);
  }

  /// Blocks until all queued work is complete. Throws if any of it failed.
  void finish() const { state_->queue()->finish(); }

  /// Starts the queued work without waiting for it.
  void flush() const { detail::check(clFlush(native_handle()), "starting queued work"); }

  /// An event that happens when all that is queued now is complete.
  [[nodiscard]] CLESPAN_HOST_CONTROL event record() const {
    detail::release_retired();
    detail::shared<detail::event_state> point(new detail::event_state);
    point->device = state_->queue()->device;
    point->jobs = state_->queue()->current_jobs();
    point->marker = state_->queue()->mark();
    return event(std::move(point));
  }

  /// Holds back later work until `point`. The host only blocks for an event of another device, or
  /// for transfers that it is still staging.
  CLESPAN_HOST_CONTROL void wait(const event& point) const {
    if (!point.state_) return;
    if (point.state_->device != state_->queue()->device) {
      point.wait();
      return;
    }
    detail::wait_for(point.state_->jobs);
    state_->queue()->follow(point.state_->marker);
  }

  [[nodiscard]] const cl::CommandQueue& native() const noexcept { return state_->queue()->handle; }
  [[nodiscard]] cl_command_queue native_handle() const noexcept { return native()(); }

  friend bool operator==(const stream&, const stream&) = default;

 private:
  friend struct detail::access;

  explicit stream(detail::shared<detail::stream_state> state) : state_(std::move(state)) {}

  detail::shared<detail::stream_state> state_;
};

inline stream device::default_stream() const {
  return detail::access::make<stream>(state_->default_stream());
}

/// Where a new array goes: a stream, a device's default stream, or the default device's.
class placement {
 public:
  placement() = default;
  placement(const clespan::stream& queue) : state_(detail::access::state(queue)) {}
  placement(const device& owner) : placement(owner.default_stream()) {}

  [[nodiscard]] CLESPAN_OUT_OF_LINE clespan::stream stream() const {
    return state_ ? detail::access::make<clespan::stream>(state_)
                  : default_device().default_stream();
  }

 private:
  detail::shared<detail::stream_state> state_;  // null for the default
};

namespace detail {

inline const shared<queue_state>& queue_of(const stream& line) {
  return access::state(line)->queue();
}

inline device_state& device_of(const stream& line) { return *queue_of(line)->device; }

}  // namespace detail
}  // namespace clespan
