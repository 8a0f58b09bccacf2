#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include <clespan/runtime/cl_api.hpp>
#include <clespan/runtime/retire.hpp>

namespace clespan::detail {

/// A transfer that a background thread stages while the caller goes on.
class host_job {
 public:
  /// Does the work on the calling thread, and keeps its failure for those who wait.
  void run(function_ref<void()> work) noexcept;

  [[nodiscard]] bool runs_here();
  [[nodiscard]] bool done() const { return done_; }
  /// Whether nobody needs to wait for it any more: it succeeded, or its failure has been thrown.
  [[nodiscard]] bool settled() const { return done_ && (!failure_ || reported_); }

  void wait_quietly();

  /// Waits, and then throws the failure, if any.
  void wait();

  void mark_reported() { reported_ = true; }

 private:
  std::mutex mutex_;
  std::condition_variable ended_;
  std::thread::id worker_;
  std::atomic<bool> done_{false};
  std::atomic<bool> reported_{false};
  std::exception_ptr failure_;
};

using host_jobs = std::vector<std::shared_ptr<host_job>>;

/// Waits for every job, then throws the first failure, which stands for the others too.
void wait_for(const host_jobs& jobs);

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
  cl::Event mark() const;

  /// Holds back later work until an event of the same context has ended.
  void follow(const cl::Event& event) const {
    check(clEnqueueBarrierWithWaitList(handle(), 1, &event(), nullptr), "ordering streams");
  }

  /// The jobs that still run, or whose failure nobody has seen.
  host_jobs current_jobs();

  void finish();
};

/// The queues that may still be using a piece of memory.
struct queue_uses {
  std::shared_ptr<queue_state> writer;
  std::vector<std::shared_ptr<queue_state>> users;  // the writer, and the readers that follow it

  /// Makes `queue` wait for whatever its next command must not overtake.
  void order(const std::shared_ptr<queue_state>& queue, bool writes);

  /// Whether `queue` can take the memory over without holding up, or waiting for, a live stream.
  [[nodiscard]] bool suits(const queue_state& queue) const;

 private:
  void adopt_abandoned(const queue_state& queue);
};

/// What the copies of an event share.
struct event_state : retirable {
  device_state* device = nullptr;
  cl::Event marker;
  host_jobs jobs;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/runtime/impl/queue.ipp>
#endif
