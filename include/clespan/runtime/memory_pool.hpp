#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string_view>
#include <utility>

#include <clespan/base/shape.hpp>
#include <clespan/runtime/device_info.hpp>
#include <clespan/runtime/memory_allowance.hpp>
#include <clespan/runtime/queue.hpp>

namespace clespan {

/// The device memory that clespan holds, temporaries included. Borrowed memory does not count.
struct memory_report {
  std::size_t used_bytes = 0;    ///< Held by arrays.
  std::size_t peak_bytes = 0;    ///< The most that arrays have held at once.
  std::size_t cached_bytes = 0;  ///< Idle, and kept for the next array.
  std::size_t budget_bytes = 0;  ///< The limit on used plus cached.
  std::size_t allocations = 0;   ///< How often the driver was asked for memory.
};

namespace detail {

struct memory_block : counted {
  cl::Memory handle;
  std::size_t bytes = 0;
  bool reusable = false;  // a buffer of ours; images and borrowed memory are not
  bool borrowed = false;
  queue_uses uses;
  shared<memory_allowance> charged_to;
  shared<memory_block> next_idle;
};

/// Handing a block to the pool neither allocates nor calls the driver.
using block_holder = shared<memory_block>;

/// Recycles whole buffers by size class, within a budget.
class memory_pool {
 public:
  explicit memory_pool(const device_info& info) noexcept : info_(&info) {
    report_.budget_bytes = info.memory_bytes;
  }

  /// What an array of `bytes` takes: at most a sixteenth more, so that like sizes share blocks.
  [[nodiscard]] std::size_t size_class(std::size_t bytes) const {
    const std::size_t step = (std::max)(std::size_t{256}, std::bit_floor(bytes) / 16);
    return (std::max)(bytes, (std::min)(divide_up(bytes, step) * step, info_->max_buffer_bytes));
  }

  CLESPAN_HOST_CONTROL block_holder take_buffer(cl_context context, const queue_state& queue,
                                                std::size_t bytes, std::string_view purpose) {
    const std::size_t wanted = size_class(bytes);
    block_holder taken = take_cached(queue, wanted);
    if (taken) return taken;
    taken = take_new(wanted, purpose, [&](cl_int* status) {
      return clCreateBuffer(context, CL_MEM_READ_WRITE, wanted, nullptr, status);
    });
    taken->reusable = true;
    return taken;
  }

  /// Accounts for memory that `create` allocates.
  CLESPAN_HOST_CONTROL block_holder take_new(std::size_t bytes, std::string_view purpose,
                                             function_ref<cl_mem(cl_int*)> create) {
    block_holder taken(new memory_block);
    const std::lock_guard lock(mutex_);
    require_room(bytes, purpose);
    evict(room() - bytes);
    cl_int status = CL_SUCCESS;
    cl_mem handle = create(&status);
    if (status != CL_SUCCESS && report_.cached_bytes > 0) {
      evict(0);
      handle = create(&status);
    }
    if (status != CL_SUCCESS) {
      fail_driver(status, text({purpose, ": allocating ", bytes, " bytes"}));
    }
    taken->handle = cl::Memory(handle, false);
    taken->bytes = bytes;
    ++report_.allocations;
    count_used(*taken);
    return taken;
  }

  CLESPAN_HOST_CONTROL void give_back(block_holder& held) noexcept {
    if (!held) return;
    memory_block& block = *held;
    const std::lock_guard lock(mutex_);
    if (block.charged_to) block.charged_to->used -= block.bytes;
    block.charged_to = nullptr;
    if (!block.borrowed) report_.used_bytes -= block.bytes;
    if (block.reusable) report_.cached_bytes += block.bytes;
    block_holder& list = block.reusable ? cached_ : spent_;
    block.next_idle = std::move(list);
    list = std::move(held);
  }

  /// Returns all idle memory to the driver.
  CLESPAN_HOST_CONTROL void trim() {
    const std::lock_guard lock(mutex_);
    evict(0);
  }

  /// Releases idle images and borrowed handles, which destructors could only set aside.
  CLESPAN_HOST_CONTROL void release_spent() {
    const std::lock_guard lock(mutex_);
    release_all(spent_);
  }

