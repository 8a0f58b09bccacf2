#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include <clespan/runtime/queue.hpp>

namespace clespan::detail {

/// Page-locked host memory, which the device reads and writes at the full rate of its bus.
struct pinned_block : retirable {
  std::shared_ptr<queue_state> queue;
  cl::Buffer buffer;
  void* data = nullptr;
  std::size_t bytes = 0;

  pinned_block() = default;
  pinned_block(const pinned_block&) = delete;
  pinned_block(pinned_block&&) = delete;
  pinned_block& operator=(const pinned_block&) = delete;
  pinned_block& operator=(pinned_block&&) = delete;
  CLESPAN_DECL ~pinned_block() override;
};

/// A device's pinned memory: the bounded set of staging chunks, and users' own arrays.
class pinned_memory {
 public:
  static constexpr std::size_t chunk_bytes = std::size_t{2} << 20U;
  static constexpr std::size_t most_chunks = 32;

  struct chunk {
    std::shared_ptr<pinned_block> block;
    cl::Event last_use;
    chunk* next_idle = nullptr;
  };

  /// Holds one staging chunk, which no earlier transfer uses any more.
  class lease {
   public:
    lease(pinned_memory& owner, cl_context context, cl_device_id device);
    lease(const lease&) = delete;
    lease(lease&&) = delete;
    lease& operator=(const lease&) = delete;
    lease& operator=(lease&&) = delete;
    ~lease() { owner_->return_chunk(*held_); }

    [[nodiscard]] void* data() const { return held_->block->data; }
    [[nodiscard]] cl::Event& last_use() { return held_->last_use; }

   private:
    static void wait_out(const cl::Event& event);

    pinned_memory* owner_;
    chunk* held_;
  };

  /// Memory for a user's array. Transfers recognise it, and skip the staging.
  std::shared_ptr<void> allocate(cl_context context, cl_device_id device, std::size_t bytes);

  bool contains(const void* pointer);

  [[nodiscard]] std::size_t staging_bytes();

 private:
  struct user_array {
    std::weak_ptr<void> pixels;
    std::uintptr_t address;
    std::size_t bytes;
  };

  std::shared_ptr<pinned_block> map_block(cl_context context, cl_device_id device,
                                          std::size_t bytes);

  chunk& take_chunk();

  void return_chunk(chunk& held) noexcept;

  std::mutex mutex_;
  std::condition_variable returned_;
  std::shared_ptr<queue_state> mapping_queue_;  // never busy, so mapping waits for no kernel
  chunk chunks_[most_chunks];
  chunk* idle_ = nullptr;  // the longest idle first
  std::size_t chunk_count_ = 0;
  std::vector<user_array> arrays_;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/runtime/impl/pinned_memory.ipp>
#endif
