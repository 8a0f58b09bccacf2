#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <map>
#include <numbers>
#include <numeric>

#include <clespan/ops/filter.hpp>

#include "derivatives.hpp"
#include "row.hpp"

namespace cases {
namespace {

constexpr auto sphere = cle::connectivity::sphere;
constexpr unsigned averages = keeps_flat | follows_offset | follows_scale | commutes;
constexpr unsigned differences = flat_gives_zero | ignores_offset | follows_scale;
using triple = std::array<double, 3>;

double deviation(const numbers& values) { return std::sqrt(variance(values)); }

double dot(const numbers& a, const numbers& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// NaN goes last.
numbers in_order(numbers values) {
  std::ranges::sort(values,
                    [](double a, double b) { return a < b || (!std::isnan(a) && std::isnan(b)); });
  return values;
}

double lowest_fifth(const numbers& values) { return in_order(values)[values.size() / 5]; }

double last_in_order(const numbers& values) { return in_order(values).back(); }

/// NaN marks what lies outside.
double most_frequent(const numbers& values) {
  std::map<double, int> counts;
  for (const double value : values) {
    if (!std::isnan(value)) ++counts[value];
  }
  return std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })
      ->first;
}

image slope(const image& a, std::size_t axis) {
  image halves = along(a, axis, {-0.5, 0, 0.5});
  for (const point& p : a.points()) {
    if (p.at(axis) == 0 || p.at(axis) == a.extents.at(axis) - 1) halves[p] *= 2;
  }
  return halves;
}

image sobel(const image& a) {
  image length(a.extents, 0.0);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const image part = edges_along(a, axis, 2);
    length = each_pixel(length, part, [](double u, double v) { return std::hypot(u, v); });
  }
  return length;
}

double laplace(const numbers& seen) {
  return (seen[seen.size() / 2] * static_cast<double>(seen.size())) - sum(seen);
}

/// The eigenvalue at `place` from the greatest, or for -1 the least, by the closed forms.
image eigenvalue(const image& a, int place, const std::function<image(const point&)>& derivative) {
  const std::array matrix{derivative({0, 0, 2}), derivative({0, 2, 0}), derivative({2, 0, 0}),
                          derivative({0, 1, 1}), derivative({1, 0, 1}), derivative({1, 1, 0})};
  return generate(a.extents, [&](const point& p) {
    const auto [xx, yy, zz, xy, xz, yz] = std::array{matrix[0][p], matrix[1][p], matrix[2][p],
                                                     matrix[3][p], matrix[4][p], matrix[5][p]};
    if (a.extents[0] == 1)
      return ((xx + yy) / 2) + ((place == 0 ? 1 : -1) * std::hypot((xx - yy) / 2, xy));
    const double centre = (xx + yy + zz) / 3;
    const auto [x, y, z] = triple{xx - centre, yy - centre, zz - centre};
    const double size =
        std::sqrt((dot({x, y, z}, {x, y, z}) + (2 * dot({xy, xz, yz}, {xy, xz, yz}))) / 6);
    if (size == 0) return centre;
    const double determinant =
        (x * y * z) + (2 * xy * xz * yz) - dot({x, y, z}, {yz * yz, xz * xz, xy * xy});
    const double angle = std::acos(std::clamp(determinant / (2 * size * size * size), -1.0, 1.0));
    return centre + (2 * size * std::cos((angle - (2 * std::numbers::pi * place)) / 3));
  });
}

image hessian(const image& a, int place) {
  return eigenvalue(a, place, [&](const point& order) {
    const std::array<numbers, 3> steps{{{1}, {-0.5, 0, 0.5}, {1, -2, 1}}};
    image result = a;
    for (std::size_t axis = 0; axis < 3; ++axis)
      result = along(result, axis, steps.at(static_cast<std::size_t>(order.at(axis))));
    return result;
  });
}

