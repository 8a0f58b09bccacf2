#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/tiles/box.hpp>

namespace clespan::detail {

CLESPAN_DECL box overlap_of(box a, const box& b) {
  for (std::size_t axis = 0; axis < a.origin.size(); ++axis) {
    const std::size_t end =
        (std::min)(a.origin[axis] + a.extents[axis], b.origin[axis] + b.extents[axis]);
    a.origin[axis] = (std::max)(a.origin[axis], b.origin[axis]);
    a.extents[axis] = end - (std::min)(end, a.origin[axis]);
  }
  return a;
}

CLESPAN_DECL bool intersect(const box& a, const box& b) {
  for (std::size_t axis = 0; axis < a.origin.size(); ++axis) {
    if (a.origin[axis] + a.extents[axis] <= b.origin[axis] ||
        b.origin[axis] + b.extents[axis] <= a.origin[axis]) {
      return false;
    }
  }
  return true;
}

CLESPAN_DECL void append_difference(box whole, const box& hole, std::vector<box>& boxes) {
  if (!intersect(whole, hole)) {
    boxes.push_back(whole);
    return;
  }
  const box shared = overlap_of(whole, hole);
  for (std::size_t axis = 0; axis < whole.origin.size(); ++axis) {
    const std::size_t end = whole.origin[axis] + whole.extents[axis];
    const auto span = [&](std::size_t first, std::size_t count) {
      whole.origin[axis] = first;
      whole.extents[axis] = count;
      return count > 0;
    };
    if (span(whole.origin[axis], shared.origin[axis] - whole.origin[axis])) boxes.push_back(whole);
    const std::size_t after = shared.origin[axis] + shared.extents[axis];
    if (span(after, end - after)) boxes.push_back(whole);
    span(shared.origin[axis], shared.extents[axis]);
  }
}

CLESPAN_DECL box seen_from(const box& whole, box part) {
  for (std::size_t axis = 0; axis < part.origin.size(); ++axis) {
    part.origin[axis] -= whole.origin[axis];
  }
  return part;
}

CLESPAN_DECL box grown(box part, const dims& margin, const dims& volume) {
  for (std::size_t axis = 0; axis < volume.size(); ++axis) {
    const std::size_t beyond = volume[axis] - part.origin[axis] - part.extents[axis];
    const std::size_t before = (std::min)(margin[axis], part.origin[axis]);
    part.origin[axis] -= before;
    part.extents[axis] += before + (std::min)(margin[axis], beyond);
  }
  return part;
}

CLESPAN_DECL box halve(box& part) {
  std::size_t axis = 0;
  for (std::size_t other = 1; other < part.extents.size(); ++other) {
    if (part.extents[other] > part.extents[axis]) axis = other;
  }
  box second = part;
  part.extents[axis] /= 2;
  second.origin[axis] += part.extents[axis];
  second.extents[axis] -= part.extents[axis];
  return second;
}

CLESPAN_DECL box in_three_axes(const box& part) {
  box padded = box_over(dims(3, 1));
  for (std::size_t axis = 0, rank = part.extents.size(); axis < rank; ++axis) {
    padded.origin[axis + 3 - rank] = part.origin[axis];
    padded.extents[axis + 3 - rank] = part.extents[axis];
  }
  return padded;
}

CLESPAN_DECL array_ref part_of(const array_ref& pixels, const box& whole, const box& part) {
  return box_of(pixels, seen_from(whole, part).origin, part.extents, "tile");
}

CLESPAN_DECL void append_box(const box& part, std::vector<std::uint64_t>& words) {
  words.insert(words.end(), part.origin.begin(), part.origin.end());
  words.insert(words.end(), part.extents.begin(), part.extents.end());
}

CLESPAN_DECL box box_in(const std::uint64_t* words, std::size_t rank) {
  return {dims(words, words + rank), dims(words + rank, words + (2 * rank))};
}

CLESPAN_DECL void raise_to(dims& values, const dims& others) {
  for (std::size_t axis = 0; axis < values.size(); ++axis) {
    values[axis] = (std::max)(values[axis], others[axis]);
  }
}

CLESPAN_DECL void for_each_piece(const box& whole, std::size_t first, std::size_t count,
                                 function_ref<void(const box&, std::size_t)> visit) {
  const dims strides = dense_strides(whole.extents);
  for (std::size_t done = 0; done < count;) {
    const std::size_t start = first + done;
    box piece = whole;
    for (std::size_t axis = 0; axis < strides.size(); ++axis) {
      const std::size_t index = start / strides[axis] % whole.extents[axis];
      const std::size_t steps = start % strides[axis] == 0 ? (count - done) / strides[axis] : 0;
      piece.origin[axis] += index;
      piece.extents[axis] = std::clamp<std::size_t>(steps, 1, whole.extents[axis] - index);
      if (steps > 0) break;
    }
    visit(piece, done);
    done += piece.size();
  }
}

CLESPAN_DECL std::size_t box_runs::start(std::size_t run) const {
  std::size_t first = part_->origin[axis_] * strides_[axis_];
  for (std::size_t axis = axis_; axis-- > 0; run /= part_->extents[axis]) {
    first += (part_->origin[axis] + (run % part_->extents[axis])) * strides_[axis];
  }
  return first;
}

}  // namespace clespan::detail
