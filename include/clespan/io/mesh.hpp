#pragma once

/// \file
/// Writing meshes as STL and PLY files.

#include <filesystem>

#include <clespan/ops/structure/mesh.hpp>

namespace clespan {

/// Writes a binary STL file, with coordinates as x, y and z, and outward normals. Throws io_error,
/// or as mesh_surface_area() does. An old file then stays as it was.
inline void write_stl(const std::filesystem::path& path, const mesh& surface);

/// As above, as a binary PLY file, which keeps the vertices shared and is under half as large.
inline void write_ply(const std::filesystem::path& path, const mesh& surface);

}  // namespace clespan

#include <clespan/io/impl/mesh.ipp>
