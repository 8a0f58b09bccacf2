#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cfloat>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>

#include <clespan/base/impl/finite.hpp>
#include <clespan/base/limits.hpp>
#include <clespan/engines/bit_mask.hpp>
#include <clespan/engines/scan.hpp>
#include <clespan/frame/call.hpp>
#include <clespan/kernels/structure.hpp>
#include <clespan/ops/structure/impl/cube_cases.hpp>
#include <clespan/ops/structure/impl/indexable.hpp>
#include <clespan/ops/structure/marching_cubes.hpp>

namespace clespan::detail {

/// How far each pixel is above the level, with the exact sign. The nearest value of the pixels'
/// type is subtracted first, so a large offset costs no precision.
CLESPAN_DECL term heights_above(const array_ref& src, double level) {
  const auto real = [](pixel_type type, double value) {
    return constant_term(type, std::bit_cast<std::uint64_t>(value));
  };
  const auto in_range = [](double value) { return std::clamp<double>(value, -FLT_MAX, FLT_MAX); };
  constexpr pixel_type single = pixel_type::float32;
  if (src.type == pixel_type::float64)
    return formula(src.type, "a - b", {src, real(src.type, level)});
  if (src.type == single) {
    const double nearest = static_cast<float>(in_range(level));
    return formula(single, "(a - b) - c",
                   {src, real(single, nearest), real(single, in_range(level - nearest))});
  }
  const pixel_facts& of = facts(src.type);
  const double past = std::ldexp(1.0, (8 * static_cast<int>(of.bytes)) - (of.is_signed ? 1 : 0));
  const double nearest = std::clamp(std::round(level), of.is_signed ? -past : 0,
                                    std::floor(std::nextafter(past, 0.0)));
  const std::uint64_t bits = nearest < 0
                                 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(nearest))
                                 : static_cast<std::uint64_t>(nearest);
  return formula(single, "(a < b ? -1.0f : 1.0f) * (float)abs_diff(a, b) - c",
                 {src, constant_term(src.type, bits), real(single, in_range(level - nearest))});
}

CLESPAN_DECL mesh mesh_of_size(const operation& op, std::size_t vertices, std::size_t faces) {
  return {
      access::make<device_array<float, 2>>(op.temporary(pixel_type::float32, {vertices, 3})),
      access::make<device_array<std::uint32_t, 2>>(op.temporary(pixel_type::uint32, {faces, 3}))};
}

/// Counts, and then writes. `src` has `padding` pixels before the origin on each axis.
CLESPAN_DECL mesh surface_at(const operation& op, const array_ref& src, double level,
                             cl_int padding, const std::array<cl_float, 4>& spacing) {
  require_indexable_words(op, src);
  const term heights = heights_above(src, level);
  const bit_mask inside(op, src, formula(pixel_type::uint8, "a > 0", {heights}));
  const std::size_t words = inside.words().size();
  const std::size_t block = op.tuning().bit_block;
  const fused_input input(op, heights, src.extents);
  macros definitions;
  definitions.set("WORD_BLOCK", block).set("WORD_SHARERS", op.tuning().for_cpu ? 1 : 8);
  definitions.set("CASE_LENGTH", cube_case_length);
  compiled_program& program = input.build({&kernels::marching_cubes_cl}, definitions);
  const array_ref table = upload(op.line(), cube_cases(), op.name());
  const auto integers = [&](std::size_t count) {
    return op.temporary(pixel_type::uint32, {count});
  };
  const array_ref owned = integers(4 * words);
  const array_ref triangles = integers(4 * words);
  const array_ref vertex_counts = integers(words);
  const array_ref triangle_counts = integers(words);
  op.run(program, "count_surface", divide_up(words, block),
         input.arguments({reads(inside.words()), vector_argument(inside.size()),
                          static_cast<cl_uint>(words), reads(table), writes(owned),
                          writes(triangles), writes(vertex_counts), writes(triangle_counts)}));

  const prefix_sums vertex_sums(op, vertex_counts);
  const prefix_sums triangle_sums(op, triangle_counts);
  const array_ref vertex_starts = integers(words + 1);
  const array_ref triangle_starts = integers(words + 1);
  vertex_sums.write_offsets(vertex_starts);
  triangle_sums.write_offsets(triangle_starts);
  const std::uint32_t vertices = vertex_sums.total();
  const std::uint32_t faces = triangle_sums.total();
  if (vertices == UINT32_MAX || faces == UINT32_MAX) {
    fail<shape_error>({op.name(), ": the surface has 2^32 - 1 triangles or vertices, or more"});
  }
  mesh surface = mesh_of_size(op, vertices, faces);
  if (faces == 0) return surface;
  op.run(program, "emit_surface", divide_up(words, block),
         input.arguments({reads(inside.words()), vector_argument(inside.size()),
                          static_cast<cl_uint>(words), reads(table), reads(owned), reads(triangles),
                          reads(vertex_starts), reads(triangle_starts), padding,
                          vector_argument(spacing), writes(ref_of(surface.vertices)),
                          writes(ref_of(surface.faces))}));
  return surface;
}

CLESPAN_DECL mesh marching_cubes(call& call, double level, const marching_cubes_options& options) {
  constexpr std::size_t longest_axis = std::size_t{1} << 19U;  // floats still tell vertices apart
  call.needs_whole_image();
  const operation& op = call.op;
  require_finite(op.name(), "level", level);
  const std::array<double, 3> given = checked_spacing(op.name(), options.spacing, 3);
  std::array<cl_float, 4> spacing{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double step = given.at(axis);
    if (step > limit::measured_spacing || step < 1 / limit::measured_spacing) {
      fail<argument_error>({op.name(), ": the spacing holds ", step, ", but must be from ",
                            1 / limit::measured_spacing, " to ", limit::measured_spacing});
    }
    spacing.at(2 - axis) = static_cast<cl_float>(step);
  }
  const dims& extents = call.extents();
  const auto [shortest, longest] = std::minmax({extents[0], extents[1], extents[2]});
  if (longest > longest_axis) {
    fail<shape_error>({op.name(), ": shape ", extents, " has an axis longer than ", longest_axis});
  }
  if (shortest < (options.close_border ? 1U : 2U)) return mesh_of_size(op, 0, 0);
  if (!options.close_border) return surface_at(op, call.src(), level, 0, spacing);

  // NaN is outside, and the surface passes halfway to it.
  const term heights = heights_above(call.src(), level);
  const array_ref padded =
      op.temporary(heights.type(), {extents[0] + 2, extents[1] + 2, extents[2] + 2});
  store(op, std::numeric_limits<float>::quiet_NaN(), padded);
  store(op, heights, box_of(padded, {1, 1, 1}, extents, op.name()));
  return surface_at(op, padded, 0, 1, spacing);
}

}  // namespace clespan::detail
