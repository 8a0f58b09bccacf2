#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <thread>

#include <clespan/base/shape.hpp>
#include <clespan/runtime/device_state.hpp>
#include <clespan/runtime/stream.hpp>

namespace clespan::detail {

enum class use : std::uint8_t { read, write };

/// Notices that memory is used on another thread than the one that made this.
struct thread_watch {
  std::thread::id owner = std::this_thread::get_id();
  std::atomic<bool> strayed{false};
};

struct pixel_notes;

/// One buffer or image, shared by an array and its views. It may hold no memory at all.
class storage {
 public:
  explicit storage(const stream& home, block_holder block = {}, dims image_extents = {}) noexcept;
  storage(const storage&) = delete;
  storage(storage&&) = delete;
  storage& operator=(const storage&) = delete;
  storage& operator=(storage&&) = delete;
  ~storage();

  [[nodiscard]] const stream& home() const { return home_; }
  void set_home(const stream& line) { home_ = line; }
  [[nodiscard]] device_state& device() const { return device_of(home_); }

  [[nodiscard]] cl_mem handle() const { return block_ ? block_->handle() : nullptr; }
  [[nodiscard]] std::size_t bytes() const { return block_ ? block_->bytes : 0; }
  [[nodiscard]] bool borrowed() const { return block_ && block_->borrowed; }
  [[nodiscard]] bool is_write_only() const { return block_ && block_->is_write_only; }
  [[nodiscard]] bool is_image() const { return !image_extents_.empty(); }
  [[nodiscard]] const dims& image_extents() const { return image_extents_; }

  /// The handle for the next command on `line`, which is made to wait for other streams' work.
  cl_mem acquire(const stream& line, use how);

  /// As acquire(), for code that may write the pixels at any later time.
  cl_mem expose(const stream& line);

  /// How many commands have been queued that may write.
  [[nodiscard]] std::uint64_t writes() const { return writes_; }

  /// Notes last until the next write. Memory that other code can write takes none.
  void set_notes(std::shared_ptr<const pixel_notes> notes);
  [[nodiscard]] std::shared_ptr<const pixel_notes> notes();

  /// Waits for the background transfer, if any, and throws its failure unless that has been seen.
  /// Later uses then wait for `next`.
  void await_job(std::shared_ptr<host_job> next = nullptr);

  /// Background transfers do not count as another thread.
  void set_watch(std::shared_ptr<thread_watch> watch);

 private:
  stream home_;
  block_holder block_;
  dims image_extents_;
  std::mutex mutex_;
  std::shared_ptr<host_job> job_;
  std::shared_ptr<thread_watch> watch_;
  std::shared_ptr<const pixel_notes> notes_;
  std::atomic<std::uint64_t> writes_{0};
  bool is_exposed_ = false;
  bool fresh_ = true;
};

std::shared_ptr<storage> make_storage(const stream& home, block_holder block = {},
                                      dims image_extents = {});

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/array/impl/storage.ipp>
#endif
