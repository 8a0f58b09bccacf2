#pragma once

#include <cmath>
#include <utility>

#include <clespan/frame/call.hpp>
#include <clespan/ops/flood/impl/basins.hpp>
#include <clespan/ops/flood/impl/stages.hpp>
#include <clespan/ops/flood/watershed.hpp>

namespace clespan::detail {

CLESPAN_DECL void flood_basins(const operation& op, const term& image, const term& markers,
                               const term& inside, connectivity neighbors, bool with_lines,
                               const array_ref& dst) {
  const array_ref distances = first_distances(op, markers, inside);
  flood_stage first = begin_levels(op, image, distances);
  relax(op, first.values, first.rules, relaxation::to_floor, neighbors);
  array_ref levels = std::exchange(first, {}).values;

  const array_ref links = op.temporary(pixel_type::uint32, dst.extents);
  link_pixels(op, levels, distances, links, neighbors, false);
  relax(op, distances, links, relaxation::step_along_links, neighbors);
  link_pixels(op, levels, distances, links, neighbors, true);
  if (!with_lines) levels = {};

  const auto spread = [&](const array_ref& out) {
    const array_ref labels = with_lines ? op.temporary(out.type, out.extents) : out;
    store(op, first_labels(markers, distances), labels);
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
