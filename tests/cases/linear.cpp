// The filters that scipy.ndimage has and clEsperanto lacks: origins, single axes, mixed borders.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <numeric>

#include <clespan/ops/filter.hpp>

#include "derivatives.hpp"
#include "row.hpp"

namespace cases {
namespace {

using enum cle::border;
constexpr unsigned averages = keeps_flat | follows_offset | follows_scale;
constexpr unsigned differences = flat_gives_zero | ignores_offset | follows_scale;

/// Where the scene's y or x axis lies among the inputs'.
template <std::size_t Rank>
std::ptrdiff_t place_of(const axes<Rank>& zyx, int axis) {
  const auto own = zyx(0, 1, 2);
  return std::ranges::find(own, axis) - own.begin();
}

/// The offsets of a box whose element `size / 2 + origin` lies on the pixel.
offsets window(const point& size, const point& origin) {
  offsets all = image(size, 0.0).points();
  for (point& p : all) p = minus(p, plus({size[0] / 2, size[1] / 2, size[2] / 2}, origin));
  return all;
}

/// `direction` is 1 to correlate, and -1 to convolve.
image weighed(const image& a, const image& weights, const point& origin, std::ptrdiff_t direction,
              const edge& beyond = {}) {
  offsets around = window(weights.extents, origin);
  for (point& p : around) p = {direction * p[0], direction * p[1], direction * p[2]};
  const auto products = [&](const numbers& seen) {
    return std::inner_product(seen.begin(), seen.end(), weights.pixels.begin(), 0.0);
  };
  return filtered(a, around, products, beyond);
}

/// Of the derivatives of one order along each axis that counts, the sum of that power.
image summed(const image& a, const std::array<double, 3>& sigma, std::ptrdiff_t order, int power) {
  image total(a.extents, 0.0);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (a.extents.at(axis) == 1) continue;
    point orders{};
    orders.at(axis) = order;
    total = each_pixel(total, derived(a, sigma, orders),
                       [&](double u, double v) { return u + std::pow(v, power); });
  }
  return total;
}

image mean_with_three_borders(const image& a) {
  const image rows = filtered(a, box(a, {0, 0, 3}), mean, {edge::wrap});
  const image planes = filtered(rows, box(a, {0, 2, 0}), mean, {edge::constant, 12.5});
  return filtered(planes, box(a, {1, 0, 0}), mean, {edge::mirror});
}

void add_weighted_rows() {
  ROW("correlate", (intensity, kernel), cle::correlate(a, b, dst...))
      .REFERENCE(correlated(a, b))
      .tolerance(1e-5)
      .holds(keeps_flat | follows_scale | commutes)
      .python("ndimage.correlate(host(a), host(b), mode='nearest')");
  ROW("convolve:origin", (intensity, kernel), cle::convolve(a, b, dst..., zyx(0, 1, -2)))
      .REFERENCE(weighed(a, b, {0, 1, -2}, -1))
      .tolerance(1e-5)
      .python("ndimage.convolve(host(a), host(b), mode='nearest', origin=(0, 1, -2))");
  ROW("correlate1d", (intensity),
      cle::correlate1d(a, dst..., {0.5, -1, 0.25, 1.25}, place_of(zyx, 1), 1))
      .REFERENCE(weighed(a, image({1, 4, 1}, {0.5, -1, 0.25, 1.25}), {0, 1, 0}, 1))
      .tolerance(1e-6)
      .holds(averages | commutes_with_transposes)
      .stays_within(3)
      .python("ndimage.correlate1d(host(a), [0.5, -1, 0.25, 1.25], -2, mode='nearest', origin=1)");
  ROW("convolve1d", (intensity),
      cle::convolve1d(a, dst..., {0.5, -1, 0.25, 0.25}, place_of(zyx, 2)))
      .REFERENCE(weighed(a, image({1, 1, 4}, {0.5, -1, 0.25, 0.25}), {}, -1))
      .tolerance(1e-6)
      .holds(differences)
      .stays_within(2)
      .python("ndimage.convolve1d(host(a), [0.5, -1, 0.25, 0.25], mode='nearest')");
  ROW("sobel:axis", (intensity), cle::sobel(a, dst..., place_of(zyx, 1)))
      .REFERENCE(edges_along(a, 1, 2))
      .tolerance(1e-6)
      .holds(differences)
      .stays_within(1)
      .python("ndimage.sobel(host(a), -2, mode='nearest')");
  ROW("prewitt", (intensity), cle::prewitt(a, dst..., place_of(zyx, 2)))
      .REFERENCE(edges_along(a, 2, 1))
      .tolerance(1e-6)
      .holds(differences)
      .stays_within(1)
      .python("ndimage.prewitt(host(a), mode='nearest')");
}

void add_gaussian_rows() {
  ROW("gaussian_blur:truncate", (intensity), cle::gaussian_blur(a, dst..., 0.8, {.truncate = 6}))
      .REFERENCE(derived(a, {0.8, 0.8, 0.8}, {}))
      .tolerance(1e-4)
      .stays_within(5)
      .python("ndimage.gaussian_filter(host(a), 0.8, mode='nearest', truncate=6)");
  ROW("gaussian_filter1d", (intensity),
      cle::gaussian_filter1d(a, dst..., 1.25, place_of(zyx, 1), 1))
      .REFERENCE(along(a, 1, gaussian_samples(1.25, 1)))
      .tolerance(1e-4)
      .holds(differences)
      .stays_within(6)
      .python("ndimage.gaussian_filter1d(host(a), 1.25, -2, 1, mode='nearest', truncate=7)");
  ROW("gaussian_laplace", (intensity), cle::gaussian_laplace(a, dst..., zyx(1, 1.5, 1.25)))
      .REFERENCE(summed(a, {1, 1.5, 1.25}, 2, 1))
      .tolerance(1e-3)
      .holds(differences | commutes)
      .stays_within(8)
      .python("ndimage.gaussian_laplace(host(a), (1, 1.5, 1.25), mode='nearest', truncate=7)");
  ROW("gaussian_gradient_magnitude", (intensity),
      cle::gaussian_gradient_magnitude(a, dst..., zyx(1, 1.5, 1.25)))
      .REFERENCE(each_pixel(summed(a, {1, 1.5, 1.25}, 1, 2), [](double v) { return std::sqrt(v); }))
      .tolerance(1e-3)
      .holds(differences | commutes)
      .stays_within(8)
      .python(
          "ndimage.gaussian_gradient_magnitude(host(a), (1, 1.5, 1.25), mode='nearest', "
          "truncate=7)");
}

void add_box_rows() {
  ROW("mean_filter:borders", (intensity),
      cle::mean_filter(a, dst..., zyx(1, 2, 3), cle::connectivity::box,
                       {.constant = 12.5, .borders = zyx(mirror, constant, wrap)}))
      .REFERENCE(mean_with_three_borders(a))
      .tolerance(1e-6)
      .holds(commutes)
      .python(
          "ndimage.uniform_filter(host(a), (3, 5, 7), mode=('mirror', 'constant', 'wrap'), "
          "cval=12.5)");
  ROW("uniform_filter", (intensity), cle::uniform_filter(a, dst..., zyx(2, 4, 5), zyx(0, 1, -1)))
      .REFERENCE(filtered(a, window({2, 4, 5}, {0, 1, -1}), mean))
      .tolerance(1e-6)
      .returns<float>()
      .holds(averages | commutes_with_transposes)
      .stays_within(3)
      .python("ndimage.uniform_filter(host(a), (2, 4, 5), mode='nearest', origin=(0, 1, -1))");
  ROW("minimum_filter:size", (intensity),
      cle::minimum_filter(a, dst..., zyx.shape(2, 4, 5), zyx(0, 1, -1)))
      .REFERENCE(filtered(a, window({2, 4, 5}, {0, 1, -1}), least))
      .selects()
      .python("ndimage.minimum_filter(host(a), (2, 4, 5), mode='nearest', origin=(0, 1, -1))");
  ROW("uniform_filter1d", (intensity), cle::uniform_filter1d(a, dst..., 6, place_of(zyx, 1)))
      .REFERENCE(filtered(a, window({1, 6, 1}, {}), mean))
      .tolerance(1e-6)
      .holds(averages)
      .stays_within(3)
      .python("ndimage.uniform_filter1d(host(a), 6, -2, mode='nearest')");
  ROW("minimum_filter1d", (intensity), cle::minimum_filter1d(a, dst..., 4, place_of(zyx, 1), -2))
      .REFERENCE(filtered(a, window({1, 4, 1}, {0, -2, 0}), least))
      .selects()
      .holds(averages)
      .stays_within(3)
      .python("ndimage.minimum_filter1d(host(a), 4, -2, mode='nearest', origin=-2)");
  ROW("maximum_filter1d", (intensity), cle::maximum_filter1d(a, dst..., 2, place_of(zyx, 2)))
      .REFERENCE(filtered(a, window({1, 1, 2}, {}), greatest))
      .selects()
      .holds(averages)
      .stays_within(1)
      .python("ndimage.maximum_filter1d(host(a), 2, mode='nearest')");
}

FAMILY(linear) {
  add_weighted_rows();
  add_gaussian_rows();
  add_box_rows();
}

}  // namespace
}  // namespace cases
