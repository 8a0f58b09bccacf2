#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <string_view>
#include <utility>

#include <clespan/base/shape.hpp>
#include <clespan/runtime/device_info.hpp>
#include <clespan/runtime/memory_allowance.hpp>
#include <clespan/runtime/queue.hpp>

namespace clespan::detail {

struct memory_block {
  cl::Memory handle;
  std::size_t bytes = 0;
  bool reusable = false;  // a buffer of ours; images and borrowed memory are not
  bool borrowed = false;
  bool is_write_only = false;  // kernels may not read it, though copies may
  queue_uses uses;
  std::shared_ptr<memory_allowance> charged_to;
  std::unique_ptr<memory_block> next_idle;
};

/// Handing a block to the pool neither allocates nor calls the driver.
using block_holder = std::unique_ptr<memory_block>;

bool leaves_room_on_host(std::size_t bytes);

/// Recycles whole buffers by size class, within a budget.
class memory_pool {
 public:
  explicit memory_pool(const device_info& info) noexcept : info_(&info) {
    report_.budget_bytes = info.memory_bytes;
  }

  /// What an array of `bytes` takes: at most a sixteenth more, so that like sizes share blocks.
  [[nodiscard]] std::size_t size_class(std::size_t bytes) const;

  block_holder take_buffer(cl_context context, const queue_state& queue, std::size_t bytes,
                           std::string_view purpose);

  /// Accounts for memory that `create` allocates with the flags that it is given.
  block_holder take_new(std::size_t bytes, std::string_view purpose,
                        function_ref<cl_mem(cl_mem_flags, cl_int*)> create);

  void give_back(block_holder& held) noexcept;

  /// Returns all idle memory to the driver.
  void trim();

  /// Releases idle images and borrowed handles, which destructors could only set aside.
  void release_spent();

  void set_budget(std::size_t bytes);

  void reset_peak();

  [[nodiscard]] memory_report report() const;

 private:
  block_holder take_cached(const queue_state& queue, std::size_t bytes);

  [[nodiscard]] std::size_t room() const;

  void require_room(std::size_t bytes, std::string_view purpose) const;

  void evict(std::size_t keep_bytes);

  // One by one, since a long list would otherwise be destroyed by deep recursion.
  static void release_all(block_holder& list) {
    while (list) list = std::move(list->next_idle);
  }

  void count_used(memory_block& block);

  const device_info* info_;
  mutable std::mutex mutex_;
  memory_report report_;
  std::size_t most_ever_used_ = 0;  // unlike the report's peak, never reset
  block_holder cached_;             // most recently used first
  block_holder spent_;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/runtime/impl/memory_pool.ipp>
#endif
