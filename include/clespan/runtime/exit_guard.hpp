#pragma once

#include <cstddef>

#include <clespan/base/light_vector.hpp>
#include <clespan/runtime/queue.hpp>

namespace clespan::detail {

/// CPU drivers compile and run queued kernels on threads of their own, which crash if the process
/// tears their libraries down meanwhile; so would a background transfer. A thread's locals go
/// before any static does, so one of them waits for the queues that the thread left so.
class exit_guard {
 public:
  CLESPAN_HOST_CONTROL static void watch(const shared<queue_state>& queue) {
    if (has_run()) return;
    thread_local exit_guard guard;
    for (const watched& known : guard.queues_) {
      if (known.queue == queue) return;
    }
    for (std::size_t position = guard.queues_.size(); position-- > 0;) {
      if (is_over(guard.queues_[position])) guard.queues_.erase_at(position);
    }
    guard.queues_.push_back({queue, {}});
  }

  exit_guard() = default;
  exit_guard(const exit_guard&) = delete;
  exit_guard(exit_guard&&) = delete;
  exit_guard& operator=(const exit_guard&) = delete;
  exit_guard& operator=(exit_guard&&) = delete;
  CLESPAN_HOST_CONTROL ~exit_guard() {
    has_run() = true;
    for (const watched& known : queues_) drain(*known.queue);
  }

 private:
  struct watched {
    shared<queue_state> queue;
    cl::Event end;
  };

  static bool& has_run() {
    thread_local bool value = false;
    return value;
  }

  // Failures stay with the queue, for whoever else waits on it.
  CLESPAN_HOST_CONTROL static void drain(queue_state& queue) noexcept {
    for (const auto& job : queue.current_jobs()) job->wait_quietly();
    clFinish(queue.handle());
  }

  // An abandoned queue gets no more work, so one marker tells when it can be forgotten.
  CLESPAN_HOST_CONTROL static bool is_over(watched& known) {
    if (!known.queue->abandoned) return false;
    try {
      if (known.end() == nullptr) known.end = known.queue->mark();
      return has_ended(known.end);
    } catch (const error&) {
      drain(*known.queue);  // its failure is no concern of the stream that is starting
      return true;
    }
  }

  light_vector<watched> queues_;
};

}  // namespace clespan::detail
