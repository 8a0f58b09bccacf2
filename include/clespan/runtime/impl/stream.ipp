#pragma once

#include <memory>
#include <utility>

#include <clespan/runtime/device_state.hpp>
#include <clespan/runtime/stream.hpp>

namespace clespan {

CLESPAN_DECL void event::wait() const {
  if (!state_) return;
  for (const auto& job : state_->jobs) job->wait_quietly();
  detail::wait_for(state_->marker, "waiting for an event");
  detail::wait_for(state_->jobs);
}

CLESPAN_DECL bool event::done() const {
  if (!state_) return true;
  for (const auto& job : state_->jobs) {
    if (!job->done()) return false;
  }
  return detail::has_ended(state_->marker);
}

CLESPAN_DECL cl::Event event::native() const {
  if (!state_) return {};
  detail::wait_for(state_->jobs);
  return state_->marker;
}

CLESPAN_DECL event::event(std::shared_ptr<detail::event_state> state) : state_(std::move(state)) {}

CLESPAN_DECL stream::stream() : stream(default_device()) {}

CLESPAN_DECL stream::stream(const clespan::device& owner)
    : state_(detail::access::state(owner)->open_stream()) {}

CLESPAN_DECL clespan::device stream::device() const {
  return detail::access::make<clespan::device>(state_->queue()->device);
}

CLESPAN_DECL void stream::finish() const { state_->queue()->finish(); }

CLESPAN_DECL void stream::flush() const {
  detail::check(clFlush(native_handle()), "starting queued work");
}

CLESPAN_DECL event stream::record() const {
  detail::release_retired();
  auto point = detail::make_retirable<detail::event_state>();
  point->device = state_->queue()->device;
  point->jobs = state_->queue()->current_jobs();
  point->marker = state_->queue()->mark();
  return event(std::move(point));
}

CLESPAN_DECL void stream::wait(const event& point) const {
  if (!point.state_) return;
  if (point.state_->device != state_->queue()->device) {
    point.wait();
    return;
  }
  detail::wait_for(point.state_->jobs);
  state_->queue()->follow(point.state_->marker);
}

CLESPAN_DECL const cl::CommandQueue& stream::native() const noexcept {
  return state_->queue()->handle;
}

CLESPAN_DECL cl_command_queue stream::native_handle() const noexcept { return native()(); }

CLESPAN_DECL stream::stream(std::shared_ptr<detail::stream_state> state)
    : state_(std::move(state)) {}

CLESPAN_DECL stream device::default_stream() const {
  return detail::access::make<stream>(state_->default_stream());
}

CLESPAN_DECL placement::placement(const clespan::stream& queue)
    : state_(detail::access::state(queue)) {}

CLESPAN_DECL placement::placement(const device& owner) : placement(owner.default_stream()) {}

CLESPAN_DECL clespan::stream placement::stream() const {
  return state_ ? detail::access::make<clespan::stream>(state_) : default_device().default_stream();
}

namespace detail {

CLESPAN_DECL const std::shared_ptr<queue_state>& queue_of(const stream& line) {
  return access::state(line)->queue();
}

CLESPAN_DECL device_state& device_of(const stream& line) { return *queue_of(line)->device; }

}  // namespace detail
}  // namespace clespan
