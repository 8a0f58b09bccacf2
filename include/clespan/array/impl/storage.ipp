#pragma once

#include <memory>
#include <mutex>
#include <thread>
#include <utility>

#include <clespan/array/storage.hpp>

namespace clespan::detail {

CLESPAN_DECL storage::storage(const stream& home, block_holder block, dims image_extents) noexcept
    : home_(home), block_(std::move(block)), image_extents_(std::move(image_extents)) {}

CLESPAN_DECL storage::~storage() { device().pool.give_back(block_); }

CLESPAN_DECL cl_mem storage::acquire(const stream& line, use how) {
  await_job();
  if (!block_) return nullptr;
  const std::lock_guard lock(mutex_);
  if (watch_ && watch_->owner != std::this_thread::get_id() && !(job_ && job_->runs_here())) {
    watch_->strayed = true;
  }
  memory_block& block = *block_;
  // A recycled block's last user may have been reading it, so its first use counts as a write.
  block.uses.order(queue_of(line), how == use::write || fresh_);
  fresh_ = false;
  if (how == use::write) {
    notes_ = nullptr;
    ++writes_;
  }
  return block.handle();
}

CLESPAN_DECL cl_mem storage::expose(const stream& line) {
  {
    const std::lock_guard lock(mutex_);
    is_exposed_ = true;
  }
  return acquire(line, use::write);
}

CLESPAN_DECL void storage::set_notes(std::shared_ptr<const pixel_notes> notes) {
  const std::lock_guard lock(mutex_);
  if (!is_exposed_ && !borrowed()) notes_ = std::move(notes);
}

CLESPAN_DECL std::shared_ptr<const pixel_notes> storage::notes() {
  await_job();
  const std::lock_guard lock(mutex_);
  return notes_;
}

CLESPAN_DECL void storage::await_job(std::shared_ptr<host_job> next) {
  std::unique_lock lock(mutex_);
  if (job_ && job_->runs_here()) return;
  while (job_ && !job_->settled()) {
    const std::shared_ptr<host_job> running = job_;
    lock.unlock();
    running->wait();
    lock.lock();
  }
  job_ = std::move(next);
}

CLESPAN_DECL void storage::set_watch(std::shared_ptr<thread_watch> watch) {
  const std::lock_guard lock(mutex_);
  watch_ = std::move(watch);
}

CLESPAN_DECL std::shared_ptr<storage> make_storage(const stream& home, block_holder block,
                                                   dims image_extents) {
  return std::make_shared<storage>(home, std::move(block), std::move(image_extents));
}

}  // namespace clespan::detail