  CLESPAN_HOST_CONTROL void set_budget(std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    report_.budget_bytes = bytes;
    evict(bytes - (std::min)(bytes, report_.used_bytes));
  }

  void reset_peak() {
    const std::lock_guard lock(mutex_);
    report_.peak_bytes = report_.used_bytes;
  }

  [[nodiscard]] memory_report report() const {
    const std::lock_guard lock(mutex_);
    return report_;
  }

 private:
  block_holder take_cached(const queue_state& queue, std::size_t bytes) {
    block_holder taken;
    const std::lock_guard lock(mutex_);
    if (bytes > room()) return taken;
    for (block_holder* link = &cached_; *link; link = &(*link)->next_idle) {
      if ((*link)->bytes != bytes || !(*link)->uses.suits(queue)) continue;
      taken = std::move(*link);
      *link = std::move(taken->next_idle);
      report_.cached_bytes -= bytes;
      count_used(*taken);
      break;
    }
    return taken;
  }

  // What this thread may still take.
  [[nodiscard]] CLESPAN_HOST_CONTROL std::size_t room() const {
    const auto left = [](std::size_t all, std::size_t used) { return all - (std::min)(all, used); };
    const auto* allowance = allowance_scope::current(this);
    return (std::min)(left(report_.budget_bytes, report_.used_bytes),
                      allowance ? left(allowance->limit, allowance->used) : SIZE_MAX);
  }

  CLESPAN_HOST_CONTROL void require_room(std::size_t bytes, std::string_view purpose) const {
    if (bytes > info_->max_buffer_bytes) {
      fail<out_of_memory>({purpose, ": needs ", bytes, " bytes in one array, but ", info_->name,
                           " allows ", info_->max_buffer_bytes});
    }
    if (report_.used_bytes + bytes > report_.budget_bytes) {
      fail<out_of_memory>({purpose, ": needs ", bytes, " bytes, but ", report_.used_bytes,
                           " of the budget of ", report_.budget_bytes, " on ", info_->name,
                           " are in use"});
    }
    if (const auto* allowance = allowance_scope::current(this); allowance && bytes > room()) {
      fail<out_of_memory>({purpose, ": needs ", bytes, " bytes, but ", allowance->used.load(),
                           " of the tiles' budget of ", allowance->limit, " are in use"});
    }
  }

  // Frees the longest idle first. The caps keep searches short, and leave room for other programs
  // when images of ever new sizes would each leave their blocks behind.
  CLESPAN_HOST_CONTROL void evict(std::size_t keep_bytes) {
    constexpr std::size_t most_blocks = 512;
    constexpr std::size_t always_allowed = std::size_t{256} << 20U;
    release_all(spent_);
    keep_bytes = (std::min)(keep_bytes, info_->memory_bytes / 2);
    keep_bytes = (std::min)(keep_bytes, (std::max)(always_allowed, 4 * most_ever_used_));
    block_holder* link = &cached_;
    report_.cached_bytes = 0;
    for (std::size_t kept = 0; *link && kept < most_blocks; ++kept, link = &(*link)->next_idle) {
      if (report_.cached_bytes + (*link)->bytes > keep_bytes) break;
      report_.cached_bytes += (*link)->bytes;
    }
    release_all(*link);
  }

  // One by one, since a long list would otherwise be destroyed by deep recursion.
  static void release_all(block_holder& list) {
    while (list) list = std::move(list->next_idle);
  }

  CLESPAN_HOST_CONTROL void count_used(memory_block& block) {
    block.charged_to = shared<memory_allowance>(allowance_scope::current(this));
    if (memory_allowance* allowance = block.charged_to.get()) {
      allowance->peak = (std::max)(allowance->peak, allowance->used += block.bytes);
    }
    report_.used_bytes += block.bytes;
    report_.peak_bytes = (std::max)(report_.peak_bytes, report_.used_bytes);
    most_ever_used_ = (std::max)(most_ever_used_, report_.used_bytes);
  }

  const device_info* info_;
  mutable std::mutex mutex_;
  memory_report report_;
  std::size_t most_ever_used_ = 0;  // unlike the report's peak, never reset
  block_holder cached_;             // most recently used first
  block_holder spent_;
};

}  // namespace detail
}  // namespace clespan