image hessian(const image& a, int place, double sigma) {
  return eigenvalue(a, place,
                    [&](const point& order) { return derived(a, {sigma, sigma, sigma}, order); });
}

image tubes(const image& a, double sigma) {
  return each_pixel(hessian(a, 1, sigma), hessian(a, -1, sigma), [&](double u, double v) {
    return u < 0 ? sigma * sigma * std::sqrt(u * v) : 0;
  });
}

image cosines(const image& a, const image& b) {
  const image products = correlated(a, b);
  const image squares = correlated(each_pixel(a, a, std::multiplies()), image(b.extents, 1.0));
  return each_pixel(products, squares,
                    [&](double u, double v) { return u / std::sqrt(v * dot(b.pixels, b.pixels)); });
}

image equalized(const image& a, std::ptrdiff_t side, double clip, double low, double high) {
  const image bins = each_pixel(a, [&](double v) {
    return std::clamp(std::floor(((v - low) * 255 / (high - low)) + 0.5), 0.0, 255.0);
  });
  point extents{};
  for (std::size_t axis = 0; axis < 3; ++axis)
    extents.at(axis) = std::min(side, a.extents.at(axis));
  const offsets window = image(extents, 0.0).points();
  const auto all = static_cast<double>(window.size());
  return generate(a.extents, [&](const point& p) {
    point from{};
    for (std::size_t axis = 0; axis < 3; ++axis)
      from.at(axis) = std::clamp<std::ptrdiff_t>(p.at(axis) - (side / 2), 0,
                                                 a.extents.at(axis) - extents.at(axis));
    numbers counts(256);
    for (const point& step : window) ++counts[static_cast<std::size_t>(bins[plus(from, step)])];
    for (double& count : counts) count = std::min(count, clip * 255 * all / 256);
    const double shared = (all - sum(counts)) / 256;
    counts.resize(static_cast<std::size_t>(bins[p]) + 1);
    return bins[p] == 0 ? low
                        : low + ((sum(counts) + (shared * (bins[p] + 1))) / all * (high - low));
  });
}

