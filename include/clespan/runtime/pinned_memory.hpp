#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>

#include <clespan/base/light_vector.hpp>
#include <clespan/runtime/queue.hpp>

namespace clespan::detail {

/// Page-locked host memory, which the device reads and writes at the full rate of its bus.
struct pinned_block : retirable {
  shared<queue_state> queue;
  cl::Buffer buffer;
  void* data = nullptr;
  std::size_t bytes = 0;

  pinned_block() = default;
  pinned_block(const pinned_block&) = delete;
  pinned_block(pinned_block&&) = delete;
  pinned_block& operator=(const pinned_block&) = delete;
  pinned_block& operator=(pinned_block&&) = delete;
  CLESPAN_HOST_CONTROL ~pinned_block() {
    if (data == nullptr) return;
    clEnqueueUnmapMemObject(queue->handle(), buffer(), data, 0, nullptr, nullptr);
    clFinish(queue->handle());
  }
};

/// A device's pinned memory: the bounded set of staging chunks, and users' own arrays.
class pinned_memory {
 public:
  static constexpr std::size_t chunk_bytes = std::size_t{2} << 20U;
  static constexpr std::size_t most_chunks = 32;

  struct chunk {
    shared<pinned_block> block;
    cl::Event last_use;
    chunk* next_idle = nullptr;
  };

  /// Holds one staging chunk, which no earlier transfer uses any more.
  class lease {
   public:
    CLESPAN_HOST_CONTROL lease(pinned_memory& owner, cl_context context, cl_device_id device)
        : owner_(&owner), held_(&owner.take_chunk()) {
      try {
        chunk& taken = *held_;
        if (!taken.block) taken.block = owner.map_block(context, device, chunk_bytes);
        wait_out(taken.last_use);
        taken.last_use = cl::Event();
      } catch (...) {
        owner.return_chunk(*held_);
        throw;
      }
    }
    lease(const lease&) = delete;
    lease(lease&&) = delete;
    lease& operator=(const lease&) = delete;
    lease& operator=(lease&&) = delete;
    ~lease() { owner_->return_chunk(*held_); }

    [[nodiscard]] void* data() const { return held_->block->data; }
    [[nodiscard]] cl::Event& last_use() { return held_->last_use; }

   private:
    // A failure of the previous transfer is reported on its own stream, not to the next user.
    static void wait_out(const cl::Event& event) {
      if (event() != nullptr && clWaitForEvents(1, &event()) != CL_SUCCESS && !has_ended(event)) {
        wait_for(event, "waiting for staging memory");
      }
    }

    pinned_memory* owner_;
    chunk* held_;
  };

  /// Memory for a user's array. Transfers recognise it, and skip the staging.
  CLESPAN_HOST_CONTROL std::shared_ptr<void> allocate(cl_context context, cl_device_id device,
                                                      std::size_t bytes) {
    const shared<pinned_block> block = map_block(context, device, bytes);
    void* const data = block->data;
    std::shared_ptr<void> pixels(data, let_go{block});
    const std::lock_guard lock(mutex_);
    for (std::size_t position = arrays_.size(); position-- > 0;) {
      if (arrays_[position].pixels.expired()) arrays_.erase_at(position);
    }
    arrays_.push_back({pixels, reinterpret_cast<std::uintptr_t>(data), bytes});
    return pixels;
  }

  CLESPAN_HOST_CONTROL bool contains(const void* pointer) {
    const auto address = reinterpret_cast<std::uintptr_t>(pointer);
    const std::lock_guard lock(mutex_);
    for (const user_array& array : arrays_) {
      if (address - array.address < array.bytes && !array.pixels.expired()) return true;
    }
    return false;
  }

  [[nodiscard]] std::size_t staging_bytes() {
    const std::lock_guard lock(mutex_);
    return chunk_count_ * chunk_bytes;
  }

 private:
  struct user_array {
    std::weak_ptr<void> pixels;
    std::uintptr_t address;
    std::size_t bytes;
  };

  CLESPAN_HOST_CONTROL shared<pinned_block> map_block(cl_context context, cl_device_id device,
                                                      std::size_t bytes) {
    shared<pinned_block> block(new pinned_block);
    {
      const std::lock_guard lock(mutex_);
      if (!mapping_queue_) {
        const shared<queue_state> queue(new queue_state);
        queue->handle = create_queue(context, device);
        mapping_queue_ = queue;
      }
      block->queue = mapping_queue_;
    }
    const std::string doing = text({"pinning ", bytes, " bytes of host memory"});
    cl_int status = CL_SUCCESS;
    block->buffer = cl::Buffer(clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
                                              bytes, nullptr, &status));
    check(status == CL_INVALID_BUFFER_SIZE ? CL_OUT_OF_HOST_MEMORY : status, doing);
    block->data =
        clEnqueueMapBuffer(block->queue->handle(), block->buffer(), CL_TRUE,
                           CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, nullptr, nullptr, &status);
    check(status, doing);
    block->bytes = bytes;
    return block;
  }

  // Takes the longest idle chunk if the device is done with it, else a new one while any is left.
  CLESPAN_HOST_CONTROL chunk& take_chunk() {
    std::unique_lock lock(mutex_);
    if (chunk_count_ < most_chunks && (idle_ == nullptr || !has_ended(idle_->last_use))) {
      return chunks_[chunk_count_++];
    }
    while (idle_ == nullptr) returned_.wait(lock);
    chunk& taken = *idle_;
    idle_ = taken.next_idle;
    return taken;
  }

  CLESPAN_HOST_CONTROL void return_chunk(chunk& held) noexcept {
    const std::lock_guard lock(mutex_);
    chunk** last = &idle_;
    while (*last != nullptr) last = &(*last)->next_idle;
    held.next_idle = nullptr;
    *last = &held;
    returned_.notify_one();
  }

  std::mutex mutex_;
  std::condition_variable returned_;
  shared<queue_state> mapping_queue_;  // never busy, so mapping waits for no kernel
  chunk chunks_[most_chunks];
  chunk* idle_ = nullptr;  // the longest idle first
  std::size_t chunk_count_ = 0;
  light_vector<user_array> arrays_;
};

}  // namespace clespan::detail
