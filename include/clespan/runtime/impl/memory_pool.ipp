#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <new>
#include <string_view>
#include <utility>

#include <clespan/runtime/memory_pool.hpp>

namespace clespan::detail {

/// Whether the process could have `bytes` more, and still run a driver's compiler and its threads,
/// which end the process when they get no memory. Nothing is touched, so this costs no pages.
CLESPAN_DECL bool leaves_room_on_host(std::size_t bytes) {
  constexpr std::size_t modest = std::size_t{4} << 20U;
  constexpr std::size_t headroom = std::size_t{256} << 20U;
  if (bytes < modest) return true;
  void* const trial = ::operator new(bytes + headroom, std::nothrow);
  const bool granted = trial != nullptr;
  ::operator delete(trial);
  return granted;
}

CLESPAN_DECL std::size_t memory_pool::size_class(std::size_t bytes) const {
  const std::size_t step = (std::max)(std::size_t{256}, std::bit_floor(bytes) / 16);
  return (std::max)(bytes, (std::min)(divide_up(bytes, step) * step, info_->max_buffer_bytes));
}

CLESPAN_DECL block_holder memory_pool::take_buffer(cl_context context, const queue_state& queue,
                                                   std::size_t bytes, std::string_view purpose) {
  const std::size_t wanted = size_class(bytes);
  block_holder taken = take_cached(queue, wanted);
  if (taken) return taken;
  taken = take_new(wanted, purpose, [&](cl_mem_flags flags, cl_int* status) {
    return clCreateBuffer(context, flags, wanted, nullptr, status);
  });
  taken->reusable = true;
  return taken;
}

CLESPAN_DECL block_holder
memory_pool::take_new(std::size_t bytes, std::string_view purpose,
                      function_ref<cl_mem(cl_mem_flags, cl_int*)> create) {
  auto taken = std::make_unique<memory_block>();
  const std::lock_guard lock(mutex_);
  require_room(bytes, purpose);
  evict(room() - bytes);
  cl_int status = CL_SUCCESS;
  // A CPU's driver may otherwise allocate at first use, where it can only abort if the host
  // refuses.
  const bool is_cpu = info_->type == device_type::cpu;
  const auto attempt = [&]() -> cl_mem {
    status = CL_OUT_OF_HOST_MEMORY;
    if (is_cpu && !leaves_room_on_host(bytes)) return nullptr;
    return create(CL_MEM_READ_WRITE | (is_cpu ? CL_MEM_ALLOC_HOST_PTR : 0), &status);
  };
  cl_mem handle = attempt();
  if (status != CL_SUCCESS && report_.cached_bytes > 0) {
    evict(0);
    handle = attempt();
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

CLESPAN_DECL void memory_pool::give_back(block_holder& held) noexcept {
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

CLESPAN_DECL void memory_pool::trim() {
  const std::lock_guard lock(mutex_);
  evict(0);
}

CLESPAN_DECL void memory_pool::release_spent() {
  const std::lock_guard lock(mutex_);
  release_all(spent_);
}

CLESPAN_DECL void memory_pool::set_budget(std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  report_.budget_bytes = bytes;
  evict(bytes - (std::min)(bytes, report_.used_bytes));
}

CLESPAN_DECL void memory_pool::reset_peak() {
  const std::lock_guard lock(mutex_);
  report_.peak_bytes = report_.used_bytes;
}

CLESPAN_DECL memory_report memory_pool::report() const {
  const std::lock_guard lock(mutex_);
  return report_;
}

CLESPAN_DECL block_holder memory_pool::take_cached(const queue_state& queue, std::size_t bytes) {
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
CLESPAN_DECL std::size_t memory_pool::room() const {
  const auto left = [](std::size_t all, std::size_t used) { return all - (std::min)(all, used); };
  const auto* allowance = allowance_scope::current(this);
  return (std::min)(left(report_.budget_bytes, report_.used_bytes),
                    allowance ? left(allowance->limit, allowance->used) : SIZE_MAX);
}

CLESPAN_DECL void memory_pool::require_room(std::size_t bytes, std::string_view purpose) const {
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
CLESPAN_DECL void memory_pool::evict(std::size_t keep_bytes) {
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

CLESPAN_DECL void memory_pool::count_used(memory_block& block) {
  if (memory_allowance* allowance = allowance_scope::current(this)) {
    block.charged_to = allowance->shared_from_this();
    allowance->peak = (std::max)(allowance->peak, allowance->used += block.bytes);
  }
  report_.used_bytes += block.bytes;
  report_.peak_bytes = (std::max)(report_.peak_bytes, report_.used_bytes);
  most_ever_used_ = (std::max)(most_ever_used_, report_.used_bytes);
}

}  // namespace clespan::detail
