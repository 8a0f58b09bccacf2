#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include <clespan/engines/reduction.hpp>
#include <clespan/engines/relax.hpp>
#include <clespan/frame/call.hpp>
#include <clespan/ops/flood/impl/basins.hpp>
#include <clespan/ops/flood/impl/levels.hpp>
#include <clespan/ops/flood/watershed.hpp>

namespace clespan::detail {

CLESPAN_DECL void require_markers_fit(const operation& op, const term& markers, pixel_type dst) {
  const std::uint64_t exact = std::uint64_t{1} << (dst == pixel_type::float32 ? 24U : 53U);
  const whole_number highest = is_real(dst) ? whole_number{0, exact} : highest_whole(dst);
  const whole_number lowest = is_real(dst) ? whole_number{-1, 0 - exact} : lowest_whole(dst);
  if (highest_whole(markers.type()) <= highest && lowest_whole(markers.type()) >= lowest) return;
  const auto least = static_cast<std::int64_t>(lowest.low);
  const term misfits = markers < least || markers > highest.low;
  if (const auto count = reduction(op, misfits, statistic::sum).whole_sum().as<std::uint64_t>()) {
    fail<argument_error>({op.name(), ": a dst of ", name_of(dst), " holds labels from ", least,
                          " to ", highest.low, ", but markers has ", count, " pixels beyond that"});
  }
}

/// See links.cl.
CLESPAN_DECL void link_pixels(const operation& op, const array_ref& levels,
                              const array_ref& distances, const array_ref& links,
                              connectivity neighbors, bool knows_distances) {
  const std::size_t block = op.tuning().flood_block;
  compiled_program& program =
      op.build({&kernels::links_cl}, macros()
                                         .type("LEVEL", levels.type)
                                         .set("LINK_BLOCK", block)
                                         .set("DIAGONAL", neighbors == connectivity::box));
  const auto extents = op.squeezed_volume_of(levels);
  const auto extent = [&](std::size_t axis) { return static_cast<std::size_t>(extents[axis]); };
  const std::size_t lanes = (std::min)(std::bit_ceil(extent(0)), block);
  const std::size_t stretches = divide_up(extent(0), lanes);
  const std::size_t bands = divide_up(extent(1), block / lanes);
  op.run(program, "link_pixels", stretches * bands * extent(2),
         {reads(levels), writes(distances), writes(links), vector_argument(extents),
          cl_int{std::countr_zero(lanes)}, static_cast<cl_uint>(stretches),
          static_cast<cl_uint>(bands), cl_int{knows_distances}});
}

/// A flood from a priority queue, as three fixed points: the level at which the water reaches each
/// pixel, the steps that it has then gone at that level, and the label that it brings.
CLESPAN_DECL void flood_basins(const operation& op, const term& image, const term& markers,
                               const term& inside, connectivity neighbors, bool with_lines,
                               const array_ref& dst) {
  const array_ref distances = stored(
      op,
      formula(pixel_type::uint32, "!a ? UINT_MAX : b != 0 ? 0 : UINT_MAX - 1", {inside, markers}));
  array_ref links;
  array_ref levels;
  {
    const level_code code(image.type(), false);
    array_ref floors = stored(op, choose(inside, code.encode(image), code.top()));
    // A marker on a missing pixel would otherwise start last, and lose its whole basin.
    const term start = is_real(image.type())
                           ? choose(floors == code.top(), constant_term(code.type(), 0), floors)
                           : floors;
    levels = stored(op, choose(distances, code.top(), start));
    relax(op, levels, floors, relaxation::to_floor, neighbors);
    floors = {};

    links = op.temporary(pixel_type::uint32, dst.extents);
    link_pixels(op, levels, distances, links, neighbors, false);
    relax(op, distances, links, relaxation::step_along_links, neighbors);
    link_pixels(op, levels, distances, links, neighbors, true);
  }
  if (!with_lines) levels = {};

  const term unknown = constant_term(markers.type(), highest_whole(markers.type()).low);
  const term first_labels = formula(markers.type(), "a == 0 ? b : a < UINT_MAX - 1 ? c : 0",
                                    {distances, markers, unknown});
  const auto spread = [&](const array_ref& out) {
    const array_ref labels = with_lines ? op.temporary(out.type, out.extents) : out;
    store(op, first_labels, labels);
    relax(op, labels, links, relaxation::along_links, neighbors);
    if (with_lines) draw_lines(op, labels, levels, distances, neighbors, out);
  };
  write_result(op, dst, markers.type(), rounding::toward_zero, spread);
}

CLESPAN_DECL void watershed(call& call, const term& markers, const term& mask,
                            connectivity neighbors, double compactness, bool with_lines) {
  call.needs_whole_image();
  const operation& op = call.op;
  const term& image = call.values();
  require_shape(op.name(), "markers", markers.extents(), image.extents());
  const array_ref& dst = call.dst();
  if (!mask.is_scalar()) require_shape(op.name(), "mask", mask.extents(), image.extents());
  if (!std::isfinite(compactness) || compactness < 0) {
    fail<argument_error>(
        {op.name(), ": compactness is ", compactness, ", but must be finite and not negative"});
  }
  if (dst.size() == 0) return;
  require_markers_fit(op, markers, dst.type);

  const term inside = mask.is_scalar() ? mask : mask != 0;
  if (compactness == 0) {
    flood_basins(op, image, markers, inside, neighbors, with_lines, dst);
    return;
  }
  const compact_flood flood = flood_compactly(op, image, markers, inside, compactness, neighbors);
  if (!with_lines) {
    store(op, flood.labels, dst);
    return;
  }
  const array_ref is_flooded = stored(op, formula(pixel_type::uint32, "a == 0", {markers}));
  write_result(op, dst, markers.type(), rounding::toward_zero, [&](const array_ref& out) {
    draw_lines(op, flood.labels, flood.costs, is_flooded, neighbors, out);
  });
}

}  // namespace clespan::detail
