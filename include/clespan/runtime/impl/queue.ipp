#pragma once

#include <cstddef>
#include <exception>
#include <memory>
#include <mutex>
#include <thread>

#include <clespan/runtime/queue.hpp>

namespace clespan::detail {

CLESPAN_DECL void host_job::run(function_ref<void()> work) noexcept {
  std::unique_lock lock(mutex_);
  worker_ = std::this_thread::get_id();
  lock.unlock();
  try {
    work();
  } catch (...) {
    failure_ = std::current_exception();
  }
  lock.lock();
  worker_ = std::thread::id();
  done_ = true;
  ended_.notify_all();
}

CLESPAN_DECL bool host_job::runs_here() {
  const std::lock_guard lock(mutex_);
  return worker_ == std::this_thread::get_id();
}

CLESPAN_DECL void host_job::wait_quietly() {
  std::unique_lock lock(mutex_);
  while (!done_) ended_.wait(lock);
}

CLESPAN_DECL void host_job::wait() {
  wait_quietly();
  mark_reported();
  if (failure_) std::rethrow_exception(failure_);
}

CLESPAN_DECL void wait_for(const host_jobs& jobs) {
  for (const auto& job : jobs) job->wait_quietly();
  for (const auto& job : jobs) job->mark_reported();
  for (const auto& job : jobs) job->wait();
}

CLESPAN_DECL cl::Event queue_state::mark() const {
  cl::Event marker;
  check(clEnqueueMarkerWithWaitList(handle(), 0, nullptr, &marker()), "marking a stream");
  check(clFlush(handle()), "starting queued work");
  return marker;
}

CLESPAN_DECL host_jobs queue_state::current_jobs() {
  const std::lock_guard lock(mutex);
  std::erase_if(jobs, [](const auto& job) { return job->settled(); });
  return jobs;
}

CLESPAN_DECL void queue_state::finish() {
  const host_jobs waiting = current_jobs();
  for (const auto& job : waiting) job->wait_quietly();
  check(clFinish(handle()), "waiting for the device");
  wait_for(waiting);
}

CLESPAN_DECL void queue_uses::order(const std::shared_ptr<queue_state>& queue, bool writes) {
  bool known = false;
  for (const auto& user : users) {
    if (user == queue) {
      known = true;
    } else if (writes) {
      queue->follow(user->mark());
    }
  }
  if (writes) {
    writer = queue;
    if (known && users.size() == 1) return;
    users.clear();
    users.push_back(queue);
  } else if (!known) {
    if (writer) queue->follow(writer->mark());
    adopt_abandoned(*queue);
    users.push_back(queue);
  }
}

CLESPAN_DECL bool queue_uses::suits(const queue_state& queue) const {
  for (const auto& user : users) {
    if (user.get() != &queue && !user->abandoned) return false;
  }
  return true;
}

// Keeps the list short when one array is read by stream after stream.
CLESPAN_DECL void queue_uses::adopt_abandoned(const queue_state& queue) {
  for (std::size_t position = users.size(); position-- > 0;) {
    if (users[position] == writer || !users[position]->abandoned) continue;
    queue.follow(users[position]->mark());
    users.erase(users.begin() + static_cast<std::ptrdiff_t>(position));
  }
}

}  // namespace clespan::detail
