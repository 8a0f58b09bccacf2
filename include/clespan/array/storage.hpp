#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <utility>

#include <clespan/base/shape.hpp>
#include <clespan/runtime/stream.hpp>

namespace clespan {

/// How an array is stored: as plain memory, or as a texture that kernels can sample.
enum class memory_type : std::uint8_t { buffer, image };

namespace detail {

enum class use : std::uint8_t { read, write };

/// One buffer or image, shared by an array and its views. It may hold no memory at all.
class storage : public retirable {
 public:
  CLESPAN_HOST_CONTROL explicit storage(const stream& home, block_holder block = {},
                                        dims image_extents = {}, bool retires = false) noexcept
      : retirable(retires),
        home_(home),
        block_(std::move(block)),
        image_extents_(std::move(image_extents)) {}
  storage(const storage&) = delete;
  storage(storage&&) = delete;
  storage& operator=(const storage&) = delete;
  storage& operator=(storage&&) = delete;
  CLESPAN_HOST_CONTROL ~storage() { device().pool.give_back(block_); }

  [[nodiscard]] const stream& home() const { return home_; }
  void set_home(const stream& line) { home_ = line; }
  [[nodiscard]] device_state& device() const { return device_of(home_); }

  [[nodiscard]] cl_mem handle() const { return block_ ? block_->handle() : nullptr; }
  [[nodiscard]] std::size_t bytes() const { return block_ ? block_->bytes : 0; }
  [[nodiscard]] bool borrowed() const { return block_ && block_->borrowed; }
  [[nodiscard]] bool is_image() const { return !image_extents_.empty(); }
  [[nodiscard]] const dims& image_extents() const { return image_extents_; }

  /// The handle for the next command on `line`, which is made to wait for other streams' work.
  CLESPAN_HOST_CONTROL cl_mem acquire(const stream& line, use how) {
    await_job();
    if (!block_) return nullptr;
    const std::lock_guard lock(mutex_);
    memory_block& block = *block_;
    // A recycled block's last user may have been reading it, so its first use counts as a write.
    block.uses.order(queue_of(line), how == use::write || fresh_);
    fresh_ = false;
    return block.handle();
  }

  /// Waits for the background transfer, if any, and throws its failure unless that has been seen.
  /// Later uses then wait for `next`.
  CLESPAN_HOST_CONTROL void await_job(shared<host_job> next = nullptr) {
    std::unique_lock lock(mutex_);
    if (job_ && job_->runs_here()) return;
    while (job_ && !job_->settled()) {
      const shared<host_job> running = job_;
      lock.unlock();
      running->wait();
      lock.lock();
    }
    job_ = std::move(next);
  }

 private:
  stream home_;
  block_holder block_;
  dims image_extents_;
  std::mutex mutex_;
  shared<host_job> job_;
  bool fresh_ = true;
};

CLESPAN_HOST_CONTROL inline shared<storage> make_storage(const stream& home,
                                                         block_holder block = {},
                                                         dims image_extents = {}) {
  return shared<storage>(new storage(home, std::move(block), std::move(image_extents)));
}

}  // namespace detail
}  // namespace clespan
