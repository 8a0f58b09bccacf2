#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/base/config.hpp>

namespace clespan::detail {

/// (x, y, z). No two differ by more than 2^20, so that all tests are exact.
using lattice_point = std::array<std::int64_t, 3>;

struct hull_face {
  std::array<std::uint32_t, 3> corners;
  lattice_point normal;  // outward
  std::int64_t offset;   // the normal times any corner
};

/// The triangles of the convex hull, by Quickhull (Barber, Dobkin and Huhdanpaa, 1996). The first
/// four points must not lie in a plane.
std::vector<hull_face> convex_polyhedron(const std::vector<lattice_point>& points);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/polyhedron.ipp>
#endif
