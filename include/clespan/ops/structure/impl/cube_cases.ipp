#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include <clespan/ops/structure/impl/cube_cases.hpp>

namespace clespan::detail {

/// Anticlockwise, seen from outside the cube.
CLESPAN_DECL std::array<unsigned, 4> corners_of_face(unsigned face) {
  const unsigned axis = face / 2;
  const unsigned u = 1U << ((axis + 1) % 3);
  const unsigned v = 1U << ((axis + 2) % 3);
  const unsigned side = 1U << axis;
  if (face % 2 == 0) return {0, v, u + v, u};
  return {side, side + u, side + u + v, side + v};
}

CLESPAN_DECL unsigned ambiguous_faces(unsigned inside) {
  unsigned faces = 0;
  for (unsigned face = 0; face < 6; ++face) {
    unsigned pattern = 0;
    for (const unsigned corner : corners_of_face(face)) {
      pattern = (2 * pattern) + (inside >> corner & 1U);
    }
    if (pattern == 0b0101 || pattern == 0b1010) faces |= 1U << face;
  }
  return faces;
}

/// The closed paths, from edge to edge, in which the surface meets the cube's faces. They depend
/// on each face alone, so neighbouring cubes fit.
CLESPAN_DECL std::vector<std::vector<unsigned>> cube_outlines(unsigned inside, unsigned joined) {
  constexpr unsigned none = 24;
  std::array<unsigned, none> next{};
  next.fill(none);
  for (unsigned face = 0; face < 6; ++face) {
    const std::array<unsigned, 4> corners = corners_of_face(face);
    const auto is_inside = [&](unsigned k) { return (inside >> corners.at(k % 4) & 1U) != 0; };
    const auto edge_after = [&](unsigned k) {
      const unsigned a = corners.at(k % 4);
      const unsigned b = corners.at((k + 1) % 4);
      return (a & b) + (8 * static_cast<unsigned>(std::countr_zero(a ^ b)));
    };
    const unsigned turn = (joined >> face & 1U) != 0 ? 1 : 3;
    for (unsigned leaving = 0; leaving < 4; ++leaving) {
      if (!is_inside(leaving) || is_inside(leaving + 1)) continue;
      unsigned entering = leaving + turn;
      while (is_inside(entering) || !is_inside(entering + 1)) entering += turn;
      next.at(edge_after(leaving)) = edge_after(entering);
    }
  }
  std::vector<std::vector<unsigned>> outlines;
  for (unsigned first = 0; first < none; ++first) {
    if (next.at(first) == none) continue;
    std::vector<unsigned>& outline = outlines.emplace_back();
    for (unsigned edge = first; next.at(edge) != none; edge = std::exchange(next.at(edge), none)) {
      outline.push_back(edge);
    }
  }
  return outlines;
}

/// The squared distance between the middles of two edges, in half pixels. It is infinite if they
/// share a face, since the neighbouring cube might take that chord too.
CLESPAN_DECL double chord_cost(unsigned a, unsigned b) {
  double cost = 0;
  for (unsigned axis = 0; axis < 3; ++axis) {
    const auto middle = [&](unsigned edge) {
      return edge / 8 == axis ? 1 : 2 * static_cast<int>(edge >> axis & 1U);
    };
    if (middle(a) == middle(b) && middle(a) != 1) return std::numeric_limits<double>::infinity();
    cost += (middle(a) - middle(b)) * (middle(a) - middle(b));
  }
  return cost;
}

/// Adds the triangles that span an outline with the shortest chords, or else a fan around a vertex
/// within the cube. Returns whether it is a fan.
CLESPAN_DECL bool span_outline(const std::vector<unsigned>& outline,
                               std::vector<std::uint16_t>& table) {
  const auto add = [&](unsigned a, unsigned b, unsigned c) {
    table.push_back(static_cast<std::uint16_t>(a | b << 5U | c << 10U));
  };
  const std::size_t count = outline.size();
  // For the part of the outline from one vertex to another, closed by their chord.
  std::vector<double> costs(count * count);
  std::vector<std::size_t> apexes(count * count);
  for (std::size_t span = 2; span < count; ++span) {
    for (std::size_t from = 0, to = span; to < count; ++from, ++to) {
      double least = std::numeric_limits<double>::infinity();
      for (std::size_t apex = from + 1; apex < to; ++apex) {
        const double cost = costs[(from * count) + apex] + costs[(apex * count) + to];
        if (cost < least) apexes[(from * count) + to] = apex;
        least = (std::min)(least, cost);
      }
      costs[(from * count) + to] =
          least + (span + 1 == count ? 0 : chord_cost(outline[from], outline[to]));
    }
  }
  if (std::isinf(costs[count - 1])) {
    for (std::size_t k = 0; k < count; ++k) add(8 * 3, outline[k], outline[(k + 1) % count]);
    return true;
  }
  std::vector<std::pair<std::size_t, std::size_t>> parts{{0, count - 1}};
  while (!parts.empty()) {
    const auto [from, to] = parts.back();
    parts.pop_back();
    if (to - from < 2) continue;
    const std::size_t apex = apexes[(from * count) + to];
    add(outline[from], outline[apex], outline[to]);
    parts.emplace_back(from, apex);
    parts.emplace_back(apex, to);
  }
  return false;
}

CLESPAN_DECL std::vector<std::uint16_t> derive_cube_cases() {
  std::vector<std::uint16_t> table(256);
  for (unsigned inside = 0; inside < 256; ++inside) {
    const unsigned ambiguous = ambiguous_faces(inside);
    table[inside] =
        static_cast<std::uint16_t>(ambiguous + (64 * ((table.size() - 256) / cube_case_length)));
    for (unsigned joined = 0; joined <= ambiguous; ++joined) {
      if ((joined & ~ambiguous) != 0) continue;
      const std::size_t head = table.size();
      table.push_back(0);
      bool has_fan = false;
      for (const std::vector<unsigned>& outline : cube_outlines(inside, joined)) {
        has_fan = span_outline(outline, table) || has_fan;
      }
      table[head] = static_cast<std::uint16_t>(table.size() - head - 1 + (has_fan ? 16 : 0));
      table.resize(head + cube_case_length);
    }
  }
  return table;
}

CLESPAN_DECL const std::vector<std::uint16_t>& cube_cases() {
  static const std::vector<std::uint16_t> table = derive_cube_cases();
  return table;
}

}  // namespace clespan::detail
