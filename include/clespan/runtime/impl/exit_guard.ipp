#pragma once

#include <memory>
#include <mutex>
#include <thread>

#include <clespan/runtime/exit_guard.hpp>

namespace clespan::detail {

CLESPAN_DECL void exit_guard::watch(const std::shared_ptr<queue_state>& queue) {
  if (has_run()) return;
  thread_local const exit_guard guard;
  thread_local std::vector<watched>* const own = [] {
    const std::lock_guard lock(all().mutex);
    return &all().queues[std::this_thread::get_id()];
  }();
  for (const watched& known : *own) {
    if (known.queue == queue) return;
  }
  std::erase_if(*own, is_over);
  own->push_back({queue, {}});
}

CLESPAN_DECL exit_guard::~exit_guard() {
  has_run() = true;
  std::unique_lock lock(all().mutex);
  const auto own = all().queues.extract(std::this_thread::get_id());
  lock.unlock();
  if (own.empty()) return;
  for (const watched& known : own.mapped()) drain(*known.queue);
}

CLESPAN_DECL exit_guard::lists& exit_guard::all() {
  static auto* const kept = new lists;  // threads may end after statics do
  return *kept;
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
