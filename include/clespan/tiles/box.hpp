#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/array/array_ref.hpp>
#include <clespan/base/function_ref.hpp>

namespace clespan::detail {

/// A part of a volume.
struct box {
  dims origin;
  dims extents;

  [[nodiscard]] std::size_t size() const { return dense_bytes(extents, 1); }
  friend bool operator==(const box&, const box&) = default;
};

/// What two boxes have in common, which may have no pixels.
box overlap_of(box a, const box& b);

bool intersect(const box& a, const box& b);

/// Appends boxes that together are `whole` without `hole`.
void append_difference(box whole, const box& hole, std::vector<box>& boxes);

/// `part` in the coordinates of `whole`.
box seen_from(const box& whole, box part);

/// `part` with a margin on each side, as far as the volume goes.
box grown(box part, const dims& margin, const dims& volume);

/// Cuts a box across its longest axis. It keeps the first half, and the second is returned.
box halve(box& part);

/// A box with axes of extent 1 put in front, to make three.
box in_three_axes(const box& part);

/// The pixels of `part`, in an array that holds those of `whole`.
array_ref part_of(const array_ref& pixels, const box& whole, const box& part);

/// A box as words for a message, and back.
void append_box(const box& part, std::vector<std::uint64_t>& words);
box box_in(const std::uint64_t* words, std::size_t rank);

/// Raises each value to the other's.
void raise_to(dims& values, const dims& others);

inline box box_over(const dims& extents) { return {dims(extents.size()), extents}; }

template <std::size_t Rank>
shape<Rank> shape_from(const dims& values) {
  shape<Rank> result;
  for (std::size_t axis = 0; axis < Rank; ++axis) result[axis] = values[axis];
  return result;
}

/// Cuts `count` pixels of `whole`, from the `first` in row-major order, into a few boxes. Calls
/// `visit(piece, done)` for each, with the number of pixels before it.
void for_each_piece(const box& whole, std::size_t first, std::size_t count,
                    function_ref<void(const box&, std::size_t)> visit);

/// A box of a dense volume as stretches of consecutive pixels.
class box_runs {
 public:
  box_runs(const dims& volume, const box& part)
      : part_(&part), strides_(dense_strides(volume)), axis_(volume.size() - 1) {
    while (axis_ > 0 && part.extents[axis_] == volume[axis_]) --axis_;
  }

  [[nodiscard]] std::size_t length() const { return part_->extents[axis_] * strides_[axis_]; }
  [[nodiscard]] std::size_t count() const { return part_->size() / length(); }

  /// The position of a run's first pixel in the volume's row-major order.
  [[nodiscard]] std::size_t start(std::size_t run) const;

  /// Calls `visit` with the start of each run.
  template <class Visit>
  void for_each(const Visit& visit) const {
    // Runs may be single pixels, so only the first of each line is worked out in full.
    const std::size_t in_line = axis_ == 0 ? 1 : part_->extents[axis_ - 1];
    const std::size_t step = axis_ == 0 ? 0 : strides_[axis_ - 1];
    const std::size_t runs = count();
    for (std::size_t run = 0; run < runs; run += in_line) {
      const std::size_t first = start(run);
      for (std::size_t index = 0; index < in_line; ++index) visit(first + (index * step));
    }
  }

 private:
  const box* part_;
  dims strides_;
  std::size_t axis_;  // the fastest that the box does not span
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/impl/box.ipp>
#endif
