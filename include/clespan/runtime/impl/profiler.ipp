#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/base/file.hpp>
#include <clespan/runtime/profile_log.hpp>
#include <clespan/runtime/profile_trace.hpp>
#include <clespan/runtime/profiler.hpp>

namespace clespan {

CLESPAN_DECL profile_scope& profile_scope::operator=(profile_scope&& other) noexcept {
  profile_scope taken(std::move(other));
  std::swap(log_, taken.log_);
  std::swap(id_, taken.id_);
  return *this;
}

CLESPAN_DECL profile_scope::~profile_scope() {
  if (log_) log_->close_scope(id_);
}

CLESPAN_DECL profile_scope::profile_scope(std::shared_ptr<detail::profile_log> log,
                                          std::string_view name)
    : log_(std::move(log)), id_(log_->open_scope(name)) {}

CLESPAN_DECL profiler::profiler() : profiler(default_device()) {}

CLESPAN_DECL profiler::profiler(const device& owner)
    : profiler(*detail::access::state(owner), detail::profile_log::any_queue) {}

CLESPAN_DECL profiler::profiler(const stream& line)
    : profiler(detail::device_of(line), detail::queue_of(line)->number) {}

CLESPAN_DECL void profiler::start() const {
  const std::lock_guard lock(log_->switch_mutex);
  if (log_->recording) return;
  log_->device().remove_observer(nullptr);  // those that have expired
  log_->device().add_observer(log_);
  log_->recording = true;
}

CLESPAN_DECL void profiler::stop() const {
  const std::lock_guard lock(log_->switch_mutex);
  log_->device().remove_observer(log_.get());
  log_->recording = false;
}

CLESPAN_DECL bool profiler::recording() const noexcept { return log_->recording; }

CLESPAN_DECL void profiler::clear() const { log_->clear(); }

CLESPAN_DECL void profiler::record(std::string_view name, cl_event event, std::size_t bytes) const {
  cl_command_queue queue = queue_behind(name, event);
  if (!recording()) return;
  log_->add_event(name, profile_kind::user_event, bytes, queue, detail::profile_log::any_queue,
                  event);
}

CLESPAN_DECL void profiler::record(std::string_view name, const cl::Event& event,
                                   std::size_t bytes) const {
  record(name, event(), bytes);
}

CLESPAN_DECL profile_scope profiler::scope(std::string_view name) const {
  return recording() ? profile_scope(log_, name) : profile_scope();
}

CLESPAN_DECL std::vector<profile_record> profiler::records() const { return log_->records(); }

CLESPAN_DECL std::vector<profile_statistics> profiler::statistics() const {
  return summarize(records());
}

CLESPAN_DECL std::string profiler::trace() const {
  return detail::profile_trace(records(), log_->device().info.name);
}

CLESPAN_DECL void profiler::write_trace(const std::filesystem::path& path) const {
  detail::write_file(path, trace());
}

CLESPAN_DECL profiler::profiler(detail::device_state& owner, std::uint64_t queue_number)
    : log_(detail::make_retirable<detail::profile_log>()) {
  detail::release_retired();
  log_->attach(owner, queue_number);
  start();
}

CLESPAN_DECL cl_command_queue profiler::queue_behind(std::string_view name, cl_event event) const {
  const auto refuse = [name](std::string_view reason) {
    detail::fail<argument_error>({"profiler::record: the event of '", name, "' ", reason});
  };
  if (event == nullptr) refuse("is null");
  auto* const queue =
      detail::query<cl_command_queue>(clGetEventInfo, event, cl_event_info{CL_EVENT_COMMAND_QUEUE});
  if (queue == nullptr) refuse("belongs to no queue, so it has no times");
  if (detail::query<cl_device_id>(clGetCommandQueueInfo, queue,
                                  cl_command_queue_info{CL_QUEUE_DEVICE}) != log_->device().id) {
    refuse(detail::text({"is of another device than the profiled ", log_->device().info.name}));
  }
  return queue;
}

}  // namespace clespan
