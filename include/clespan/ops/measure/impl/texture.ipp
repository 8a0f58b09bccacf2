#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/engines/reduction.hpp>
#include <clespan/kernels/measure.hpp>
#include <clespan/ops/measure/impl/texture.hpp>

namespace clespan::detail {

/// Each pixel's level as uint8, and 255 for NaN.
CLESPAN_DECL array_ref grey_levels(const operation& op, const array_ref& values, int levels,
                                   const std::array<double, 2>& range) {
  const auto [least, greatest] = range;
  const pixel_type real = values.pixel_bytes() > 2 ? widest_real(op) : pixel_type::float32;
  const term place =
      (convert(values, real) - least) * levels / (greatest > least ? greatest - least : 1);
  return stored(op, formula(pixel_type::uint8, "a != a ? 255 : a >= b ? b : a > 0 ? (int)a : 0",
                            {place, levels - 1}));
}

CLESPAN_DECL std::vector<float> measure_textures(const labelled_objects& objects,
                                                 const array_ref& values, int levels, int distance,
                                                 const std::array<double, 2>& range) {
  if (objects.count() == 0) return {};
  const operation& op = objects.op;
  const std::size_t directions = objects.pixel.dimensions() == 3   ? 13
                                 : objects.pixel.dimensions() == 2 ? 4
                                                                   : 1;
  const auto cells = static_cast<std::size_t>(levels) * static_cast<std::size_t>(levels);
  const array_ref grey = grey_levels(op, values, levels, range);
  const object_lists lists = objects.places(objects.ranks);
  const std::vector<std::uint32_t> starts = download<std::uint32_t>(op.line(), lists.starts);

  const std::uint32_t piece = op.tuning().texture_piece;
  std::vector<std::uint32_t> large_numbers(objects.count(), UINT32_MAX);
  std::vector<std::uint32_t> pieces;
  std::uint32_t large = 0;
  for (std::size_t i = 0; i < objects.count(); ++i) {
    if (starts[i + 1] - starts[i] <= piece) continue;
    for (std::uint32_t begin = starts[i]; begin < starts[i + 1]; begin += piece) {
      pieces.insert(pieces.end(), {large, begin, (std::min)(begin + piece, starts[i + 1])});
    }
    large_numbers[i] = large++;
  }

  macros definitions;
  definitions.set("LEVELS", levels)
      .set("DIRECTIONS", directions)
      .set("PLACE", values.size() <= UINT32_MAX ? "uint" : "ulong");
  compiled_program& program = op.build({&kernels::texture_cl}, definitions);
  const argument size = vector_argument(op.squeezed_volume_of(values));
  const array_ref matrices = op.zeros(pixel_type::uint32, (large * directions * cells) + 1);
  if (large > 0) {
    op.run(program, "count_pairs_of_pieces",
           {pieces.size() / 3 * directions, 8 * std::uint64_t{piece}},
           {reads(objects.ranks), reads(grey), reads(lists.entries), size, distance,
            reads(upload(op.line(), pieces, op.name())), writes(matrices)});
  }
  const array_ref features =
      op.temporary(pixel_type::float32, {objects.count() * haralick_names.size()});
  op.run(
      program, "find_textures",
      {objects.count(), 8 * directions * (cells + (lists.entries.size() / objects.count()))},
      {reads(objects.ranks), reads(grey), reads(lists.entries), size, distance, reads(lists.starts),
       reads(upload(op.line(), large_numbers, op.name())), reads(matrices), writes(features)});
  return download<float>(op.line(), features);
}

}  // namespace clespan::detail
