#pragma once

#include <memory>
#include <vector>

#include <clespan/runtime/queue.hpp>

namespace clespan::detail {

/// CPU drivers compile and run queued kernels on threads of their own, which crash if the process
/// tears their libraries down meanwhile; so would a background transfer. A thread's locals go
/// before any static does, so one of them waits for the queues that the thread left so.
class exit_guard {
 public:
  CLESPAN_HOST_CONTROL static void watch(const std::shared_ptr<queue_state>& queue) {
    if (has_run()) return;
    thread_local exit_guard guard;
    for (const auto& known : guard.queues_) {
      if (known == queue) return;
    }
    std::erase_if(guard.queues_, [](const auto& known) { return drain_if_abandoned(*known); });
    guard.queues_.push_back(queue);
  }

  exit_guard() = default;
  exit_guard(const exit_guard&) = delete;
  exit_guard(exit_guard&&) = delete;
  exit_guard& operator=(const exit_guard&) = delete;
  exit_guard& operator=(exit_guard&&) = delete;
  ~exit_guard() {
    has_run() = true;
    for (const auto& queue : queues_) drain(*queue);
  }

 private:
  static bool& has_run() {
    thread_local bool value = false;
    return value;
  }

  // Failures stay with the queue, for whoever else waits on it.
  static void drain(queue_state& queue) noexcept {
    for (const auto& job : queue.current_jobs()) job->wait_quietly();
    clFinish(queue.handle());
  }

  static bool drain_if_abandoned(queue_state& queue) {
    if (!queue.abandoned) return false;
    drain(queue);
    return true;
  }

  std::vector<std::shared_ptr<queue_state>> queues_;
};

}  // namespace clespan::detail
