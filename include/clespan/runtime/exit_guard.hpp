#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include <clespan/runtime/queue.hpp>

namespace clespan::detail {

/// CPU drivers compile and run queued kernels on threads of their own, which crash if the process
/// tears their libraries down meanwhile; so would a background transfer. A thread's locals go
/// before any static does, so one of them waits for the queues that the thread left so.
class exit_guard {
 public:
  static void watch(const std::shared_ptr<queue_state>& queue);

  exit_guard() = default;
  exit_guard(const exit_guard&) = delete;
  exit_guard(exit_guard&&) = delete;
  exit_guard& operator=(const exit_guard&) = delete;
  exit_guard& operator=(exit_guard&&) = delete;
  ~exit_guard();

 private:
  struct watched {
    std::shared_ptr<queue_state> queue;
    cl::Event end;
  };

  // Not members of the guard, as mingw frees a thread's locals before it destroys them.
  struct lists {
    std::mutex mutex;
    std::map<std::thread::id, std::vector<watched>> queues;
  };

  static lists& all();
  static bool& has_run();

  static void drain(queue_state& queue) noexcept;

  static bool is_over(watched& known);
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/runtime/impl/exit_guard.ipp>
#endif
