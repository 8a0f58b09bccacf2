#pragma once

#include <memory>
#include <string>

#include <clespan/base/pixel.hpp>
#include <clespan/runtime/device_state.hpp>
#include <clespan/runtime/stream.hpp>

/// Small jobs that know their own answer, and return whether they got it. They live in a shared
/// library.
namespace jobs {

/// Every operation, on a volume of blocks whose number and brightness depend on `seed`.
bool count_blocks(const clespan::stream& line, unsigned seed,
                  clespan::pixel_type type = clespan::pixel_type::uint16);

/// As count_blocks(), but throws argument_error with temporaries alive and work queued.
void fail_midway(const clespan::stream& line);

/// Every kind of transfer, over two streams and under a profiler.
bool move_pixels(const clespan::stream& line);

/// Builds and launches one small kernel, which adds `AMOUNT`.
bool add_amount(const clespan::stream& line, const std::string& options = "-DAMOUNT=1",
                const std::string& comment = "");

/// Queues a blur of an array that is a static of the library, and does not wait for it.
void queue_work_on_static();

/// The default device as a new process finds it: not yet opened, with nothing built or allocated.
/// Unlike a listed device it is torn down at the end, so that every handle can be accounted for.
class cold_device {
 public:
  cold_device()
      : state_(std::make_unique<clespan::detail::device_state>(
            clespan::default_device().native_handle(), 0)) {}
  cold_device(const cold_device&) = delete;
  cold_device(cold_device&&) = delete;
  cold_device& operator=(const cold_device&) = delete;
  cold_device& operator=(cold_device&&) = delete;
  ~cold_device() {
    get().trim();
    state_.reset();
    clespan::detail::release_retired();
  }

  [[nodiscard]] clespan::device get() const {
    return clespan::detail::access::make<clespan::device>(state_.get());
  }
  [[nodiscard]] clespan::stream stream() const { return get().default_stream(); }

 private:
  std::unique_ptr<clespan::detail::device_state> state_;
};

}  // namespace jobs
