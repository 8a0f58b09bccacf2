#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <string_view>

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

struct memory_block {
  cl::Memory handle;
  std::size_t bytes = 0;
  bool reusable = false;  // a buffer of ours; images and borrowed memory are not
  bool borrowed = false;
  queue_uses uses;
  std::shared_ptr<memory_allowance> charged_to;
};

/// A list of at most one block: moving it between owners neither allocates nor calls the driver.
using block_holder = std::list<memory_block>;

/// Recycles whole buffers by size class, within a budget.
class memory_pool {
 public:
  explicit memory_pool(const device_info& info) : info_(&info) {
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
    if (!taken.empty()) return taken;
    taken = take_new(wanted, purpose, [&](cl_int* status) {
      return clCreateBuffer(context, CL_MEM_READ_WRITE, wanted, nullptr, status);
    });
    taken.front().reusable = true;
    return taken;
  }

  /// Accounts for memory that `create` allocates.
  CLESPAN_HOST_CONTROL block_holder take_new(std::size_t bytes, std::string_view purpose,
                                             function_ref<cl_mem(cl_int*)> create) {
    block_holder taken(1);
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
    taken.front().handle = cl::Memory(handle, false);
    taken.front().bytes = bytes;
    ++report_.allocations;
    count_used(taken.front());
    return taken;
  }

  void give_back(block_holder& held) noexcept {
    if (held.empty()) return;
    memory_block& block = held.front();
    const std::lock_guard lock(mutex_);
    if (block.charged_to) block.charged_to->used -= block.bytes;
    block.charged_to.reset();
    if (!block.borrowed) report_.used_bytes -= block.bytes;
    if (block.reusable) report_.cached_bytes += block.bytes;
    block_holder& list = block.reusable ? cached_ : spent_;
    list.splice(list.begin(), held);
  }

  /// Returns all idle memory to the driver.
  CLESPAN_HOST_CONTROL void trim() {
    const std::lock_guard lock(mutex_);
    evict(0);
  }

  /// Releases idle images and borrowed handles, which destructors could only set aside.
  CLESPAN_HOST_CONTROL void release_spent() {
    const std::lock_guard lock(mutex_);
    spent_.clear();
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
    for (auto block = cached_.begin(); block != cached_.end(); ++block) {
      if (block->bytes != bytes || !block->uses.suits(queue)) continue;
      taken.splice(taken.begin(), cached_, block);
      report_.cached_bytes -= bytes;
      count_used(taken.front());
      break;
    }
    return taken;
  }

  // What this thread may still take.
  [[nodiscard]] std::size_t room() const {
    const auto left = [](std::size_t all, std::size_t used) { return all - (std::min)(all, used); };
    const auto allowance = allowance_scope::current(this);
    return (std::min)(left(report_.budget_bytes, report_.used_bytes),
                      allowance ? left(allowance->limit, allowance->used) : SIZE_MAX);
  }

  void require_room(std::size_t bytes, std::string_view purpose) const {
    if (bytes > info_->max_buffer_bytes) {
      fail<out_of_memory>({purpose, ": needs ", bytes, " bytes in one array, but ", info_->name,
                           " allows ", info_->max_buffer_bytes});
    }
    if (report_.used_bytes + bytes > report_.budget_bytes) {
      fail<out_of_memory>({purpose, ": needs ", bytes, " bytes, but ", report_.used_bytes,
                           " of the budget of ", report_.budget_bytes, " on ", info_->name,
                           " are in use"});
    }
    if (const auto allowance = allowance_scope::current(this); allowance && bytes > room()) {
      fail<out_of_memory>({purpose, ": needs ", bytes, " bytes, but ", allowance->used.load(),
                           " of the tiles' budget of ", allowance->limit, " are in use"});
    }
  }

  // Frees the longest idle first. The caps keep searches short, and leave room for other programs
  // when images of ever new sizes would each leave their blocks behind.
  void evict(std::size_t keep_bytes) {
    constexpr std::size_t most_blocks = 512;
    constexpr std::size_t always_allowed = std::size_t{256} << 20U;
    spent_.clear();
    keep_bytes = (std::min)(
        {keep_bytes, info_->memory_bytes / 2, (std::max)(always_allowed, 4 * most_ever_used_)});
    while (report_.cached_bytes > keep_bytes || cached_.size() > most_blocks) {
      report_.cached_bytes -= cached_.back().bytes;
      cached_.pop_back();
    }
  }

  void count_used(memory_block& block) {
    block.charged_to = allowance_scope::current(this);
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
