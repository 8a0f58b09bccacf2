#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <list>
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
  ~pinned_block() override {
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
    std::shared_ptr<pinned_block> block;
    cl::Event last_use;
  };

  /// Holds one staging chunk, which no earlier transfer uses any more.
  class lease {
   public:
    lease(pinned_memory& owner, cl_context context, cl_device_id device) : owner_(&owner) {
      owner.take_chunk(held_);
      try {
        chunk& taken = held_.front();
        if (!taken.block) taken.block = owner.map_block(context, device, chunk_bytes);
        wait_out(taken.last_use);
        taken.last_use = cl::Event();
      } catch (...) {
        owner.return_chunk(held_);
        throw;
      }
    }
    lease(const lease&) = delete;
    lease(lease&&) = delete;
    lease& operator=(const lease&) = delete;
    lease& operator=(lease&&) = delete;
    ~lease() { owner_->return_chunk(held_); }

    [[nodiscard]] void* data() const { return held_.front().block->data; }
    [[nodiscard]] cl::Event& last_use() { return held_.front().last_use; }

   private:
    // A failure of the previous transfer is reported on its own stream, not to the next user.
    static void wait_out(const cl::Event& event) {
      if (event() != nullptr && clWaitForEvents(1, &event()) != CL_SUCCESS && !has_ended(event)) {
        wait_for(event, "waiting for staging memory");
      }
    }

    pinned_memory* owner_;
    std::list<chunk> held_;
  };

  /// Memory for a user's array. Transfers recognise it, and skip the staging.
  CLESPAN_HOST_CONTROL std::shared_ptr<void> allocate(cl_context context, cl_device_id device,
                                                      std::size_t bytes) {
    const std::shared_ptr<pinned_block> block = map_block(context, device, bytes);
    const std::lock_guard lock(mutex_);
    std::erase_if(arrays_, [](const auto& array) { return array.expired(); });
    arrays_.emplace_back(block);
    return {block, block->data};
  }

  CLESPAN_HOST_CONTROL bool contains(const void* pointer) {
    const auto address = reinterpret_cast<std::uintptr_t>(pointer);
    const std::lock_guard lock(mutex_);
    for (const auto& array : arrays_) {
      const auto block = array.lock();
      if (block && address - reinterpret_cast<std::uintptr_t>(block->data) < block->bytes) {
        return true;
      }
    }
    return false;
  }

  [[nodiscard]] std::size_t staging_bytes() {
    const std::lock_guard lock(mutex_);
    return chunk_count_ * chunk_bytes;
  }

 private:
  CLESPAN_HOST_CONTROL std::shared_ptr<pinned_block> map_block(cl_context context,
                                                               cl_device_id device,
                                                               std::size_t bytes) {
    auto block = make_retirable<pinned_block>();
    {
      const std::lock_guard lock(mutex_);
      if (!mapping_queue_) {
        auto queue = make_retirable<queue_state>();
        queue->handle = create_queue(context, device);
        mapping_queue_ = std::move(queue);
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
  CLESPAN_HOST_CONTROL void take_chunk(std::list<chunk>& held) {
    std::unique_lock lock(mutex_);
    if (chunk_count_ < most_chunks && (idle_.empty() || !has_ended(idle_.front().last_use))) {
      held.emplace_back();
      ++chunk_count_;
      return;
    }
    returned_.wait(lock, [this] { return !idle_.empty(); });
    held.splice(held.begin(), idle_, idle_.begin());
  }

  void return_chunk(std::list<chunk>& held) noexcept {
    const std::lock_guard lock(mutex_);
    idle_.splice(idle_.end(), held);
    returned_.notify_one();
  }

  std::mutex mutex_;
  std::condition_variable returned_;
  std::shared_ptr<queue_state> mapping_queue_;  // never busy, so mapping waits for no kernel
  std::list<chunk> idle_;
  std::size_t chunk_count_ = 0;
  std::vector<std::weak_ptr<pinned_block>> arrays_;
};

}  // namespace clespan::detail
