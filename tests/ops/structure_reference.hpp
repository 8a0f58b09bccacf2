#pragma once

// Shapes, and what can be said on the host about their topology and their meshes.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include <clespan/array/transfer.hpp>
#include <clespan/ops/structure.hpp>

#include "support/support.hpp"

namespace shapes {

using volume = cle::host_array<std::uint8_t, 3>;
using voxel = std::array<int, 3>;

/// Of `pixel(z, y, x)`.
template <class T = std::uint8_t, class Pixel>
cle::host_array<T, 3> drawn(const cle::shape<3>& extents, const Pixel& pixel) {
  cle::host_array<T, 3> pixels(extents);
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    const std::size_t line = i / extents[2];
    const std::size_t z = line / extents[1];
    pixels[i] = static_cast<T>(pixel(static_cast<double>(z), static_cast<double>(line % extents[1]),
                                     static_cast<double>(i % extents[2])));
  }
  return pixels;
}

inline volume speckled(const cle::shape<3>& extents, int percent) {
  volume mask = support::random_pixels<std::uint8_t>(extents, 7, 0, 99);
  for (std::uint8_t& value : mask) value = value < percent ? 1 : 0;
  return mask;
}

inline voxel voxel_at(const volume& mask, std::size_t i) {
  const std::size_t line = i / mask.extent(2);
  return {static_cast<int>(line / mask.extent(1)), static_cast<int>(line % mask.extent(1)),
          static_cast<int>(i % mask.extent(2))};
}

inline std::set<voxel> voxels_of(const volume& mask) {
  std::set<voxel> voxels;
  for (std::size_t i = 0; i < mask.size(); ++i) {
    if (mask[i] != 0) voxels.insert(voxel_at(mask, i));
  }
  return voxels;
}

inline voxel neighbor_of(const voxel& p, int k) {
  return {p[0] + (k / 9) - 1, p[1] + (k / 3 % 3) - 1, p[2] + (k % 3) - 1};
}

inline int count_pieces(std::set<voxel> left, bool by_faces_only) {
  int pieces = 0;
  for (; !left.empty(); ++pieces) {
    std::vector<voxel> reached{left.extract(left.begin()).value()};
    while (!reached.empty()) {
      const voxel p = reached.back();
      reached.pop_back();
      for (int k = 0; k < 27; ++k) {
        const int gap = std::abs(k - 13);
        if (by_faces_only && gap != 1 && gap != 3 && gap != 9) continue;
        if (left.erase(neighbor_of(p, k)) != 0) reached.push_back(neighbor_of(p, k));
      }
    }
  }
  return pieces;
}

/// The numbers of objects, tunnels and cavities.
inline std::array<int, 3> topology_of(const volume& mask) {
  const std::set<voxel> voxels = voxels_of(mask);
  std::set<voxel> background;
  for (int z = -1; std::cmp_less_equal(z, mask.extent(0)); ++z) {
    for (int y = -1; std::cmp_less_equal(y, mask.extent(1)); ++y) {
      for (int x = -1; std::cmp_less_equal(x, mask.extent(2)); ++x) {
        if (!voxels.contains({z, y, x})) background.insert({z, y, x});
      }
    }
  }
  std::set<voxel> cells;  // corners, edges, faces and cubes, at twice their coordinates
  for (const voxel& p : voxels) {
    for (int k = 0; k < 27; ++k) cells.insert(neighbor_of({2 * p[0], 2 * p[1], 2 * p[2]}, k));
  }
  int euler = 0;
  for (const voxel& cell : cells) euler += (cell[0] + cell[1] + cell[2]) % 2 != 0 ? 1 : -1;
  const int objects = count_pieces(voxels, false);
  const int cavities = count_pieces(background, true) - 1;
  return {objects, objects + cavities - euler, cavities};
}

/// By trying every ball.
inline void check_thickness(const volume& mask, const std::array<double, 3>& spacing) {
  const auto distance = [&](std::size_t i, std::size_t k) {
    const voxel p = voxel_at(mask, i);
    const voxel q = voxel_at(mask, k);
    return std::hypot((p[0] - q[0]) * spacing[0], (p[1] - q[1]) * spacing[1],
                      (p[2] - q[2]) * spacing[2]);
  };
  std::vector<double> expected(mask.size());
  for (std::size_t centre = 0; centre < mask.size(); ++centre) {
    if (mask[centre] == 0) continue;
    double radius = 1e9;
    for (std::size_t i = 0; i < mask.size(); ++i) {
      if (mask[i] == 0) radius = std::min(radius, distance(i, centre));
    }
    for (std::size_t i = 0; i < mask.size(); ++i) {
      if (expected[i] < 2 * radius && distance(i, centre) < radius - 1e-9) expected[i] = 2 * radius;
    }
  }
  const auto got = cle::pull(cle::local_thickness(cle::push(mask), {.spacing = spacing}));
  CHECK(std::ranges::equal(got, expected,
                           [](double a, double b) { return std::abs(a - b) <= 3e-7 * b; }));
}

/// Each vertex is used and is unlike all others, and each edge is walked once each way.
inline void check_watertight(const cle::mesh& surface) {
  const auto vertices = cle::pull(surface.vertices);
  const auto faces = cle::pull(surface.faces);
  REQUIRE(!faces.empty());
  std::set<std::array<float, 3>> places;
  for (std::size_t k = 0; k < vertices.extent(0); ++k) {
    places.insert({vertices(k, 0), vertices(k, 1), vertices(k, 2)});
  }
  CHECK(places.size() == vertices.extent(0));
  CHECK(std::ranges::all_of(vertices, [](float value) { return std::isfinite(value); }));
  CHECK(std::set(faces.begin(), faces.end()).size() == vertices.extent(0));
  std::set<std::pair<std::uint32_t, std::uint32_t>> edges;
  for (std::size_t i = 0; i < faces.size(); ++i) edges.emplace(faces[i], faces(i / 3, (i + 1) % 3));
  CHECK(edges.size() == faces.size());
  CHECK(std::ranges::all_of(
      edges, [&](const auto& edge) { return edges.contains({edge.second, edge.first}); }));
}

}  // namespace shapes
