#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <clespan/ops/measure/impl/polyhedron.hpp>

namespace clespan::detail {

class growing_hull {
 public:
  explicit growing_hull(const std::vector<lattice_point>& points);

  std::vector<hull_face> finish();

 private:
  static constexpr std::uint32_t none = UINT32_MAX;

  struct face : hull_face {
    std::array<std::uint32_t, 3> beyond{};  // the edge from each corner to the next
    std::uint32_t outside = none;           // the first of the points that see it: the farthest
    bool is_gone = false;
  };

  [[nodiscard]] std::int64_t height(const hull_face& over, std::uint32_t point) const {
    const lattice_point& at = (*points_)[point];
    return (over.normal[0] * at[0]) + (over.normal[1] * at[1]) + (over.normal[2] * at[2]) -
           over.offset;
  }

  void add_face(std::uint32_t a, std::uint32_t b, std::uint32_t c);

  /// Gives a point to one of the faces from `first` on that it sees, if any.
  void assign(std::uint32_t point, std::size_t first);

  /// Replaces all faces that the farthest point of one sees by a cone to that point.
  void grow_over(std::uint32_t seen);

  const std::vector<lattice_point>* points_;
  std::vector<face> faces_;
  std::vector<std::uint32_t> next_outside_;
  std::vector<std::uint32_t> cone_face_from_;  // by the corner at which its base starts
  std::vector<std::uint32_t> gone_;
};

CLESPAN_DECL growing_hull::growing_hull(const std::vector<lattice_point>& points)
    : points_(&points), next_outside_(points.size()), cone_face_from_(points.size()) {
  faces_.reserve(2 * points.size());
  add_face(0, 1, 2);
  const std::uint32_t b = height(faces_[0], 3) > 0 ? 2 : 1;
  const std::uint32_t c = 3 - b;
  faces_.clear();
  add_face(0, b, c);
  add_face(b, 0, 3);
  add_face(c, b, 3);
  add_face(0, c, 3);
  faces_[0].beyond = {1, 2, 3};
  faces_[1].beyond = {0, 3, 2};
  faces_[2].beyond = {0, 1, 3};
  faces_[3].beyond = {0, 2, 1};
  for (std::uint32_t point = 4; point < points.size(); ++point) assign(point, 0);
}

CLESPAN_DECL void growing_hull::add_face(std::uint32_t a, std::uint32_t b, std::uint32_t c) {
  const auto side = [&](std::uint32_t to, std::size_t axis) {
    return (*points_)[to][axis % 3] - (*points_)[a][axis % 3];
  };
  hull_face plane{{a, b, c}, {}, 0};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    plane.normal[axis] =
        (side(b, axis + 1) * side(c, axis + 2)) - (side(b, axis + 2) * side(c, axis + 1));
  }
  plane.offset = height(plane, a);
  faces_.push_back({plane});
}

CLESPAN_DECL void growing_hull::assign(std::uint32_t point, std::size_t first) {
  for (std::size_t i = first; i < faces_.size(); ++i) {
    const std::int64_t own = height(faces_[i], point);
    if (own <= 0) continue;
    std::uint32_t& head = faces_[i].outside;
    std::uint32_t& link =
        head == none || own > height(faces_[i], head) ? head : next_outside_[head];
    next_outside_[point] = std::exchange(link, point);
    return;
  }
}

CLESPAN_DECL void growing_hull::grow_over(std::uint32_t seen) {
  const std::uint32_t apex = faces_[seen].outside;
  const std::size_t first = faces_.size();
  faces_[seen].is_gone = true;
  gone_.assign(1, seen);
  for (std::size_t i = 0; i < gone_.size(); ++i) {
    for (std::size_t edge = 0; edge < 3; ++edge) {
      const std::uint32_t other = faces_[gone_[i]].beyond[edge];
      if (faces_[other].is_gone) continue;
      if (height(faces_[other], apex) > 0) {
        faces_[other].is_gone = true;
        gone_.push_back(other);
        continue;
      }
      const std::uint32_t from = faces_[gone_[i]].corners[edge];
      const std::uint32_t to = faces_[gone_[i]].corners[(edge + 1) % 3];
      cone_face_from_[from] = static_cast<std::uint32_t>(faces_.size());
      for (std::size_t k = 0; k < 3; ++k) {
        if (faces_[other].corners[k] == to) faces_[other].beyond[k] = cone_face_from_[from];
      }
      add_face(from, to, apex);
      faces_.back().beyond[0] = other;
    }
  }
  for (std::size_t i = first; i < faces_.size(); ++i) {
    const std::uint32_t next = cone_face_from_[faces_[i].corners[1]];
    faces_[i].beyond[1] = next;
    faces_[next].beyond[2] = static_cast<std::uint32_t>(i);
  }
  for (const std::uint32_t old : gone_) {
    for (std::uint32_t point = faces_[old].outside; point != none;)
      assign(std::exchange(point, next_outside_[point]), first);
  }
}

CLESPAN_DECL std::vector<hull_face> growing_hull::finish() {
  for (std::uint32_t i = 0; i < faces_.size(); ++i) {
    if (!faces_[i].is_gone && faces_[i].outside != none) grow_over(i);
  }
  std::vector<hull_face> kept;
  for (const face& each : faces_) {
    if (!each.is_gone) kept.push_back(static_cast<const hull_face&>(each));
  }
  return kept;
}

CLESPAN_DECL std::vector<hull_face> convex_polyhedron(const std::vector<lattice_point>& points) {
  return growing_hull(points).finish();
}

}  // namespace clespan::detail