void add_gaussian_rows() {
  ROW("gaussian_blur", (intensity), cle::gaussian_blur(a, dst..., zyx(0.5, 1.25, 2)))
      .REFERENCE(gaussian(a, {0.5, 1.25, 2}))
      .tolerance(1e-5)
      .returns<float>()
      .holds(averages)
      .stays_within(8)
      .python("cle.gaussian_blur(a, **xyz('sigma', 0.5, 1.25, 2))");
  ROW("gaussian_blur:constant", (intensity),
      cle::gaussian_blur(a, dst..., 1, {cle::border::constant, 50, true}))
      .REFERENCE(gaussian(a, {1, 1, 1}, {edge::constant, 50}))
      .tolerance(1e-5)
      .python("ndimage.gaussian_filter(host(a), 1, mode='constant', cval=50)");
  ROW("difference_of_gaussian", (intensity),
      cle::difference_of_gaussian(a, dst..., zyx(0.5, 1, 1.5), 1.25))
      .REFERENCE(
          each_pixel(gaussian(a, {0.5, 1, 1.5}), gaussian(a, {1.25, 1.25, 1.25}), std::minus()))
      .tolerance(2e-5)
      .holds(differences | commutes)
      .stays_within(6)
      .python(
          "cle.difference_of_gaussian(a, **xyz('sigma1', 0.5, 1, 1.5), **xyz('sigma2', 1.25, 1.25, "
          "1.25))");
  ROW("subtract_gaussian_background", (intensity), cle::subtract_gaussian_background(a, dst...))
      .REFERENCE(each_pixel(a, gaussian(a, {2, 2, 2}), std::minus()))
      .tolerance(1e-5)
      .holds(differences | commutes)
      .python("cle.subtract_gaussian_background(a, **xyz('sigma', 2, 2, 2))");
  ROW("divide_by_gaussian_background", (positive), cle::divide_by_gaussian_background(a, dst...))
      .REFERENCE(each_pixel(a, gaussian(a, {2, 2, 2}), std::divides()))
      .tolerance(1e-5)
      .holds(ignores_scale | commutes)
      .python("cle.divide_by_gaussian_background(a, **xyz('sigma', 2, 2, 2))");
  ROW("gaussian_derivative", (intensity),
      cle::gaussian_derivative(a, dst..., zyx(1, 1.5, 1.25), zyx(0, 1, 2)))
      .REFERENCE(derived(a, {1, 1.5, 1.25}, {0, 1, 2}))
      .tolerance(1e-3)
      .holds(differences | commutes_with_transposes)
      .stays_within(8)
      .python(
          "ndimage.gaussian_filter(host(a), (1, 1.5, 1.25), (0, 1, 2), mode='nearest', truncate=7)",
          1e-3)
      .differs("Unit of a derivative")
      .timed_against(
          "cle.gaussian_derivative(a, **xyz('sigma', 1, 1.5, 1.25), **xyz('order', 0, 1, 2))");
  ROW("hessian_gaussian_eigenvalues", (intensity),
      std::move(cle::hessian_gaussian_eigenvalues(a, 1.25)[1]))
      .REFERENCE(hessian(a, 1, 1.25))
      .tolerance(2e-3)
      .holds(differences | commutes)
      .python("eigenvalues(a, 1.25)[1]", 2e-3)
      .differs("Unit of a derivative")
      .timed_against("cle.hessian_gaussian_eigenvalues(a, sigma=1.25)[1]");
  ROW("tubeness", (nuclei), cle::tubeness(a, dst..., 1.25))
      .REFERENCE(tubes(a, 1.25))
      .tolerance(1e-2)
      .holds(differences | commutes)
      .stays_within(6)
      .python("tubes(a, 1.25)", 1e-2)
      .differs("Unit of a derivative")
      .timed_against("cle.tubeness(a, sigma=1.25)");
  ROW("sato_filter", (nuclei), cle::sato_filter(a, dst..., 1, 2, 0.5))
      .REFERENCE(
          each_pixel(tubes(a, 1), tubes(a, 1.5), [](double u, double v) { return std::max(u, v); }))
      .tolerance(1e-2)
      .holds(differences | commutes)
      .python("np.maximum(tubes(a, 1), tubes(a, 1.5))", 1e-2)
      .differs("Unit of a derivative")
      .timed_against("cle.sato_filter(a, sigma_minimum=1, sigma_maximum=2, sigma_step=0.5)");
}

