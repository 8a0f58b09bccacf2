#pragma once

#include <bit>
#include <cstddef>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include <clespan/runtime/device_state.hpp>
#include <clespan/runtime/driver_check.hpp>

namespace clespan::detail {

CLESPAN_DECL device_state::device_state(cl_device_id device, std::size_t position,
                                        cl::Context borrowed)
    : id(device),
      index(position),
      info(describe_device(device)),
      tuning(choose_tuning(device, info)),
      pool(info),
      programs(device, info),
      context_(std::move(borrowed)) {
  const std::string items = group_record().load();
  if (!items.empty()) narrow_tuning(std::stoul(items));
}

CLESPAN_DECL cache_file device_state::group_record() const {
  return cache_file(text({driver_key(info), "the most items in a group"}));
}

CLESPAN_DECL bool device_state::narrow_tuning(std::size_t items) {
  const std::lock_guard lock(mutex_);
  if (items >= current_tuning().group) return false;
  current_tuning_ = &narrower_tunings_.emplace_back(
      kernel_tuning{tuning.for_cpu, std::bit_floor(items), tuning.local_bytes, tuning.compute_units,
                    tuning.has_many_registers});
  return true;
}

CLESPAN_DECL void device_state::limit_groups(std::size_t items) {
  if (narrow_tuning(items)) group_record().store([&] { return text({items}); });
}

CLESPAN_DECL const cl::Context& device_state::context() {
  const std::lock_guard lock(mutex_);
  if (!info.obstacle.empty()) fail<device_error>({"cannot use ", info.name, ": ", info.obstacle});
  if (context_() == nullptr) {
    cl_int status = CL_SUCCESS;
    context_ = cl::Context(clCreateContext(nullptr, 1, &id, nullptr, nullptr, &status));
    check(status, text({"opening ", info.name}));
  }
  if (!is_checked_) require_sound_driver(context_(), id, info);
  is_checked_ = true;
  return context_;
}

CLESPAN_DECL bool device_state::has_context(cl_context other) {
  const std::lock_guard lock(mutex_);
  return context_() == other;
}

CLESPAN_DECL std::shared_ptr<stream_state> device_state::open_stream(cl::CommandQueue handle) {
  release_retired();
  const auto queue = make_retirable<queue_state>();
  queue->device = this;
  queue->handle = handle() != nullptr ? std::move(handle) : create_queue(context()(), id);
  queue->number = queue_count_++;
  return std::make_shared<stream_state>(queue);
}

CLESPAN_DECL std::shared_ptr<stream_state> device_state::default_stream() {
  const std::lock_guard lock(default_stream_mutex_);
  if (!default_stream_) default_stream_ = open_stream();
  return default_stream_;
}

CLESPAN_DECL void device_state::add_observer(const std::shared_ptr<command_observer>& observer) {
  const std::lock_guard lock(mutex_);
  observers_.push_back(observer);

  observed_ = true;
}

CLESPAN_DECL void device_state::remove_observer(const command_observer* observer) {
  const std::lock_guard lock(mutex_);
  std::erase_if(observers_, [&](const auto& known) { return known.lock().get() == observer; });
  observed_ = !observers_.empty();
}

CLESPAN_DECL void device_state::announce(const queue_state& queue, const command& what,
                                         cl_event event) {
  const std::lock_guard lock(mutex_);
  bool any = false;
  for (const auto& known : observers_) {
    if (const auto observer = known.lock()) {
      observer->queued(queue, what, event);
      any = true;
    }
  }
  if (!any) observers_.clear();
  observed_ = any;
}

}  // namespace clespan::detail
