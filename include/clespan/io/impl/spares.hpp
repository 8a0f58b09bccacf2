#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <clespan/base/host_array.hpp>

namespace clespan::detail {

/// Decoders or buffers that threads use in turn, since making one costs as much as using it.
template <class T>
class spares {
 public:
  /// Calls `use` with an idle one, or a new one made from `parts`. One that saw an exception is
  /// dropped.
  template <class Use, class... Parts>
  void lend(const Use& use, Parts&&... parts) {
    std::unique_ptr<T> taken;
    std::unique_lock lock(mutex_);
    if (!idle_.empty()) {
      taken = std::move(idle_.back());
      idle_.pop_back();
    }
    lock.unlock();
    if (!taken) taken = std::make_unique<T>(std::forward<Parts>(parts)...);
    use(*taken);
    lock.lock();
    idle_.push_back(std::move(taken));
  }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<T>> idle_;
};

/// Uninitialised memory that only grows.
class work_buffer {
 public:
  /// The contents are lost.
  std::byte* room_for(std::size_t bytes) {
    if (bytes > capacity_ || !memory_) {
      memory_.reset();
      memory_ = allocate_host(bytes);
      capacity_ = bytes;
    }
    return static_cast<std::byte*>(memory_.get());
  }

 private:
  std::shared_ptr<void> memory_;
  std::size_t capacity_ = 0;
};

}  // namespace clespan::detail
