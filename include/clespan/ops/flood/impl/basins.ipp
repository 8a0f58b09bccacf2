#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <clespan/engines/reduction.hpp>
#include <clespan/engines/relax.hpp>
#include <clespan/ops/flood/impl/basins.hpp>

namespace clespan::detail {

CLESPAN_DECL compiled_program& basin_program(const operation& op, pixel_type label,
                                             const array_ref& levels, connectivity neighbors) {
  macros definitions;
  definitions.type("LABEL", label)
      .type("LEVEL", levels.type)
      .set("DIAGONAL", neighbors == connectivity::box);
  definitions.set("BASIN_BLOCK", op.tuning().flood_block)
      .set("PLACE", levels.size() <= UINT32_MAX ? "uint" : "ulong");
  return op.build({&kernels::basins_cl}, definitions);
}

CLESPAN_DECL compact_flood flood_compactly(const operation& op, const term& image,
                                           const term& markers, const term& inside,
                                           double compactness, connectivity neighbors) {
  const std::uint64_t count = dense_bytes(image.extents(), 1);
  if (count >= UINT32_MAX)
    fail<shape_error>(
        {op.name(), ": with compactness, an image may have ", UINT32_MAX - 1, " pixels"});
  const array_ref seeds = stored(op, formula(markers.type(), "a ? b : 0", {inside, markers}));
  const array_ref heights = stored(
      op, formula(pixel_type::float32, "!a ? NAN : b == b ? b : c != 0 ? -INFINITY : INFINITY",
                  {inside, convert(image, pixel_type::float32), seeds}));
  const term dry =
      constant_term(pixel_type::uint64, 0xffff'ffff'7f80'0000);  // no source, at infinite cost
  array_ref states =
      stored(op, formula(pixel_type::uint64, "a != 0 ? upsample((uint)c, as_uint(b)) : d",
                         {seeds, heights, index_term(), dry}));
  array_ref next = op.temporary(states.type, states.extents);
  const array_ref links = op.temporary(pixel_type::uint32, states.extents);
  compiled_program& program = basin_program(op, seeds.type, heights, neighbors);
  const std::size_t groups = divide_up(count, op.tuning().flood_block);
  const argument extents = vector_argument(op.squeezed_volume_of(heights));
  const auto settle = [&] {
    constexpr cl_int steps_between_looks = 16;
    for (bool goes_on = true; goes_on;) {
      const array_ref last_change = op.zeros(pixel_type::uint32, 1);
      for (cl_int step = 1; step <= steps_between_looks; ++step) {
        op.run(program, "offer_sources", groups,
               {reads(heights), reads(states), count, extents, static_cast<float>(compactness),
                step, writes(next), writes(last_change)});
        std::swap(states, next);
      }
      goes_on = download_one<cl_int>(op.line(), last_change) == steps_between_looks;
    }
  };

  // Water that a cheaper flood has cut off from its source would never have come in a queue's
  // order. It is drained, and its place flooded anew. Each round settles the cheapest such pixel
  // for good.
  for (;;) {
    settle();
    op.run(program, "link_upstream", groups, {reads(states), count, extents, writes(links)});
    const array_ref is_cut_off =
        stored(op, formula(pixel_type::uint32, "a == 0 && b != c", {seeds, states, dry}));
    relax(op, is_cut_off, links, relaxation::along_links, neighbors);
    if (real_sum(op, is_cut_off) == 0) break;
    store(op, formula(states.type, "a ? b : c", {is_cut_off, dry, states}), states);
  }
  return {stored(op, formula(pixel_type::float32, "as_float((uint)a)", {states})),
          stored(op, formula(seeds.type, "a >> 32 == UINT_MAX ? 0 : b[a >> 32]",
                             {states, table_term(seeds)}))};
}

CLESPAN_DECL void draw_lines(const operation& op, const array_ref& labels, const array_ref& levels,
                             const array_ref& distances, connectivity neighbors,
                             const array_ref& dst) {
  op.run(basin_program(op, labels.type, levels, neighbors), "draw_lines",
         divide_up(labels.size(), op.tuning().flood_block),
         {reads(labels), reads(levels), reads(distances), std::uint64_t{labels.size()},
          vector_argument(op.squeezed_volume_of(labels)), writes(dst)});
}

}  // namespace clespan::detail
