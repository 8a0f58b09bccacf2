#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <mutex>
#include <thread>

#include <clespan/base/light_vector.hpp>
#include <clespan/runtime/cl_api.hpp>
#include <clespan/runtime/retire.hpp>

namespace clespan::detail {

/// A transfer that a background thread stages while the caller goes on.
class host_job : public counted {
 public:
  /// Does the work on the calling thread, and keeps its failure for those who wait.
  CLESPAN_HOST_CONTROL void run(function_ref<void()> work) noexcept {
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

  [[nodiscard]] bool runs_here() {
    const std::lock_guard lock(mutex_);
    return worker_ == std::this_thread::get_id();
  }
  [[nodiscard]] bool done() const { return done_; }
  /// Whether nobody needs to wait for it any more: it succeeded, or its failure has been thrown.
  [[nodiscard]] bool settled() const { return done_ && (!failure_ || reported_); }

  CLESPAN_HOST_CONTROL void wait_quietly() {
    std::unique_lock lock(mutex_);
    while (!done_) ended_.wait(lock);
  }

  /// Waits, and then throws the failure, if any.
  CLESPAN_HOST_CONTROL void wait() {
    wait_quietly();
    mark_reported();
    if (failure_) std::rethrow_exception(failure_);
  }

  void mark_reported() { reported_ = true; }

 private:
  std::mutex mutex_;
  std::condition_variable ended_;
  std::thread::id worker_;
  std::atomic<bool> done_{false};
  std::atomic<bool> reported_{false};
  std::exception_ptr failure_;
};

using host_jobs = light_vector<shared<host_job>>;

/// Waits for every job, then throws the first failure, which stands for the others too.
CLESPAN_HOST_CONTROL inline void wait_for(const host_jobs& jobs) {
  for (const auto& job : jobs) job->wait_quietly();
  for (const auto& job : jobs) job->mark_reported();
  for (const auto& job : jobs) job->wait();
}

struct device_state;

/// An in-order queue. Memory that it used refers to it, so it can outlive its streams.
struct queue_state : retirable {
  device_state* device = nullptr;
  cl::CommandQueue handle;
  std::uint64_t number = 0;            // tells streams apart in a profile
  std::atomic<bool> abandoned{false};  // no stream or array will queue anything more
  std::mutex mutex;
  host_jobs jobs;

  /// An event that ends when all that is queued now has ended.
  CLESPAN_HOST_CONTROL cl::Event mark() const {
    cl::Event marker;
    check(clEnqueueMarkerWithWaitList(handle(), 0, nullptr, &marker()), "marking a stream");
    check(clFlush(handle()), "starting queued work");
    return marker;
  }

  /// Holds back later work until an event of the same context has ended.
  void follow(const cl::Event& event) const {
    check(clEnqueueBarrierWithWaitList(handle(), 1, &event(), nullptr), "ordering streams");
  }

  /// The jobs that still run, or whose failure nobody has seen.
  CLESPAN_HOST_CONTROL host_jobs current_jobs() {
    const std::lock_guard lock(mutex);
    for (std::size_t position = jobs.size(); position-- > 0;) {
      if (jobs[position]->settled()) jobs.erase_at(position);
    }
    return jobs;
  }

  CLESPAN_HOST_CONTROL void finish() {
    const host_jobs waiting = current_jobs();
    for (const auto& job : waiting) job->wait_quietly();
    check(clFinish(handle()), "waiting for the device");
    wait_for(waiting);
  }
};

/// The queues that may still be using a piece of memory.
struct queue_uses {
  shared<queue_state> writer;
  light_vector<shared<queue_state>> users;  // the writer, and the readers that follow it

  /// Makes `queue` wait for whatever its next command must not overtake.
  CLESPAN_HOST_CONTROL void order(const shared<queue_state>& queue, bool writes) {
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

  /// Whether `queue` can take the memory over without holding up, or waiting for, a live stream.
  [[nodiscard]] bool suits(const queue_state& queue) const {
    for (const auto& user : users) {
      if (user.get() != &queue && !user->abandoned) return false;
    }
    return true;
  }

 private:
  // Keeps the list short when one array is read by stream after stream.
  CLESPAN_HOST_CONTROL void adopt_abandoned(const queue_state& queue) {
    for (std::size_t position = users.size(); position-- > 0;) {
      if (users[position] == writer || !users[position]->abandoned) continue;
      queue.follow(users[position]->mark());
      users.erase_at(position);
    }
  }
};

}  // namespace clespan::detail
