#pragma once

#include <memory>

#include <clespan/runtime/exit_guard.hpp>

namespace clespan::detail {

CLESPAN_DECL void exit_guard::watch(const std::shared_ptr<queue_state>& queue) {
  if (has_run()) return;
  thread_local exit_guard guard;
  for (const watched& known : guard.queues_) {
    if (known.queue == queue) return;
  }
  std::erase_if(guard.queues_, is_over);
  guard.queues_.push_back({queue, {}});
}

CLESPAN_DECL exit_guard::~exit_guard() {
  has_run() = true;
  for (const watched& known : queues_) drain(*known.queue);
}

CLESPAN_DECL bool& exit_guard::has_run() {
  thread_local bool value = false;
  return value;
}

// Failures stay with the queue, for whoever else waits on it.
CLESPAN_DECL void exit_guard::drain(queue_state& queue) noexcept {
  for (const auto& job : queue.current_jobs()) job->wait_quietly();
  clFinish(queue.handle());
}

// An abandoned queue gets no more work, so one marker tells when it can be forgotten.
CLESPAN_DECL bool exit_guard::is_over(watched& known) {
  if (!known.queue->abandoned) return false;
  try {
    if (known.end() == nullptr) known.end = known.queue->mark();
    return has_ended(known.end);
  } catch (const error&) {
    drain(*known.queue);  // its failure is no concern of the stream that is starting
    return true;
  }
}

}  // namespace clespan::detail
