#pragma once

#include <atomic>
#include <cstddef>
#include <memory>

#include <clespan/base/config.hpp>

namespace clespan::detail {

class memory_pool;

/// A share of one pool. It is charged for what a thread allocates within an allowance_scope, until
/// any thread gives that back.
struct memory_allowance : std::enable_shared_from_this<memory_allowance> {
  const memory_pool* pool = nullptr;
  std::size_t limit = 0;
  std::size_t peak = 0;
  std::atomic<std::size_t> used{0};
};

class allowance_scope {
 public:
  explicit allowance_scope(const std::shared_ptr<memory_allowance>& allowance)
      : outer_(innermost()) {
    innermost() = allowance.get();
  }
  allowance_scope(const allowance_scope&) = delete;
  allowance_scope(allowance_scope&&) = delete;
  allowance_scope& operator=(const allowance_scope&) = delete;
  allowance_scope& operator=(allowance_scope&&) = delete;
  ~allowance_scope() { innermost() = outer_; }

  /// What this thread's allocations from `pool` are charged to, if anything.
  static memory_allowance* current(const memory_pool* pool);

 private:
  CLESPAN_SHARED static memory_allowance*& innermost() {
    thread_local memory_allowance* allowance = nullptr;
    return allowance;
  }

  memory_allowance* outer_;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/runtime/impl/memory_allowance.ipp>
#endif
