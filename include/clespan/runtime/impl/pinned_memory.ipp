#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>

#include <clespan/runtime/pinned_memory.hpp>

namespace clespan::detail {

CLESPAN_DECL pinned_block::~pinned_block() {
  if (data == nullptr) return;
  clEnqueueUnmapMemObject(queue->handle(), buffer(), data, 0, nullptr, nullptr);
  clFinish(queue->handle());
}

CLESPAN_DECL pinned_memory::lease::lease(pinned_memory& owner, cl_context context,
                                         cl_device_id device)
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

// A failure of the previous transfer is reported on its own stream, not to the next user.
CLESPAN_DECL void pinned_memory::lease::wait_out(const cl::Event& event) {
  if (event() != nullptr && clWaitForEvents(1, &event()) != CL_SUCCESS && !has_ended(event)) {
    wait_for(event, "waiting for staging memory");
  }
}

CLESPAN_DECL std::shared_ptr<void> pinned_memory::allocate(cl_context context, cl_device_id device,
                                                           std::size_t bytes) {
  const std::shared_ptr<pinned_block> block = map_block(context, device, bytes);
  void* const data = block->data;
  std::shared_ptr<void> pixels(block, data);
  const std::lock_guard lock(mutex_);
  std::erase_if(arrays_, [](const user_array& array) { return array.pixels.expired(); });
  arrays_.push_back({pixels, reinterpret_cast<std::uintptr_t>(data), bytes});
  return pixels;
}

CLESPAN_DECL bool pinned_memory::contains(const void* pointer) {
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  const std::lock_guard lock(mutex_);
  for (const user_array& array : arrays_) {
    if (address - array.address < array.bytes && !array.pixels.expired()) return true;
  }
  return false;
}

CLESPAN_DECL std::size_t pinned_memory::staging_bytes() {
  const std::lock_guard lock(mutex_);
  return chunk_count_ * chunk_bytes;
}

CLESPAN_DECL std::shared_ptr<pinned_block> pinned_memory::map_block(cl_context context,
                                                                    cl_device_id device,
                                                                    std::size_t bytes) {
  auto block = make_retirable<pinned_block>();
  {
    const std::lock_guard lock(mutex_);
    if (!mapping_queue_) {
      const auto queue = make_retirable<queue_state>();
      queue->handle = create_queue(context, device);
      mapping_queue_ = queue;
    }
    block->queue = mapping_queue_;
  }
  const std::string doing = text({"pinning ", bytes, " bytes of host memory"});
  cl_int status = CL_SUCCESS;
  block->buffer = cl::Buffer(
      clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, nullptr, &status));
  check(status == CL_INVALID_BUFFER_SIZE ? CL_OUT_OF_HOST_MEMORY : status, doing);
  block->data =
      clEnqueueMapBuffer(block->queue->handle(), block->buffer(), CL_TRUE,
                         CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, nullptr, nullptr, &status);
  check(status, doing);
  block->bytes = bytes;
  return block;
}

// Takes the longest idle chunk if the device is done with it, else a new one while any is left.
CLESPAN_DECL pinned_memory::chunk& pinned_memory::take_chunk() {
  std::unique_lock lock(mutex_);
  if (chunk_count_ < most_chunks && (idle_ == nullptr || !has_ended(idle_->last_use))) {
    return chunks_[chunk_count_++];
  }
  while (idle_ == nullptr) returned_.wait(lock);
  chunk& taken = *idle_;
  idle_ = taken.next_idle;
  return taken;
}

CLESPAN_DECL void pinned_memory::return_chunk(chunk& held) noexcept {
  const std::lock_guard lock(mutex_);
  chunk** last = &idle_;
  while (*last != nullptr) last = &(*last)->next_idle;
  held.next_idle = nullptr;
  *last = &held;
  returned_.notify_one();
}

}  // namespace clespan::detail
