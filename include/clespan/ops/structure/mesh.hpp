#pragma once

#include <cstdint>
#include <string_view>

#include <clespan/array/device_array.hpp>

namespace clespan {

/// A surface of triangles. It stays on the device until you pull() its arrays or write it to a
/// file.
struct mesh {
  /// (n, 3): z, y and x.
  device_array<float, 2> vertices;
  /// (m, 3): rows of `vertices`. With those as a, b and c, (b - a) x (c - a) points outward.
  device_array<std::uint32_t, 2> faces;
};

namespace detail {
/// Throws shape_error unless each array has three columns or is empty.
void require_triangles(std::string_view name, const mesh& surface);
[[noreturn]] void refuse_unknown_vertex(std::string_view name, const mesh& surface);
}  // namespace detail

/// The area of all triangles. Throws shape_error for arrays that have not three columns, and
/// argument_error if a face names a vertex that is not there.
[[nodiscard]] double mesh_surface_area(const mesh& surface);

/// The volume within, less that of cavities. Throws as above, and argument_error if the surface is
/// not closed.
[[nodiscard]] double mesh_volume(const mesh& surface);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/structure/impl/mesh.ipp>
#endif