void add_footprint_rows() {
  ROW("minimum_filter", (intensity), cle::minimum_filter(a, dst..., zyx(1, 2, 3)))
      .REFERENCE(filtered(a, box(a, {1, 2, 3}), least))
      .selects()
      .holds(averages)
      .stays_within(3)
      .python("cle.minimum_filter(a, **xyz('radius', 1, 2, 3))");
  ROW("minimum_filter:sphere", (intensity), cle::minimum_filter(a, dst..., zyx(2, 3, 4), sphere))
      .REFERENCE(filtered(a, ball(a, {2, 3, 4}), least))
      .selects()
      .holds(averages)
      .python("cle.minimum_filter(a, **xyz('radius', 2, 3, 4), connectivity='sphere')");
  ROW("maximum_filter", (intensity), cle::maximum_filter(a, dst..., zyx(1, 2, 3)))
      .REFERENCE(filtered(a, box(a, {1, 2, 3}), greatest))
      .selects()
      .holds(averages)
      .stays_within(3)
      .python("cle.maximum_filter(a, **xyz('radius', 1, 2, 3))");
  ROW("mean_filter", (intensity), cle::mean_filter(a, dst..., zyx(1, 2, 3)))
      .REFERENCE(filtered(a, box(a, {1, 2, 3}), mean))
      .tolerance(1e-6)
      .returns<float>()
      .holds(averages)
      .stays_within(3)
      .python("cle.mean_filter(a, **xyz('radius', 1, 2, 3))");
  ROW("mean_filter:sphere", (intensity), cle::mean_filter(a, dst..., zyx(2, 3, 4), sphere))
      .REFERENCE(filtered(a, ball(a, {2, 3, 4}), mean))
      .tolerance(1e-6)
      .returns<float>()
      .holds(averages)
      .python("cle.mean_filter(a, **xyz('radius', 2, 3, 4), connectivity='sphere')");
  ROW("variance_filter", (intensity), cle::variance_filter(a, dst..., zyx(1, 2, 3)))
      .REFERENCE(filtered(a, box(a, {1, 2, 3}), variance))
      .tolerance(1e-5)
      .holds(flat_gives_zero | ignores_offset | commutes)
      .stays_within(3)
      .python("cle.variance_filter(a, **xyz('radius', 1, 2, 3))");
  ROW("variance_filter:sphere", (intensity), cle::variance_filter(a, dst..., zyx(2, 3, 4), sphere))
      .REFERENCE(filtered(a, ball(a, {2, 3, 4}), variance))
      .tolerance(1e-5)
      .holds(flat_gives_zero | ignores_offset | commutes)
      .python("cle.variance_filter(a, **xyz('radius', 2, 3, 4), connectivity='sphere')");
  ROW("standard_deviation", (intensity), cle::standard_deviation(a, dst..., zyx(1, 2, 3)))
      .REFERENCE(filtered(a, box(a, {1, 2, 3}), deviation))
      .tolerance(1e-5)
      .holds(differences | commutes)
      .stays_within(3)
      .python("cle.standard_deviation(a, **xyz('radius', 1, 2, 3))");
  ROW("median", (intensity), cle::median(a, dst..., zyx(1, 2, 3)))
      .REFERENCE(filtered(a, box(a, {1, 2, 3}), median))
      .selects()
      .holds(averages)
      .stays_within(3)
      .python("cle.median(a, **xyz('radius', 1, 2, 3))");
  ROW("median:sphere", (intensity), cle::median(a, dst..., zyx(1, 2, 2), sphere))
      .REFERENCE(filtered(a, ball(a, {1, 2, 2}), median))
      .selects()
      .holds(averages)
      .python("cle.median(a, **xyz('radius', 1, 2, 2), connectivity='sphere')");
  ROW("percentile_filter", (intensity), cle::percentile_filter(a, dst..., 20, zyx(1, 2, 3)))
      .REFERENCE(filtered(a, box(a, {1, 2, 3}), lowest_fifth))
      .selects()
      .holds(averages)
      .stays_within(3)
      .python("ndimage.percentile_filter(host(a), 20, (3, 5, 7), mode='nearest')");
  ROW("rank_filter", (intensity), cle::rank_filter(a, dst..., -1, zyx(1, 2, 3)))
      .REFERENCE(filtered(a, box(a, {1, 2, 3}), last_in_order))
      .selects()
      .holds(averages)
      .stays_within(3)
      .python("ndimage.rank_filter(host(a), -1, (3, 5, 7), mode='nearest')");
  ROW("mode", (intensity.within(0, 6).as<std::uint8_t>()), cle::mode(a, dst..., zyx(1, 2, 3)))
      .REFERENCE(filtered(a, box(a, {1, 2, 3}), most_frequent, {edge::constant, nan}))
      .selects()
      .holds(keeps_flat | commutes)
      .stays_within(3)
      .python("cle.mode(a, **xyz('radius', 1, 2, 3))");
}

