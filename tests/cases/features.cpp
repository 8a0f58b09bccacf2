#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <utility>
#include <vector>

#include <clespan/ops/features.hpp>

#include "neighborhood.hpp"
#include "row.hpp"

namespace cases {
namespace {

using vector3 = std::array<double, 3>;
using matrix = std::array<vector3, 3>;
using tensors = std::array<std::array<image, 3>, 3>;

std::size_t first_axis(const image& a) { return a.extents[0] == 1 ? 1 : 0; }

/// With `own` along `axis`, and `others` along the rest.
image separably(image a, std::size_t axis, const numbers& own, const numbers& others,
                const edge& beyond) {
  for (std::size_t k = first_axis(a); k < 3; ++k) {
    const numbers& weights = k == axis ? own : others;
    point extents{1, 1, 1};
    extents.at(k) = std::ssize(weights);
    a = correlated(a, image(extents, weights), beyond);
  }
  return a;
}

/// A sampled Gaussian, or its slope.
numbers bell(double sigma, long radius, bool slope) {
  numbers weights;
  for (long k = -radius; k <= radius; ++k)
    weights.push_back(std::exp(-0.5 * std::pow(static_cast<double>(k) / sigma, 2)));
  const double total = sum(weights);
  auto offset = static_cast<double>(-radius);
  for (double& weight : weights) weight *= (slope ? offset++ / (sigma * sigma) : 1) / total;
  return weights;
}

image sobel_along(const image& a, std::size_t axis) {
  return separably(a, axis, {-1, 0, 1}, {1, 2, 1}, {});
}

tensors hessians(const image& a, double sigma) {
  const double half = sigma / std::numbers::sqrt2;
  const long radius = std::lround(6 * half);
  const auto slope = [&](const image& of, std::size_t axis) {
    return separably(of, axis, bell(half, radius, true), bell(half, radius, false),
                     {edge::reflect});
  };
  tensors all;
  for (std::size_t i = first_axis(a); i < 3; ++i) {
    const image once = slope(a, i);
    for (std::size_t j = i; j < 3; ++j) all[i][j] = all[j][i] = slope(once, j);
  }
  return all;
}

tensors structures(const image& a, const vector3& sigma) {
  tensors all;
  for (std::size_t i = first_axis(a); i < 3; ++i) {
    for (std::size_t j = i; j < 3; ++j) {
      all[i][j] = all[j][i] =
          gaussian(each_pixel(sobel_along(a, i), sobel_along(a, j), std::multiplies<>()), sigma);
    }
  }
  return all;
}

struct eigenpair {
  double value;
  vector3 direction;
};
using spectrum = std::vector<eigenpair>;

/// By plane rotations; the greatest first.
spectrum spectrum_of(matrix m, std::size_t first) {
  matrix basis{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  for (std::size_t turn = 0; turn < (first == 0 ? 18U : 1U); ++turn) {
    const std::size_t p = (turn + 1) % 3;
    const std::size_t q = (turn + 2) % 3;
    const double angle = m[p][q] == 0 ? 0 : std::atan(2 * m[p][q] / (m[p][p] - m[q][q])) / 2;
    const auto rotate = [&](double& u, double& v) {
      v = (v * std::cos(angle)) -
          (std::exchange(u, (u * std::cos(angle)) + (v * std::sin(angle))) * std::sin(angle));
    };
    for (std::size_t k = 0; k < 3; ++k) rotate(m[p][k], m[q][k]);
    for (std::size_t k = 0; k < 3; ++k) rotate(m[k][p], m[k][q]);
    for (std::size_t k = 0; k < 3; ++k) rotate(basis[p][k], basis[q][k]);
  }
  spectrum found;
  for (std::size_t k = first; k < 3; ++k) found.push_back({m[k][k], basis[k]});
  std::ranges::sort(found, std::greater<>(), &eigenpair::value);
  return found;
}

image of_spectra(const tensors& all, const std::function<double(spectrum)>& measure) {
  const std::size_t first = first_axis(all[2][2]);
  return generate(all[2][2].extents, [&](const point& p) {
    matrix m{};
    for (std::size_t i = first; i < 3; ++i) {
      for (std::size_t j = first; j < 3; ++j) m[i][j] = all[i][j][p];
    }
    return measure(spectrum_of(m, first));
  });
}

double norm_of(const spectrum& all) {
  return std::hypot(all[0].value, all[1].value, all.size() == 3 ? all[2].value : 0);
}

double larger(double u, double v) { return std::max(u, v); }

/// `power` of sigma scales each Hessian, and a `gamma` of 0 is found from the first.
image vessels(const image& a, const numbers& sigmas, double gamma, double power) {
  image strongest(a.extents, 0.0);
  for (const double sigma : sigmas) {
    const tensors all =
        hessians(each_pixel(a, [&](double v) { return v * std::pow(sigma, power); }), sigma);
    if (gamma == 0) gamma = greatest(of_spectra(all, norm_of).pixels) / 2;
    const auto fading = [](double v, double width) {
      return std::exp(-v * v / (2 * width * width));
    };
    const image here = of_spectra(all, [&](spectrum s) {
      std::ranges::sort(s, {}, [](const eigenpair& each) { return std::abs(each.value); });
      if (s[1].value <= 0 || s.back().value <= 0) return 0.0;
      return (s.size() == 3 ? 1 - fading(s[1].value / s[2].value, 0.5) : 1) *
             fading(s[0].value / std::sqrt(s[1].value * s.back().value), 0.5) *
             (1 - fading(norm_of(s), gamma));
    });
    strongest = each_pixel(strongest, here, larger);
  }
  return strongest;
}

image neurites(const image& a, double sigma) {
  const image measures = of_spectra(hessians(a, sigma), [](const spectrum& s) {
    double trace = 0;
    for (const eigenpair& each : s) trace += each.value;
    double strongest = 0;
    for (const eigenpair& each : s) {
      const double mixed = each.value + ((trace - each.value) / static_cast<double>(s.size() + 1));
      if (std::abs(mixed) > std::abs(strongest)) strongest = mixed;
    }
    return std::max(strongest, 0.0);
  });
  return each_pixel(measures, [most = greatest(measures.pixels)](double v) { return v / most; });
}

/// Only the pixels of `counted` do.
image edges(const image& a, const image& counted, double sigma, double low, double high) {
  const numbers weights = bell(sigma, std::lround(4 * sigma), false);
  const auto blurred = [&](const image& v) {
    return separably(v, 2, weights, weights, {edge::constant});
  };
  const image smooth =
      each_pixel(blurred(each_pixel(a, counted, std::multiplies<>())), blurred(counted),
                 [](double u, double v) { return v > 0 ? u / v : 0; });
  const std::array slopes{first_axis(a) == 0 ? sobel_along(smooth, 0) : image(a.extents, 0.0),
                          sobel_along(smooth, 1), sobel_along(smooth, 2)};
  const image magnitude = generate(a.extents, [&](const point& p) {
    return std::hypot(slopes[0][p], slopes[1][p], slopes[2][p]);
  });
  const offsets around = box(a, {1, 1, 1});
  const image inner = filtered(counted, around, least, {edge::constant});
  const image peaks = generate(a.extents, [&](const point& p) {
    if (inner[p] == 0 || magnitude[p] < low) return 0.0;
    const double longest =
        std::max({std::abs(slopes[0][p]), std::abs(slopes[1][p]), std::abs(slopes[2][p])});
    for (const double way : {-1.0, 1.0}) {
      double beside = 0;
      for (const point& step : around) {
        double weight = 1;
        for (std::size_t k = 0; k < 3; ++k)
          weight *= std::max(
              1 - std::abs((way * slopes[k][p] / longest) - static_cast<double>(step[k])), 0.0);
        beside += weight * magnitude[plus(p, step)];
      }
      if (beside > magnitude[p]) return 0.0;
    }
    return 1.0;
  });
  const image lines = components(peaks, around);
  numbers is_strong(a.size() + 1);
  for (const point& p : a.points()) {
    if (lines[p] != 0 && magnitude[p] >= high) is_strong[static_cast<std::size_t>(lines[p])] = 1;
  }
  return each_pixel(lines, [&](double id) { return is_strong[static_cast<std::size_t>(id)]; });
}

image everywhere(const image& a) { return {a.extents, 1.0}; }

double span_of(const image& a) { return greatest(a.pixels) - least(a.pixels); }

double coherence(const spectrum& s) {
  return (s[0].value - s.back().value) / (s[0].value + s.back().value);
}

double angle_from_y(const spectrum& s) { return std::atan(s[1].direction[2] / s[1].direction[1]); }

double direction_along_x(const spectrum& s) {
  const vector3& v = s.back().direction;
  return std::ranges::max(v, {}, [](double part) { return std::abs(part); }) > 0 ? v[2] : -v[2];
}

/// All but a few scattered pixels.
constexpr input<std::uint8_t> most_pixels{[](const scene& s) {
  return each_pixel(noise(s.extents, s.seed), [](double v) { return v > 0.01 ? 1 : 0; });
}};

void add_ridge_rows() {
  constexpr unsigned is_relative = flat_gives_zero | ignores_offset | ignores_scale;
  ROW("frangi", (intensity), cle::frangi(a, dst..., {.sigmas = {1.5, 2}}))
      .REFERENCE(vessels(a, {1.5, 2}, 0, 0))
      .tolerance(1e-3)
      .whole_image()
      .holds(is_relative | commutes_with_flips)
      .python("skimage.filters.frangi(a, (1.5, 2))");
  ROW("frangi:gamma", (intensity.as<float>()),
      cle::frangi(
          a, dst...,
          {.sigmas = {1.25, 1.5}, .gamma = 4, .black_ridges = false, .scale_normalized = true}))
      .REFERENCE(vessels(each_pixel(a, std::negate<>()), {1.25, 1.5}, 4, 2))
      .tolerance(1e-3)
      .stays_within(10)
      .python(
          "np.maximum(*(skimage.filters.frangi(-a * s**2, [s], gamma=4) for s in (1.25, 1.5)))");
  ROW_2D("frangi:defaults", (intensity.as<float>()), cle::frangi(a))
      .REFERENCE(vessels(a, {1, 3, 5, 7, 9}, 0, 0))
      .tolerance(5e-3)
      .whole_image()
      .python("skimage.filters.frangi(a)");
  ROW("meijering", (intensity.as<float>()), cle::meijering(a, dst..., {.sigmas = {1.5, 2}}))
      .REFERENCE(each_pixel(neurites(a, 1.5), neurites(a, 2), larger))
      .tolerance(1e-3)
      .whole_image()
      .holds(is_relative | commutes_with_flips)
      .python("skimage.filters.meijering(a, (1.5, 2))");
}

void add_edge_rows() {
  ROW("canny", (intensity), cle::canny(a, dst..., 1.2))
      .REFERENCE(edges(a, everywhere(a), 1.2, 0.1 * span_of(a), 0.2 * span_of(a)))
      .returns<std::uint8_t>()
      .whole_image()
      .holds(flat_gives_zero | ignores_offset | ignores_scale | commutes)
      .python("edges(a, 1.2, 0.1 * np.ptp(a), 0.2 * np.ptp(a))");
  ROW_2D("canny:plane", (intensity.as<float>()),
         cle::canny(a, dst..., 1, {.low_threshold = 30, .high_threshold = 90}))
      .REFERENCE(edges(a, everywhere(a), 1, 30, 90))
      .whole_image()
      .python("skimage.feature.canny(a.astype(float), 1, 30, 90)");
  ROW_2D("canny:mask", (intensity.as<float>(), most_pixels),
         cle::canny(a, 1, {.low_threshold = 30, .high_threshold = 90, .mask = b}))
      .REFERENCE(edges(a, b, 1, 30, 90))
      .whole_image()
      .python("skimage.feature.canny(a.astype(float), 1, 30, 90, b)");
}

void add_structure_rows() {
  constexpr unsigned differences = flat_gives_zero | ignores_offset;
  ROW_3D("structure_tensor", (intensity), std::move(cle::structure_tensor(a, zyx(1, 1.5, 2))[2]))
      .REFERENCE(structures(a, {1, 1.5, 2})[0][2])
      .tolerance(1e-5)
      .holds(differences)
      .stays_within(9)
      .python("skimage.feature.structure_tensor(a, (1, 1.5, 2), 'nearest')[2]");
  ROW("structure_tensor_eigenvalues", (intensity.as<float>()),
      std::move(cle::structure_tensor_eigenvalues(a, 1.5)[1]))
      .REFERENCE(
          of_spectra(structures(a, {1.5, 1.5, 1.5}), [](const spectrum& s) { return s[1].value; }))
      .tolerance(1e-5)
      .holds(differences | commutes)
      .python("spectra(a, 1.5).eigenvalues[..., -2]");
  ROW_3D("structure_tensor_direction", (intensity.as<float>()),
         std::move(cle::structure_tensor_direction(a)[2]))
      .REFERENCE(of_spectra(structures(a, {1, 1, 1}), direction_along_x))
      .tolerance(1e-3)
      .holds(differences | ignores_scale)
      .python("signed(spectra(a, 1).eigenvectors[..., 0])[..., 2]");
  ROW_2D("structure_tensor_orientation", (intensity.as<float>()),
         cle::structure_tensor_orientation(a, dst...))
      .REFERENCE(of_spectra(structures(a, {1, 1, 1}), angle_from_y))
      .tolerance(1e-4)
      .holds(differences | ignores_scale)
      .python("np.arctan((v := spectra(a, 1).eigenvectors)[..., 1, 0] / v[..., 0, 0])");
  ROW("structure_tensor_coherence", (intensity.as<float>()),
      cle::structure_tensor_coherence(a, dst..., 1.5))
      .REFERENCE(of_spectra(structures(a, {1.5, 1.5, 1.5}), coherence))
      .tolerance(1e-5)
      .holds(differences | ignores_scale | commutes)
      .stays_within(7)
      .python("coherence(spectra(a, 1.5).eigenvalues)");
}

FAMILY(features) {
  add_ridge_rows();
  add_edge_rows();
  add_structure_rows();
}

}  // namespace
}  // namespace cases
