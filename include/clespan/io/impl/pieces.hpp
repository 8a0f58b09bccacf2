#pragma once

// Sharing the decoding and encoding of a box among the cores.

#include <algorithm>
#include <cstddef>
#include <thread>
#include <utility>

#include <clespan/base/parallel.hpp>
#include <clespan/tiles/box.hpp>

namespace clespan::detail {

/// What the threads of one read or write hold at most, unless a single block is larger.
inline constexpr std::size_t io_working_bytes = std::size_t{256} << 20U;

/// The threads for `tasks` that each hold `bytes`.
inline std::size_t io_threads(std::size_t tasks, std::size_t bytes) {
  const std::size_t cores = std::thread::hardware_concurrency();
  return (std::max)(std::size_t{1}, (std::min)({cores, tasks, io_working_bytes / (bytes + 1)}));
}

/// A box cut along the blocks of its image. Small blocks are joined, up to `pixels` in a piece.
class piece_grid {
 public:
  piece_grid(box part, dims block, std::size_t pixels)
      : part_(std::move(part)), step_(std::move(block)), corner_(step_.size()), counts_(corner_) {
    for (std::size_t axis = step_.size(); axis-- > 0;) {
      corner_[axis] = part_.origin[axis] - (part_.origin[axis] % step_[axis]);
      const std::size_t span = part_.origin[axis] + part_.extents[axis] - corner_[axis];
      const std::size_t blocks = divide_up(span, step_[axis]);
      step_[axis] *= std::clamp<std::size_t>(pixels / dense_bytes(step_, 1), 1, blocks);
      counts_[axis] = divide_up(span, step_[axis]);
    }
  }

  [[nodiscard]] std::size_t count() const { return dense_bytes(counts_, 1); }

  /// No piece has more.
  [[nodiscard]] std::size_t most_pixels() const {
    return overlap_of(box_over(step_), box_over(part_.extents)).size();
  }

  /// The pieces come in row-major order.
  [[nodiscard]] box operator[](std::size_t index) const {
    box cell{corner_, step_};
    for (std::size_t axis = step_.size(); axis-- > 0; index /= counts_[axis]) {
      cell.origin[axis] += index % counts_[axis] * step_[axis];
    }
    return overlap_of(std::move(cell), part_);
  }

 private:
  box part_;
  dims step_;
  dims corner_;
  dims counts_;
};

}  // namespace clespan::detail
