// Ends with handles in statics, here and in a shared library, and with work still queued. The
// status must be 0, and the driver must not be called once statics are being destroyed.

#include <cstdlib>
#include <iostream>
#include <optional>
#include <string_view>
#include <thread>
#include <vector>

#include <clespan/core.hpp>

#include "jobs.hpp"
#include "shim.hpp"

namespace cle = clespan;

namespace {

constexpr std::size_t count = 3'000'001;

/// Constructed before any driver is loaded, and so destroyed after the driver's own statics.
struct leftovers {
  cle::device_array<int, 1> buffer;
  cle::device_array<int, 1> borrowed;
  cle::device_array<float, 2, cle::memory_type::image> image;
  cle::device_view<int, 1> view;
  cle::host_array<int, 1> pinned;
  std::optional<cle::stream> line;
  std::optional<cle::program> program;
  std::optional<cle::profiler> profile;
  cle::event pulled;
  std::vector<double> converted;
} kept;

void leave_work_queued() {
  kept.line.emplace();
  kept.profile.emplace(*kept.line);
  kept.buffer = cle::push(std::vector<int>(count, 1), *kept.line);
  kept.view = kept.buffer.region({5}, {10});
  kept.borrowed = cle::borrow_buffer<int>(kept.buffer.native_handle(), cle::shape{3}, *kept.line);
  if (kept.line->device().info().supports_images) kept.image.resize({3, 5});
  kept.pinned = cle::create_pinned<int>(cle::shape{count});
  kept.converted.resize(count);
  kept.program = cle::program::from_string(
      "kernel void twice(global int* pixels) { pixels[get_global_id(0)] *= 2; }");
  jobs::queue_work_on_static();
  kept.program->kernel()(kept.buffer);
  cle::pull_async(kept.buffer, kept.pinned);
  kept.pulled = cle::pull_async<double>(kept.buffer, kept.converted);
}

void before_statics_go() {
  shim::forbid_calls();
  if (kept.pinned[count - 1] != 2 || kept.converted.front() != 2 || kept.converted.back() != 2) {
    std::cerr << "a transfer into a static was still running\n";
    std::_Exit(EXIT_FAILURE);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string_view way = argc > 1 ? argv[1] : "return";
  if (way == "thread") {
    std::thread(leave_work_queued).join();
  } else {
    leave_work_queued();
  }
  if (std::atexit(before_statics_go) != 0) return EXIT_FAILURE;
  if (way == "exit") std::exit(EXIT_SUCCESS);
  return EXIT_SUCCESS;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return EXIT_FAILURE;
}
