#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/ops/flood/impl/basins.hpp>
#include <clespan/tiles/whole/components.hpp>
#include <clespan/tiles/whole/flood.hpp>
#include <clespan/tiles/whole/relaxation.hpp>
#include <clespan/tiles/whole/renamed.hpp>
#include <clespan/tiles/whole/stored.hpp>
#include <clespan/tiles/whole/tiled_objects.hpp>
#include <clespan/tiles/whole/volume_parts.hpp>

namespace clespan::detail {

CLESPAN_DECL volume_state reconstruct_volume(const volume_state& seed, const volume_state& mask,
                                             pixel_type type,
                                             const reconstruction_options& options) {
  constexpr std::string_view name = "reconstruction";
  const bool dilates = options.method == reconstruction_method::dilation;
  const level_code code(type, dilates);
  const volume_state levels = relax_in_tiles(
      name, {{"seed", seed}, {"mask", mask}}, code.type(), relaxation::to_floor,
      options.connectivity, [&](const flood_box& part) {
        return begin_reconstruction(part.op, code, part.input(0), part.input(1), dilates);
      });
  return with_step(levels, type, {}, step_of([=](const array_ref& pixels, const tile_place&) {
                     return stored(operation(name, pixels), code.decode(pixels));
                   }));
}

CLESPAN_DECL volume_state extrema_in(std::string_view name, const volume_state& src, bool maxima,
                                     std::optional<double> h, connectivity neighbors) {
  if (h) require_depth(name, *h);
  const volume_state alike = on_like_devices(src);
  const value_range range = volume_parts(name, alike, 1).image().range();
  const extremum_search search(convert(maxima ? range.least : range.greatest, alike.type), maxima,
                               h.value_or(0));
  volume_state marks = relax_in_tiles(
      name, {{"src", alike}}, search.level_type(), relaxation::to_floor, neighbors,
      [&](const flood_box& part) { return search.begin(part.op, part.input(0)); },
      [&](const flood_box& part, const array_ref& levels) {
        return search.marks(part.input(0), levels);
      });
  marks.options.devices = src.options.devices;
  return marks;
}

CLESPAN_DECL volume_state fill_holes_in(const volume_state& src, connectivity neighbors) {
  constexpr std::string_view name = "binary_fill_holes";
  const tile_step zeros = step_of([=](const array_ref& pixels, const tile_place&) {
    return stored(operation(name, pixels), term(pixels) == 0);
  });
  const found_labels parts = label_volume(name, with_step(src, pixel_type::uint8, {}, zeros),
                                          neighbors, pixel_type::uint32);
  const dims& extents = src.source.extents;
  std::vector<bool> is_outside(parts.count + 1, dense_bytes(extents, 1) == 1);
  for (const label_statistics<3>& row : geometry_in_tiles(name, parts.volume)) {
    for (std::size_t axis = 0; axis < extents.size(); ++axis) {
      if (is_at_end(row, extents, axis)) is_outside[row.label] = true;
    }
  }
  return renamed(name, parts.volume, pixel_type::uint8,
                 [is_outside = std::move(is_outside)](std::uint32_t id) {
                   return id == 0 || !is_outside[id] ? 1U : 0U;
                 });
}

/// Links on a face where the volume goes on were chosen without the neighbours beyond it.
CLESPAN_DECL void unlink_cut_faces(const flood_box& part, const dims& volume,
                                   const array_ref& links) {
  for (std::size_t axis = 0; axis < volume.size(); ++axis) {
    const std::size_t begin = part.place.origin[axis];
    const std::size_t extent = part.place.extents[axis];
    const auto unlink = [&](std::size_t index) {
      box face = box_over(part.place.extents);
      face.origin[axis] = index;
      face.extents[axis] = 1;
      store(part.op, 0, box_of(links, face.origin, face.extents, part.op.name()));
    };
    if (begin > 0) unlink(0);
    if (begin + extent < volume[axis]) unlink(extent - 1);
  }
}

CLESPAN_DECL volume_state watershed_in(const volume_state& image, const volume_state& markers,
                                       const std::optional<volume_state>& mask,
                                       connectivity neighbors, double compactness,
                                       bool with_lines) {
  constexpr std::string_view name = "watershed";
  if (compactness != 0) {
    fail<argument_error>({name, ": compactness is ", compactness, ", but in tiles it must be 0"});
  }
  const auto with_seeds = [&](const volume_state& first) {
    std::vector<named_volume> inputs{{"image", first}, {"markers", markers}};
    if (mask) inputs.push_back({"mask", *mask});
    return inputs;
  };
  const auto distances_in = [&](const flood_box& part, const array_ref& ids) {
    return first_distances(part.op, ids, mask ? term(part.input(2)) != 0 : term(1));
  };
  const auto links_of = [&](const flood_box& part, const array_ref& distances, bool are_known) {
    array_ref links = part.op.temporary(pixel_type::uint32, distances.extents);
    link_pixels(part.op, part.input(0), distances, links, neighbors, are_known);
    return links;
  };

  const volume_state levels =
      relax_in_tiles(name, with_seeds(image), level_code(image.type, false).type(),
                     relaxation::to_floor, neighbors, [&](const flood_box& part) {
                       array_ref ids = part.input(1);
                       require_markers_fit(part.op, ids, pixel_type::uint32);
                       const array_ref distances = distances_in(part, std::exchange(ids, {}));
                       return begin_levels(part.op, part.input(0), distances);
                     });
  const volume_state steps =
      relax_in_tiles(name, with_seeds(levels), pixel_type::uint32, relaxation::step_along_links,
                     neighbors, [&](const flood_box& part) {
                       const array_ref distances = distances_in(part, part.input(1));
                       return flood_stage{distances, links_of(part, distances, false)};
                     });
  volume_state labels = relax_in_tiles(
      name, {{"image", levels}, {"markers", markers}, {"steps", steps}}, pixel_type::uint32,
      relaxation::along_links, neighbors, [&](const flood_box& part) {
        const array_ref distances = part.input(2);
        const array_ref links = links_of(part, distances, true);
        unlink_cut_faces(part, image.source.extents, links);
        return flood_stage{
            stored(part.op, first_labels(convert(part.input(1), pixel_type::uint32), distances)),
            links};
      });
  if (!with_lines) return labels;
  return with_joint_step(
      joined_volumes(name, {{"labels", labels}, {"levels", levels}, {"steps", steps}}),
      pixel_type::uint32, 1, [=](std::span<const array_ref> tiles, const tile_place&) {
        const operation op(name, tiles[0]);
        array_ref parted = op.temporary(pixel_type::uint32, tiles[0].extents);
        draw_lines(op, tiles[0], tiles[1], tiles[2], neighbors, parted);
        return parted;
      });
}

}  // namespace clespan::detail
