#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <string>
#include <string_view>

#include <clespan/array/transfer.hpp>
#include <clespan/base/impl/open_draft.hpp>
#include <clespan/io/mesh.hpp>

namespace clespan {
namespace detail {

/// Puts 32 bits at `out`, the lowest first, and moves on.
template <class Value>
void put_word(char*& out, Value value) {
  auto bytes = std::bit_cast<std::array<char, 4>>(value);
  if constexpr (std::endian::native == std::endian::big) std::reverse(bytes.begin(), bytes.end());
  std::memcpy(out, bytes.data(), bytes.size());
  out += bytes.size();
}

/// A mesh file. It has x first, which mirrors a mesh, so the corners of faces are reversed too.
class mesh_writer {
 public:
  mesh_writer(std::string_view name, const std::filesystem::path& path, const mesh& surface)
      : name_(name), surface_(&surface), draft_(path) {
    require_triangles(name, surface);
    if ((std::max)(surface.faces.size(), surface.vertices.size()) / 3 > UINT32_MAX) {
      fail<shape_error>({name, ": the mesh has 2^32 triangles or vertices, or more"});
    }
  }

  void write(std::string_view bytes) {
    draft_.file.write(written_, bytes);
    written_ += bytes.size();
  }

  /// Lets `put` fill a record of `bytes` from each row of three values, reversed. The rows come
  /// from the device in pieces, so the host never holds them all.
  template <class T, class Put>
  void write_rows(const device_array<T, 2>& rows, std::size_t bytes, const Put& put) {
    constexpr std::size_t piece_rows = std::size_t{1} << 18U;
    host_array<T, 2> piece;
    std::string records;
    for (std::size_t first = 0; first < rows.size() / 3; first += piece_rows) {
      const std::size_t count = (std::min)(piece_rows, rows.extent(0) - first);
      pull(rows.region({first, 0}, {count, 3}), piece);
      records.resize(count * bytes);
      for (std::size_t k = 0; k < count; ++k) {
        put(&records[k * bytes], std::array{piece[(3 * k) + 2], piece[(3 * k) + 1], piece[3 * k]});
      }
      write(records);
    }
  }

  template <class Put>
  void write_faces(std::size_t bytes, const Put& put) {
    const std::size_t vertices = surface_->vertices.size() / 3;
    write_rows(surface_->faces, bytes, [&](char* out, const std::array<std::uint32_t, 3>& face) {
      if ((std::max)({face[0], face[1], face[2]}) >= vertices) {
        refuse_unknown_vertex(name_, *surface_);
      }
      put(out, face);
    });
  }

  void commit() { draft_.commit(); }

 private:
  std::string_view name_;
  const mesh* surface_;
  open_draft draft_;
  std::uint64_t written_ = 0;
};

using mesh_point = std::array<float, 3>;

/// Of length 1, or 0 if the triangle has no area.
inline mesh_point unit_normal(const std::array<mesh_point, 3>& corners) {
  const auto side = [&](std::size_t to, std::size_t axis) {
    return double{corners[to][axis]} - double{corners[0][axis]};
  };
  const auto across = [&](std::size_t u, std::size_t v) {
    return (side(1, u) * side(2, v)) - (side(1, v) * side(2, u));
  };
  const double x = across(1, 2);
  const double y = across(2, 0);
  const double z = across(0, 1);
  const double length = std::sqrt((x * x) + (y * y) + (z * z));
  const double scale = length > 0 ? 1 / length : 0;
  return {static_cast<float>(x * scale), static_cast<float>(y * scale),
          static_cast<float>(z * scale)};
}

}  // namespace detail

inline void write_stl(const std::filesystem::path& path, const mesh& surface) {
  detail::mesh_writer file("write_stl", path, surface);
  std::string header = "Binary STL from clespan";
  header.resize(84, ' ');
  char* count = &header[80];
  detail::put_word(count, static_cast<std::uint32_t>(surface.faces.size() / 3));
  file.write(header);
  host_array<float, 2> vertices;
  if (!surface.vertices.empty()) pull(surface.vertices, vertices);
  const auto point = [&](std::size_t row) -> detail::mesh_point {
    return {vertices[(3 * row) + 2], vertices[(3 * row) + 1], vertices[3 * row]};
  };
  // A record ends with two bytes that stay 0.
  file.write_faces(50, [&](char* out, const std::array<std::uint32_t, 3>& face) {
    const std::array corners{point(face[0]), point(face[1]), point(face[2])};
    for (const float value : detail::unit_normal(corners)) detail::put_word(out, value);
    for (const detail::mesh_point& corner : corners) {
      for (const float value : corner) detail::put_word(out, value);
    }
  });
  file.commit();
}

inline void write_ply(const std::filesystem::path& path, const mesh& surface) {
  detail::mesh_writer file("write_ply", path, surface);
  file.write(detail::text(
      {"ply\nformat binary_little_endian 1.0\nelement vertex ", surface.vertices.size() / 3,
       "\nproperty float x\nproperty float y\nproperty float z\nelement face ",
       surface.faces.size() / 3, "\nproperty list uchar uint vertex_indices\nend_header\n"}));
  file.write_rows(surface.vertices, 12, [](char* out, const detail::mesh_point& vertex) {
    for (const float value : vertex) detail::put_word(out, value);
  });
  file.write_faces(13, [](char* out, const std::array<std::uint32_t, 3>& face) {
    *out++ = 3;
    for (const std::uint32_t vertex : face) detail::put_word(out, vertex);
  });
  file.commit();
}

}  // namespace clespan
