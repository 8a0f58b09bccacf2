#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include <clespan/runtime/profile_log.hpp>

namespace clespan::detail {

CLESPAN_DECL void profile_log::attach(device_state& device, std::uint64_t queue_number) {
  device_ = &device;
  only_queue_ = queue_number;
}

CLESPAN_DECL void profile_log::queued(const queue_state& queue, const command& what,
                                      cl_event event) {
  if (only_queue_ != any_queue && queue.number != only_queue_) return;
  add_event(what.name, kind_of(what.kind), what.bytes, queue.handle(), queue.number, event);
}

CLESPAN_DECL void profile_log::add_event(std::string_view name, profile_kind kind,
                                         std::size_t bytes, cl_command_queue queue,
                                         std::uint64_t queue_number, cl_event event) {
  const profile_time seen = now();
  const std::lock_guard lock(mutex_);
  entry& call = add(name, kind, track_of(queue, queue_number), seen);
  call.record.bytes = bytes;
  if (clRetainEvent(event) != CL_SUCCESS) return;
  call.event = cl::Event(event, false);
  pending_.push_back(entries_.size() - 1);
  if (pending_.size() >= next_sweep_) sweep();
}

CLESPAN_DECL std::size_t profile_log::open_scope(std::string_view name) {
  const std::lock_guard lock(mutex_);
  entry& call = add(name, profile_kind::host_scope, track_of(std::this_thread::get_id()), {});
  call.record.start = now();
  return cleared_ + entries_.size() - 1;
}

CLESPAN_DECL void profile_log::close_scope(std::size_t id) noexcept {
  const profile_time end = now();
  const std::lock_guard lock(mutex_);
  if (id < cleared_) return;
  profile_record& call = entries_[id - cleared_].record;
  call.end = end;
  call.duration = profile_time(end.count() - call.start.count());
  call.timed = true;
}

CLESPAN_DECL void profile_log::clear() {
  const std::lock_guard lock(mutex_);
  cleared_ += entries_.size();
  entries_ = std::vector<entry>();
  pending_.clear();
  queues_.clear();
  threads_.clear();
  next_sweep_ = least_sweep;
}

CLESPAN_DECL std::vector<profile_record> profile_log::records() {
  std::unique_lock lock(mutex_);
  std::vector<cl::Event> waiting;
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

CLESPAN_DECL profile_kind profile_log::kind_of(command_kind kind) {
  if (kind == command_kind::upload) return profile_kind::upload;
  if (kind == command_kind::download) return profile_kind::download;
  return kind == command_kind::copy ? profile_kind::copy : profile_kind::kernel;
}

CLESPAN_DECL profile_log::entry& profile_log::add(std::string_view name, profile_kind kind,
                                                  std::size_t track, profile_time seen) {
  entry call;
  call.record.name = name;
  call.record.kind = kind;
  call.record.track = track;
  call.record.start = call.record.end = seen;
  return entries_.emplace_back(std::move(call));
}

// Drivers hand out a dead queue's handle again, so the newest match counts, and numbers decide.
CLESPAN_DECL std::size_t profile_log::track_of(cl_command_queue handle, std::uint64_t number) {
  for (std::size_t track = queues_.size(); track-- > 0;) {
    known_queue& known = queues_[track];
    if (known.handle != handle) continue;
    if (known.number == any_queue) known.number = number;
    if (number == any_queue || number == known.number) return track;
  }
  queues_.push_back({handle, number});
  return queues_.size() - 1;
}

CLESPAN_DECL std::size_t profile_log::track_of(std::thread::id thread) {
  for (std::size_t track = 0; track < threads_.size(); ++track) {
    if (threads_[track] == thread) return track;
  }
  threads_.push_back(thread);
  return threads_.size() - 1;
}

// The next sweep is due when the backlog has doubled, so a deep queue costs no more a command.
CLESPAN_DECL void profile_log::sweep() {
  std::size_t kept = 0;
  for (const std::size_t position : pending_) {
    if (!settle(entries_[position])) pending_[kept++] = position;
  }
  pending_.resize(kept);
  next_sweep_ = (std::max)(least_sweep, 2 * kept);
}

CLESPAN_DECL bool profile_log::settle(entry& call) noexcept {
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

CLESPAN_DECL std::vector<profile_record> profile_log::aligned_records(std::size_t count) const {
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

}  // namespace clespan::detail
