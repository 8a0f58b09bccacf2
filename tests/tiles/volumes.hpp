#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <thread>
#include <utility>
#include <vector>

#include <clespan/tiles/regions.hpp>

#include "support/support.hpp"

namespace volumes {

/// A source and sink in memory, which notes how it is used.
template <class T, bool Concurrent = false>
struct recorded {
  using value_type = T;
  static constexpr bool concurrent = Concurrent;

  explicit recorded(cle::host_array<T, 3> contents)
      : pixels(std::move(contents)), writes(support::random_pixels<int>(shape(), 0, 0, 0)) {}

  [[nodiscard]] cle::shape<3> shape() const { return pixels.shape(); }

  void read(const cle::position<3>& origin, cle::region_view<T, 3> box) {
    visit(origin, box, [&](std::size_t at, T& value) { value = pixels[at]; });
    pixels_read += box.size();
  }

  void write(const cle::position<3>& origin, cle::region_view<const T, 3> box) {
    visit(origin, box, [&](std::size_t at, T value) {
      pixels[at] = value;
      ++writes[at];
    });
  }

  void commit() { ++commits; }

  [[nodiscard]] bool written_once() const {
    return support::values_of(writes) == std::vector<int>(writes.size(), 1);
  }

  cle::host_array<T, 3> pixels;
  cle::host_array<int, 3> writes;
  std::function<void(const cle::position<3>&)> before_call = [](const auto&) {};
  std::atomic<std::size_t> pixels_read{0};
  std::atomic<int> running{0};
  std::atomic<bool> overlapped{false};
  int commits = 0;

 private:
  template <class View, class Visit>
  void visit(const cle::position<3>& origin, const View& box, const Visit& each) {
    before_call(origin);
    if (++running > 1) overlapped = true;
    std::this_thread::yield();
    auto* value = box.data_handle();
    for (std::size_t z = origin[0]; z < origin[0] + box.extent(0); ++z) {
      for (std::size_t y = origin[1]; y < origin[1] + box.extent(1); ++y) {
        for (std::size_t x = origin[2]; x < origin[2] + box.extent(2); ++x) {
          each(pixels.view().mapping()(z, y, x), *value++);
        }
      }
    }
    --running;
  }
};

}  // namespace volumes
