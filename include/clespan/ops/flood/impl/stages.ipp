#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <clespan/engines/reduction.hpp>
#include <clespan/ops/flood/impl/stages.hpp>

namespace clespan::detail {

CLESPAN_DECL flood_stage begin_reconstruction(const operation& op, const level_code& code,
                                              const term& seed, const term& mask, bool dilates) {
  const term trespasses = dilates ? seed > mask : seed < mask;
  if (const auto count =
          reduction(op, trespasses, statistic::sum).whole_sum().as<std::uint64_t>()) {
    fail<argument_error>({op.name(), ": by ", dilates ? "dilation" : "erosion", ", seed cannot be ",
                          dilates ? "above" : "below", " mask, but is at ", count, " pixels"});
  }
  const array_ref floors = stored(op, code.encode(mask));
  return {stored(op, formula(code.type(), "max(a, b)", {code.encode(seed), floors})), floors};
}

// Nothing reaches the deepest extremum of all, so it is measured against the other extreme.
CLESPAN_DECL extremum_search::extremum_search(const term& other_extreme, bool maxima, double h)
    : code_(other_extreme.type(), maxima),
      rim_(code_.encode(other_extreme)),
      maxima_(maxima),
      h_(h) {}

CLESPAN_DECL term extremum_search::lowered(const term& levels) const {
  const term pixels = code_.decode(levels);
  if (!is_real(pixels.type())) {
    return formula(code_.type(), "sub_sat(a, b)",
                   {levels, convert((std::max)(std::ceil(h_), 1.0), code_.type())});
  }
  return formula(code_.type(), "isnan(a) ? b : min(b - 1, c)",
                 {pixels, levels, code_.encode(pixels + (maxima_ ? h_ : -h_))});
}

// Each pixel's level spreads over a landscape that is lowered by `h`; those that nothing deeper
// reaches are extrema. Lowering the landscape and not raising the seeds keeps rounding from making
// two extrema equal. No path through the rim matters to an extremum that is deep enough, so a
// background stays at rest.
CLESPAN_DECL flood_stage extremum_search::begin(const operation& op, const term& src) const {
  const array_ref levels = stored(op, code_.encode(src));
  return {levels, stored(op, choose(term(levels) == rim_, levels, lowered(levels)))};
}

CLESPAN_DECL term extremum_search::marks(const term& src, const term& levels) const {
  const term own = code_.encode(src);
  const double steps = (std::max)(std::ceil(h_), 1.0);
  const term is_deep = is_real(src.type()) ? formula(pixel_type::uint8, "a <= b && a != c",
                                                     {own, lowered(rim_), code_.top()})
                                           : formula(code_.type(), "a - b", {rim_, own}) >= steps;
  return own == levels && is_deep;
}

CLESPAN_DECL void require_depth(std::string_view name, double h) {
  if (!std::isfinite(h) || h <= 0)
    fail<argument_error>({name, ": h is ", h, ", but must be finite and above 0"});
}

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

CLESPAN_DECL array_ref first_distances(const operation& op, const term& markers,
                                       const term& inside) {
  return stored(op, formula(pixel_type::uint32, "!a ? UINT_MAX : b != 0 ? 0 : UINT_MAX - 1",
                            {inside, markers}));
}

CLESPAN_DECL flood_stage begin_levels(const operation& op, const term& image,
                                      const array_ref& distances) {
  const level_code code(image.type(), false);
  const array_ref floors = stored(op, formula(code.type(), "a == UINT_MAX ? c : b",
                                              {distances, code.encode(image), code.top()}));
  // A marker on a missing pixel would otherwise start last, and lose its whole basin.
  const term start = is_real(image.type())
                         ? choose(floors == code.top(), constant_term(code.type(), 0), floors)
                         : floors;
  return {stored(op, choose(distances, code.top(), start)), floors};
}

CLESPAN_DECL term first_labels(const term& markers, const array_ref& distances) {
  const term unknown = constant_term(markers.type(), highest_whole(markers.type()).low);
  return formula(markers.type(), "a == 0 ? b : a < UINT_MAX - 1 ? c : 0",
                 {distances, markers, unknown});
}

}  // namespace clespan::detail
