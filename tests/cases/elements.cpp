#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include <clespan/ops/filter/rank.hpp>
#include <clespan/ops/morphology.hpp>

#include "neighborhood.hpp"
#include "row.hpp"

namespace cases {
namespace {

constexpr unsigned selections = keeps_flat | follows_offset | follows_scale;
constexpr unsigned residues = flat_gives_zero | ignores_offset | follows_scale;

// A lopsided element of even extents, off its middle and without its centre. A plane gets its last
// plane. elements.py has the same.
constexpr point centre{1, 1, 1};

image lopsided(bool is_plane) {
  const numbers all{0, 1, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 1, 1, 1, 0, 1, 0, 1, 1, 0, 0, 0, 1};
  return is_plane ? image({1, 3, 4}, numbers(all.begin() + 12, all.end())) : image({2, 3, 4}, all);
}

double height_at(const point& offset) { return static_cast<double>(offset[2] - (2 * offset[1])); }

offsets members(const image& a, double value = 1) {
  const image pattern = lopsided(a.extents[0] == 1);
  offsets found;
  for (const point& p : pattern.points()) {
    if (pattern[p] == value) found.push_back(minus(p, {pattern.extents[0] - 1, 1, 1}));
  }
  return found;
}

/// That element, in the axes of the inputs.
template <std::size_t Rank>
cle::structuring_element<Rank> element(const axes<Rank>& zyx, bool has_heights = false) {
  const image pattern = lopsided(zyx.scene_rank == 2);
  const auto depth = static_cast<std::size_t>(pattern.extents[0]);
  cle::host_array<double, Rank> footprint(zyx.shape(depth, 3, 4));
  cle::host_array<double, Rank> heights(footprint.shape());
  for (const point& p : pattern.points()) {
    footprint.view()[zyx(p[0], p[1], p[2])] = pattern[p];
    heights.view()[zyx(p[0], p[1], p[2])] = height_at(minus(p, centre));
  }
  const auto flat = cle::structuring_element(footprint).with_origin(zyx(0, 0, -1));
  return has_heights ? flat.with_heights(heights) : flat;
}

template <std::size_t Rank>
cle::structuring_element<Rank> cross(const axes<Rank>& /*zyx*/) {
  return cle::generate_binary_structure<Rank>();
}

image eroded(const image& a, const edge& beyond = {}) {
  return filtered(a, members(a), least, beyond);
}

image dilated(const image& a, const edge& beyond = {}) {
  offsets mirrored = members(a);
  for (point& p : mirrored) p = minus({}, p);
  return filtered(a, mirrored, greatest, beyond);
}

/// A dilation with heights for `sign` 1, and an erosion for -1.
image with_heights(const image& a, std::ptrdiff_t sign) {
  const offsets around = members(a);
  return generate(a.extents, [&](const point& p) {
    numbers seen;
    for (const point& step : around) {
      seen.push_back(a.nearest(sign > 0 ? minus(p, step) : plus(p, step)) +
                     (static_cast<double>(sign) * height_at(step)));
    }
    return sign > 0 ? greatest(seen) : least(seen);
  });
}

image ranked(const image& a, std::size_t (*rank_among)(std::size_t)) {
  return filtered(a, members(a), [&](numbers seen) {
    std::ranges::sort(seen);
    return seen[rank_among(seen.size())];
  });
}

/// `changed` where `open` is not 0, and else `a`.
image only_within(const image& open, const image& changed, const image& a) {
  return generate(a.extents, [&](const point& p) { return open[p] != 0 ? changed[p] : a[p]; });
}

image propagated(image a, const image& open, double outside) {
  const offsets steps = ball(a, {1, 1, 1});
  for (image before; before.pixels != a.pixels;) {
    before = a;
    a = only_within(open, filtered(a, steps, greatest, {edge::constant, outside}), a);
  }
  return a;
}

image inverse(const image& a) {
  return each_pixel(a, [](double v) { return 1 - v; });
}

constexpr edge zeros{edge::constant, 0};
constexpr edge ones{edge::constant, 1};

/// Copies of the element, of which some overlap.
constexpr input<std::uint8_t> stamps{[](const scene& s) {
  const image dots = each_pixel(noise(s.extents, 3), [](double v) { return v < 0.02; });
  return dilated(dots, zeros);
}};

void add_rank_rows() {
  ROW("median:element", (intensity), cle::median(a, dst..., element(zyx)))
      .REFERENCE(filtered(a, members(a), median))
      .selects()
      .holds(selections)
      .python("grey(ndimage.median_filter, a)");
  ROW("rank_filter:element", (intensity), cle::rank_filter(a, dst..., -2, element(zyx)))
      .REFERENCE(ranked(a, [](std::size_t count) { return count - 2; }))
      .selects()
      .python("grey(ndimage.rank_filter, a, -2)");
  ROW("percentile_filter:element", (intensity), cle::percentile_filter(a, dst..., 30, element(zyx)))
      .REFERENCE(ranked(a, [](std::size_t count) { return count * 3 / 10; }))
      .selects()
      .python("grey(ndimage.percentile_filter, a, 30)");
  ROW("minimum_filter:element", (intensity), cle::minimum_filter(a, dst..., element(zyx)))
      .REFERENCE(eroded(a))
      .selects()
      .python("grey(ndimage.minimum_filter, a)");
  ROW("maximum_filter:element", (intensity), cle::maximum_filter(a, dst..., element(zyx)))
      .REFERENCE(filtered(a, members(a), greatest))
      .selects()
      .python("grey(ndimage.maximum_filter, a)");
}

void add_grey_rows() {
  ROW("grayscale_erode:heights", (intensity), cle::grayscale_erode(a, dst..., element(zyx, true)))
      .REFERENCE(with_heights(a, -1))
      .tolerance(1e-6)
      .returns<any>()
      .python("grey(ndimage.grey_erosion, a, has_heights=True)");
  ROW("grayscale_dilate:element", (intensity), cle::grayscale_dilate(a, dst..., element(zyx)))
      .REFERENCE(dilated(a))
      .selects()
      .holds(selections)
      .python("grey(ndimage.grey_dilation, a)");
  ROW("grayscale_opening:heights", (intensity),
      cle::grayscale_opening(a, dst..., element(zyx, true)))
      .REFERENCE(with_heights(with_heights(a, -1), 1))
      .tolerance(1e-6)
      .python("grey(ndimage.grey_opening, a, has_heights=True)");
  ROW("grayscale_closing:element", (intensity), cle::grayscale_closing(a, dst..., element(zyx)))
      .REFERENCE(eroded(dilated(a)))
      .selects()
      .python("grey(ndimage.grey_closing, a)");
  ROW("top_hat:element", (intensity), cle::top_hat(a, dst..., element(zyx)))
      .REFERENCE(each_pixel(a, dilated(eroded(a)), std::minus()))
      .tolerance(1e-6)
      .python("grey(ndimage.white_tophat, a)");
  ROW("bottom_hat:element", (intensity), cle::bottom_hat(a, dst..., element(zyx)))
      .REFERENCE(each_pixel(eroded(dilated(a)), a, std::minus()))
      .tolerance(1e-6)
      .python("grey(ndimage.black_tophat, a)");
  ROW("morphological_gradient", (intensity), cle::morphological_gradient(a, dst..., element(zyx)))
      .REFERENCE(each_pixel(dilated(a), eroded(a), std::minus()))
      .tolerance(1e-6)
      .returns<float>()
      .holds(residues)
      .stays_within(2)
      .python("grey(ndimage.morphological_gradient, a)");
  ROW("morphological_laplace", (intensity), cle::morphological_laplace(a, dst..., element(zyx)))
      .REFERENCE(each_pixel(each_pixel(dilated(a), eroded(a), std::plus()), a,
                            [](double both, double v) { return both - (2 * v); }))
      .tolerance(1e-6)
      .returns<float>()
      .holds(residues)
      .stays_within(2)
      .python("grey(ndimage.morphological_laplace, a)");
}

void add_bit_rows() {
  ROW("binary_erode:element", (mask),
      cle::binary_erode(a, dst..., element(zyx), {.border_value = false}))
      .REFERENCE(eroded(a, zeros))
      .returns<std::uint8_t>()
      .python("binary(ndimage.binary_erosion, a)");
  ROW("binary_dilate:masked", (stamps, mask),
      cle::binary_dilate(a, dst..., element(zyx), {.iterations = 2, .mask = b}))
      .REFERENCE([&] {
        const image once = only_within(b, dilated(a, zeros), a);
        return only_within(b, dilated(once, zeros), once);
      }())
      .python("binary(ndimage.binary_dilation, a, iterations=2, mask=host(b))");
  ROW("binary_opening:element", (mask), cle::binary_opening(a, dst..., element(zyx)))
      .REFERENCE(dilated(eroded(a, ones), zeros))
      .python("binary(ndimage.binary_dilation, binary(ndimage.binary_erosion, a, border_value=1))");
  ROW("binary_closing:element", (stamps),
      cle::binary_closing(a, dst..., element(zyx), {.iterations = 2, .border_value = false}))
      .REFERENCE(eroded(eroded(dilated(dilated(a, zeros), zeros), zeros), zeros))
      .python("binary(ndimage.binary_closing, a, iterations=2)");
  ROW("binary_hit_or_miss", (stamps), cle::binary_hit_or_miss(a, dst..., element(zyx)))
      .REFERENCE(
          each_pixel(eroded(a, zeros), filtered(a, members(a, 0), greatest, zeros), std::greater()))
      .returns<std::uint8_t>()
      .python("hit_or_miss(a)");
  ROW("binary_propagation", (spots.as<std::uint8_t>(), mask), cle::binary_propagation(a, b, dst...))
      .REFERENCE(propagated(each_pixel(a, [](double v) { return v != 0; }), b, 0))
      .returns<std::uint8_t>()
      .whole_image()
      .holds(commutes)
      .python("ndimage.binary_propagation(host(a), mask=host(b))");
  ROW("binary_fill_holes:element", (mask), cle::binary_fill_holes(a, dst..., cross(zyx)))
      .REFERENCE(inverse(propagated(image(a.extents, 0.0), inverse(a), 1)))
      .whole_image()
      .holds(commutes)
      .python("ndimage.binary_fill_holes(host(a))");
}

FAMILY(elements) {
  add_rank_rows();
  add_grey_rows();
  add_bit_rows();
}

}  // namespace
}  // namespace cases
