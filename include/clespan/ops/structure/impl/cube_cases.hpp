#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/base/config.hpp>

namespace clespan::detail {

inline constexpr std::size_t cube_case_length = 13;

/// The triangles within a cube of eight pixels. Corners have a bit for each axis, x lowest, and
/// face 2 * axis + side has those on one side. A face is ambiguous if two opposite corners alone
/// are inside.
///
/// The first 256 entries are for each set of inside corners: its ambiguous faces in 6 bits, and
/// above those its first case. One follows for each choice of the faces on which the inside corners
/// join.
///
/// A case is its number of triangles, plus 16 if there is a vertex within the cube, and then the
/// triangles. Each has three vertices of 5 bits: an edge's first corner, plus 8 times its axis. The
/// vertex within the cube has the axis 3, and comes first.
const std::vector<std::uint16_t>& cube_cases();

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/structure/impl/cube_cases.ipp>
#endif
