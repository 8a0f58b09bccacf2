#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <clespan/kernels/structure.hpp>
#include <clespan/launch/operation.hpp>
#include <clespan/ops/structure/mesh.hpp>

namespace clespan {
namespace detail {

CLESPAN_DECL void require_triangles(std::string_view name, const mesh& surface) {
  for (const array_ref* array : {&ref_of(surface.vertices), &ref_of(surface.faces)}) {
    if (array->size() == 0) continue;
    require_shape(name, array->type == pixel_type::float32 ? "vertices" : "faces", array->extents,
                  {array->extents[0], 3});
  }
}

CLESPAN_DECL void refuse_unknown_vertex(std::string_view name, const mesh& surface) {
  fail<argument_error>(
      {name, ": a face names a vertex that is not among the mesh's ", surface.vertices.size() / 3});
}

struct mesh_totals {
  double area = 0;
  double volume = 0;
  std::uint32_t edge_balance = 0;  // 0 if the surface is closed
};

CLESPAN_DECL mesh_totals totals_of_mesh(std::string_view name, const mesh& surface) {
  require_triangles(name, surface);
  if (surface.faces.empty()) return {};
  if (surface.vertices.empty()) refuse_unknown_vertex(name, surface);
  const operation op(name, ref_of(surface.faces));
  const array_ref vertices = op.input("vertices", ref_of(surface.vertices));
  const array_ref faces = op.input("faces", ref_of(surface.faces));
  constexpr std::size_t block = 4096;
  const std::size_t blocks = divide_up(faces.extents[0], block);
  const array_ref sums = op.temporary(pixel_type::float32, {blocks, 2});
  const array_ref checks = op.temporary(pixel_type::uint32, {blocks, 4});
  op.run(op.build({&kernels::mesh_sums_cl}, macros().set("FACE_BLOCK", block)), "sum_triangles",
         blocks,
         {reads(vertices),
          static_cast<cl_uint>((std::min)(vertices.extents[0], std::size_t{UINT32_MAX})),
          reads(faces), std::uint64_t{faces.extents[0]}, writes(sums), writes(checks)});
  const auto block_sums = download<std::array<float, 2>>(op.line(), sums);
  const auto block_checks = download<std::array<std::int32_t, 4>>(op.line(), checks);
  mesh_totals totals;
  for (std::size_t k = 0; k < blocks; ++k) {
    const auto [exponent, balance, unknown, unused] = block_checks[k];
    if (unknown != 0) refuse_unknown_vertex(name, surface);
    totals.area += std::ldexp(double{block_sums[k][0]}, 2 * exponent) / 2;
    totals.volume += std::ldexp(double{block_sums[k][1]}, 3 * exponent) / 6;
    totals.edge_balance += static_cast<std::uint32_t>(balance);
  }
  return totals;
}

}  // namespace detail

CLESPAN_DECL double mesh_surface_area(const mesh& surface) {
  return detail::totals_of_mesh("mesh_surface_area", surface).area;
}

CLESPAN_DECL double mesh_volume(const mesh& surface) {
  const detail::mesh_totals totals = detail::totals_of_mesh("mesh_volume", surface);
  if (totals.edge_balance != 0) {
    detail::fail<argument_error>(
        {"mesh_volume: the surface is not closed; where objects reach the border, give "
         "marching_cubes {.close_border = true}"});
  }
  return totals.volume;
}

}  // namespace clespan