void add_difference_rows() {
  ROW("gradient_x", (intensity), cle::gradient_x(a, dst...))
      .REFERENCE(slope(a, 2))
      .tolerance(1e-6)
      .sees_every_axis()
      .holds(differences)
      .stays_within(1)
      .python("cle.gradient_x(a)");
  ROW("gradient_y", (intensity), cle::gradient_y(a, dst...))
      .REFERENCE(slope(a, 1))
      .tolerance(1e-6)
      .sees_every_axis()
      .holds(differences)
      .stays_within(1)
      .python("cle.gradient_y(a)");
  ROW_3D("gradient_z", (intensity), cle::gradient_z(a, dst...))
      .REFERENCE(slope(a, 0))
      .tolerance(1e-6)
      .sees_every_axis()
      .holds(differences)
      .stays_within(1)
      .python("cle.gradient_z(a)");
  ROW("laplace", (intensity), cle::laplace(a, dst...))
      .REFERENCE(filtered(a, box(a, {1, 1, 1}), laplace))
      .tolerance(1e-6)
      .holds(differences | commutes)
      .stays_within(1)
      .python("cle.laplace(a)");
  ROW("laplace:sphere", (intensity), cle::laplace(a, dst..., sphere, {cle::border::constant, 7}))
      .REFERENCE(filtered(a, ball(a, {1, 1, 1}), laplace, {edge::constant, 7}))
      .tolerance(1e-6)
      .python("-ndimage.laplace(host(a), mode='constant', cval=7)");
  ROW("sobel", (intensity), cle::sobel(a, dst...))
      .REFERENCE(sobel(a))
      .tolerance(1e-6)
      .holds(differences | commutes)
      .stays_within(1)
      .python("cle.sobel(a)");
  ROW("hessian_eigenvalues", (intensity), std::move(cle::hessian_eigenvalues(a)[1]))
      .REFERENCE(hessian(a, 1))
      .tolerance(1e-5)
      .holds(differences | commutes)
      .stays_within(1)
      .python("cle.hessian_eigenvalues(a)[1]", 1e-3);
  ROW("large_hessian_eigenvalue", (intensity), cle::large_hessian_eigenvalue(a, dst...))
      .REFERENCE(hessian(a, 0))
      .tolerance(1e-5)
      .holds(differences | commutes)
      .python("cle.large_hessian_eigenvalue(a)", 1e-3);
  ROW("small_hessian_eigenvalue", (intensity), cle::small_hessian_eigenvalue(a, dst...))
      .REFERENCE(hessian(a, -1))
      .tolerance(1e-5)
      .holds(differences | commutes)
      .python("cle.small_hessian_eigenvalue(a)", 1e-3);
}

FAMILY(filter) {
  add_gaussian_rows();
  add_footprint_rows();
  add_difference_rows();
  ROW("convolve", (intensity, kernel), cle::convolve(a, b, dst...))
      .REFERENCE(correlated(a, flipped(b, {true, true, true})))
      .tolerance(1e-5)
      .holds(keeps_flat | follows_scale | commutes)
      .python("cle.convolve(a, np.flip(b).copy())")
      .differs("Convolution mirrors its kernel")
      .timed_against("cle.convolve(a, b)");
  ROW("local_cross_correlation", (positive, kernel), cle::local_cross_correlation(a, b, dst...))
      .REFERENCE(cosines(a, b))
      .tolerance(1e-5)
      .holds(ignores_scale | commutes)
      .python("cle.local_cross_correlation(a, b)");
  ROW("clahe", (intensity), cle::clahe(a, dst..., {5, 0.05, 0, 255}))
      .REFERENCE(equalized(a, 5, 0.05, 0, 255))
      .tolerance(1e-5)
      .returns<float>()
      .holds(commutes)
      .stays_within(4)
      .python("whole_windows(a, 5, clip_limit=0.05, minimum_intensity=0, maximum_intensity=255)",
              1e-4)
      .differs("Window of clahe")
      .timed_against(
          "cle.clahe(a, tile_size=5, clip_limit=0.05, minimum_intensity=0, maximum_intensity=255)");
}

}  // namespace
}  // namespace cases
