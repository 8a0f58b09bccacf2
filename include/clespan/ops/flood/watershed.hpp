#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <clespan/expr/optional_input.hpp>
#include <clespan/ops/flood/levels.hpp>
#include <clespan/ops/flood/relax.hpp>
#include <clespan/ops/reduce/engine.hpp>

namespace clespan {

/// The choices of watershed().
template <std::size_t Rank>
struct watershed_options {
  optional_input<Rank> mask{};  ///< Only its non-zero pixels are flooded, or count as markers.
  clespan::connectivity connectivity = clespan::connectivity::sphere;
};

namespace detail {

CLESPAN_HOST_CONTROL inline void require_markers_fit(const operation& op, const term& markers,
                                                     pixel_type dst) {
  const std::uint64_t exact = std::uint64_t{1} << (dst == pixel_type::float32 ? 24U : 53U);
  const whole_number highest = is_real(dst) ? whole_number{0, exact} : highest_whole(dst);
  const whole_number lowest = is_real(dst) ? whole_number{-1, 0 - exact} : lowest_whole(dst);
  if (highest_whole(markers.type()) <= highest && lowest_whole(markers.type()) >= lowest) return;
  const auto least = static_cast<std::int64_t>(lowest.low);
  const term misfits = markers < least || markers > highest.low;
  if (const auto count = reduction(op, misfits, statistic::sum).number<std::uint64_t>()) {
    fail<argument_error>({op.name(), ": a dst of ", name_of(dst), " holds labels from ", least,
                          " to ", highest.low, ", but markers has ", count, " pixels beyond that"});
  }
}

/// See links.cl.
CLESPAN_HOST_CONTROL inline void link_pixels(const operation& op, const array_ref& levels,
                                             const array_ref& distances, const array_ref& links,
                                             connectivity neighbours, bool knows_distances) {
  constexpr std::size_t block = 1024;
  compiled_program& program =
      op.build({&kernels::links_cl}, macros().type("LEVEL", levels.type).set("LINK_BLOCK", block));
  const auto extents = op.squeezed_volume_of(levels);
  const auto extent = [&](std::size_t axis) { return static_cast<std::size_t>(extents[axis]); };
  const std::size_t lanes = (std::min)(std::bit_ceil(extent(0)), block);
  const std::size_t stretches = divide_up(extent(0), lanes);
  const std::size_t bands = divide_up(extent(1), block / lanes);
  op.run(program, "link_pixels", stretches * bands * extent(2),
         {reads(levels), writes(distances), writes(links), vector_argument(extents),
          cl_int{std::countr_zero(lanes)}, static_cast<cl_uint>(stretches),
          static_cast<cl_uint>(bands), cl_int{neighbours == connectivity::box},
          cl_int{knows_distances}});
}

/// A flood from a priority queue, as three fixed points: the level at which the water reaches each
/// pixel, the steps that it has then gone at that level, and the label that it brings.
CLESPAN_HOST_CONTROL inline void flood_basins(const term& image, const term& markers,
                                              const array_ref& dst, const term& mask,
                                              connectivity neighbours) {
  const operation op("watershed", dst);
  require_shape(op.name(), "markers", markers.extents(), image.extents());
  require_shape(op.name(), "dst", dst.extents, image.extents());
  if (!mask.is_scalar()) require_shape(op.name(), "mask", mask.extents(), image.extents());
  if (dst.size() == 0) return;
  require_markers_fit(op, markers, dst.type);

  const term inside = mask.is_scalar() ? mask : mask != 0;
  const array_ref distances = stored(
      op,
      formula(pixel_type::uint32, "!a ? UINT_MAX : b != 0 ? 0 : UINT_MAX - 1", {inside, markers}));
  array_ref links;
  {
    const level_code code(image.type(), false);
    array_ref floors = stored(op, choose(inside, code.encode(image), code.top()));
    const array_ref levels = stored(op, choose(distances, code.top(), floors));
    relax(op, levels, floors, relaxation::to_floor, neighbours);
    floors = {};

    links = op.temporary(pixel_type::uint32, dst.extents);
    link_pixels(op, levels, distances, links, neighbours, false);
    relax(op, distances, links, relaxation::step_along_links, neighbours);
    link_pixels(op, levels, distances, links, neighbours, true);
  }

  const term unknown = constant_term(markers.type(), highest_whole(markers.type()).low);
  const term first_labels = formula(markers.type(), "a == 0 ? b : a < UINT_MAX - 1 ? c : 0",
                                    {distances, markers, unknown});
  const auto spread = [&](const array_ref& labels) {
    store(op, first_labels, labels);
    relax(op, labels, links, relaxation::along_links, neighbours);
  };
  if (dst.type == markers.type()) {
    op.write(dst, {}, spread);
  } else {
    const array_ref labels = op.temporary(markers.type(), dst.extents);
    spread(labels);
    store(op, labels, dst);
  }
}

}  // namespace detail

/// Floods `image` from the non-zero pixels of `markers`, lowest values first, and gives each pixel
/// the marker's id of the neighbour that the water reached first; 0 if it never comes. It crosses a
/// plateau one step at a time. Of several neighbours that it reached together, the least id wins.
/// NaN is above every number. Throws shape_error if the shapes differ, and argument_error if
/// `dst`'s type cannot hold an id.
template <readable Image, readable Markers, writable Dst>
void watershed(const Image& image, const Markers& markers, Dst&& dst,
               const watershed_options<Image::rank()>& options = {}) {
  detail::require_spatial<Image>();
  detail::require_same_rank<Image, Markers>();
  detail::require_same_rank<Image, Dst>();
  static_assert(std::is_integral_v<detail::pixel_of<Markers>>,
                "clespan: markers are integers; the image comes first");
  detail::flood_basins(detail::term_of(image), detail::term_of(markers), detail::ref_of(dst),
                       detail::access::state(options.mask), options.connectivity);
}

/// As above, into new uint32 labels.
template <readable Image, readable Markers>
[[nodiscard]] auto watershed(const Image& image, const Markers& markers,
                             const watershed_options<Image::rank()>& options = {}) {
  auto dst = detail::create_result<std::uint32_t>("watershed", image);
  clespan::watershed(image, markers, dst, options);
  return dst;
}

}  // namespace clespan
