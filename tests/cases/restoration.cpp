// Denoising, sharpening and image quality.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include <clespan/ops/restoration.hpp>

#include "neighborhood.hpp"
#include "row.hpp"

namespace cases {
namespace {

using for_axes = std::array<double, 3>;

point step_along(std::size_t axis, std::ptrdiff_t length = 1) {
  point step{};
  step.at(axis) = length;
  return step;
}

double rank_of(const image& a) { return a.extents[0] > 1 ? 3 : 2; }

double square(double value) { return value * value; }

double nearness(const point& step, const for_axes& sigma) {
  double distance = 0;
  for (std::size_t axis = 0; axis < 3; ++axis)
    distance += square(static_cast<double>(step[axis]) / sigma[axis]);
  return std::exp(-distance / 2);
}

double wavelet_noise(const image& a) {
  const double root = std::sqrt(3.0);
  const std::array taps{1 - root, root - 3, 3 + root, -1 - root};
  image details = a;
  for (std::size_t axis = a.extents[0] > 1 ? 0 : 1; axis < 3; ++axis) {
    point extents = details.extents;
    extents[axis] = (extents[axis] + 3) / 2;
    details = generate(extents, [&](point p) {
      double total = 0;
      p[axis] = (2 * p[axis]) - 2;
      for (const double tap : taps) {
        total += tap * pixel_at(details, p, {edge::reflect}) / std::sqrt(32.0);
        ++p[axis];
      }
      return total;
    });
  }
  numbers sizes;
  for (const double detail : details.pixels) {
    if (std::abs(detail) > 1e-9) sizes.push_back(std::abs(detail));
  }
  std::ranges::sort(sizes);
  return (sizes.at((sizes.size() - 1) / 2) + sizes.at(sizes.size() / 2)) / 2 / 0.67448975;
}

image least_variation(const image& a, double weight, double eps, int iterations) {
  const double rate = 0.5 / rank_of(a);
  const image zeros(a.extents, 0.0);
  std::array dual{zeros, zeros, zeros};
  numbers energies;
  for (;;) {
    image u = generate(a.extents, [&](const point& p) {
      double value = a[p];
      for (std::size_t axis = 0; axis < 3; ++axis)
        value += (p[axis] > 0 ? dual[axis][minus(p, step_along(axis))] : 0) - dual[axis][p];
      return value;
    });
    double energy = 0;
    for (const point& p : a.points()) {
      for_axes slope{};
      for (std::size_t axis = 0; axis < 3; ++axis)
        slope[axis] = u.nearest(plus(p, step_along(axis))) - u[p];
      const double steepness = std::hypot(slope[0], slope[1], slope[2]);
      energy += square(u[p] - a[p]) + (weight * steepness);
      for (std::size_t axis = 0; axis < 3; ++axis)
        dual[axis][p] = (dual[axis][p] - (rate * slope[axis])) / (1 + (rate * steepness / weight));
    }
    const bool settled =
        !energies.empty() && std::abs(energies.back() - energy) < eps * energies[0];
    if (settled || --iterations == 0) return u;
    energies.push_back(energy);
  }
}

image patch_means(const image& a, std::ptrdiff_t radius, std::ptrdiff_t distance, double h,
                  double sigma, bool centered) {
  offsets patch = box(a, {radius, radius, radius});
  const auto pixels = static_cast<double>(patch.size());
  if (!centered)
    std::erase_if(patch, [&](const point& p) { return std::ranges::min(p) == -radius; });
  const offsets search = box(a, {distance, distance, distance});
  const auto at = [&](const point& p) { return pixel_at(a, p, {edge::mirror}); };
  return generate(a.extents, [&](const point& p) {
    double total = 0;
    double weights = 0;
    for (const point& shift : search) {
      double apart = 0;
      for (const point& step : patch)
        apart += square(at(plus(p, step)) - at(plus(plus(p, shift), step))) - (2 * square(sigma));
      apart = std::max(apart, 0.0) / (pixels * h * h);
      total += std::exp(-apart) * at(plus(p, shift));
      weights += std::exp(-apart);
    }
    return total / weights;
  });
}

image bilateral(const image& a, double color, const for_axes& sigma, const edge& beyond = {}) {
  point radius{};
  for (std::size_t axis = 0; axis < 3; ++axis)
    radius[axis] = std::lround(std::ceil(2.5 * sigma[axis]));
  const offsets around = box(a, radius);
  const auto average = [&](const numbers& seen) {
    double total = 0;
    double weights = 0;
    for (std::size_t k = 0; k < seen.size(); ++k) {
      const double step = (seen[k] - seen[seen.size() / 2]) / color;
      const double weight =
          std::abs(step) < 4 ? nearness(around[k], sigma) * std::exp(-step * step / 2) : 0;
      total += weight * seen[k];
      weights += weight;
    }
    return total / weights;
  };
  return filtered(a, around, average, beyond);
}

image kuwahara(const image& a, const point& radius, const for_axes& sigma) {
  const offsets around = box(a, radius);
  return filtered(a, around, [&](const numbers& seen) {
    double total = 0;
    double trust = 0;
    for (const point& corner : image({2, 2, 2}, 0.0).points()) {
      for_axes powers{};
      for (std::size_t k = 0; k < seen.size(); ++k) {
        const auto is_beside = [&](std::size_t axis) {
          return around[k][axis] * ((2 * corner[axis]) - 1) < 0;
        };
        if (is_beside(0) || is_beside(1) || is_beside(2)) continue;
        const double weight = nearness(around[k], sigma);
        powers = {powers[0] + weight, powers[1] + (weight * seen[k]),
                  powers[2] + (weight * square(seen[k]))};
      }
      const double middle = powers[1] / powers[0];
      const double spread = std::max((powers[2] / powers[0]) - square(middle), 1e-12);
      total += middle / spread;
      trust += 1 / spread;
    }
    return total / trust;
  });
}

/// The flux along an axis is divided by its spacing to the power of `order`.
image diffused(image u, int steps, double conductance, double time_step, const for_axes& spacing,
               double order) {
  const double finest = std::min({spacing[0], spacing[1], spacing[2]});
  const auto slope = [&](const point& p, std::size_t axis) {
    return (u.nearest(plus(p, step_along(axis))) - u.nearest(minus(p, step_along(axis)))) /
           (2 * spacing[axis]);
  };
  for (; steps > 0; --steps) {
    const double usual =
        mean(generate(u.extents, [&](const point& p) {
               return square(slope(p, 0)) + square(slope(p, 1)) + square(slope(p, 2));
             }).pixels);
    image next = u;
    for (const point& p : u.points()) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const point q = plus(p, step_along(axis));
        if (!u.contains(q)) continue;
        double squares = square((u[q] - u[p]) / spacing[axis]);
        for (const std::size_t across : {(axis + 1) % 3, (axis + 2) % 3})
          squares += square((slope(p, across) + slope(q, across)) / 2);
        const double flux = (u[q] - u[p]) * std::exp(-squares / (2 * square(conductance) * usual)) *
                            time_step / finest * std::pow(finest / spacing[axis], order);
        next[p] += flux;
        next[q] -= flux;
      }
    }
    u = next;
  }
  return u;
}

double span_of(const image& a) { return greatest(a.pixels) - least(a.pixels); }

double decibels(const image& a, const image& b, double range) {
  const image errors = each_pixel(a, b, [](double x, double y) { return square(x - y); });
  return 10 * std::log10(square(range) / mean(errors.pixels));
}

/// An infinite `sigma` gives equal weights and the sample's covariance.
image similarities(const image& a, const image& b, double range, std::ptrdiff_t radius,
                   double sigma = infinity) {
  const point centre{a.extents[0] > 1 ? radius : 0, radius, radius};
  image weights = generate(plus(plus(centre, centre), {1, 1, 1}), [&](const point& p) {
    return nearness(minus(p, centre), {sigma, sigma, sigma});
  });
  const double total = sum(weights.pixels);
  const double sample = std::isinf(sigma) ? total / (total - 1) : 1;
  for (double& weight : weights.pixels) weight /= total;
  const auto averaged = [&](double (*value)(double, double)) {
    return correlated(each_pixel(a, b, value), weights, {edge::reflect});
  };
  const image x = averaged([](double u, double) { return u; });
  const image y = averaged([](double, double v) { return v; });
  const image squares = averaged([](double u, double v) { return (u * u) + (v * v); });
  const image products = averaged([](double u, double v) { return u * v; });
  const double c1 = square(0.01 * range);
  const double c2 = square(0.03 * range);
  return generate(a.extents, [&](const point& p) {
    const double power = square(x[p]) + square(y[p]);
    return ((2 * x[p] * y[p]) + c1) * ((2 * sample * (products[p] - (x[p] * y[p]))) + c2) /
           ((power + c1) * ((sample * (squares[p] - power)) + c2));
  });
}

double inner_mean(const image& map, std::ptrdiff_t margin) {
  const point first{map.extents[0] > 1 ? margin : 0, margin, margin};
  return mean(generate(minus(map.extents, plus(first, first)), [&](const point& p) {
                return map[plus(p, first)];
              }).pixels);
}

constexpr unsigned smooths = keeps_flat | follows_offset;
constexpr auto counts = nuclei.as<std::uint16_t>();

FAMILY(restoration) {
  ROW("estimate_sigma", (nuclei), cle::estimate_sigma(a))
      .REFERENCE(wavelet_noise(a))
      .tolerance(1e-5)
      .whole_image()
      .holds(flat_gives_zero | ignores_offset | follows_scale | commutes_with_transposes)
      .python("wavelet_noise(a)");
  ROW("denoise_tv_chambolle", (nuclei.as<float>()), cle::denoise_tv_chambolle(a, dst..., 20))
      .REFERENCE(least_variation(a, 20, 2e-4, 200))
      .tolerance(1e-5)
      .returns<float>()
      .whole_image()
      .holds(smooths | commutes_with_transposes)
      .python("skimage.restoration.denoise_tv_chambolle(a.astype(float), 20)");
  ROW_2D("denoise_tv_chambolle:steps", (nuclei),
         cle::denoise_tv_chambolle(a, dst..., 9, {.eps = 0, .max_num_iter = 4}))
      .REFERENCE(least_variation(a, 9, 0, 4))
      .tolerance(1e-6)
      .stays_within(3)
      .python("skimage.restoration.denoise_tv_chambolle(a.astype(float), 9, 0, 4)");
  // With this h no weight is near the cutoff, where rounding would decide.
  ROW("denoise_nl_means", (nuclei),
      cle::denoise_nl_means(a, dst..., {.patch_size = 3, .patch_distance = 2, .h = 35, .sigma = 6}))
      .REFERENCE(patch_means(a, 1, 2, 35, 6, false))
      .tolerance(1e-5)
      .returns<float>()
      .holds(smooths | commutes_with_transposes)
      .stays_within(3)
      .python("skimage.restoration.denoise_nl_means(a, 3, 2, 35, sigma=6, preserve_range=True)",
              1e-2);
  ROW("denoise_bilateral", (nuclei), cle::denoise_bilateral(a, dst..., 12.3, zyx(0.7, 1, 1.5)))
      .REFERENCE(bilateral(a, 12.3, {0.7, 1, 1.5}))
      .tolerance(1e-5)
      .returns<float>()
      .holds(smooths | commutes)
      .stays_within(4)
      .python("itk_bilateral(a, 12.3, zyx(0.7, 1, 1.5))", 1e-4);
  ROW("kuwahara_filter", (nuclei), cle::kuwahara_filter(a, dst..., 3, 1.5))
      .REFERENCE(kuwahara(a, {3, 3, 3}, {1.5, 1.5, 1.5}))
      .tolerance(1e-5)
      .returns<float>()
      .holds(smooths | follows_scale | commutes)
      .stays_within(3)
      .python("cle.kuwahara_filter(a, radius=1, sigma=1.5)", 1e-3)
      .differs("Kuwahara's window");
  ROW("gradient_anisotropic_diffusion", (nuclei),
      cle::gradient_anisotropic_diffusion(a, dst..., {.num_iter = 4, .conductance = 1.5}))
      .REFERENCE(diffused(a, 4, 1.5, std::pow(2, -1 - rank_of(a)), {1, 1, 1}, 2))
      .tolerance(1e-5)
      .returns<float>()
      .whole_image()
      .holds(smooths | follows_scale | commutes)
      .python("itk_diffusion(a, 4, 1.5, 2.0 ** (-1 - a.ndim), zyx(1, 1, 1))");
  ROW("gradient_anisotropic_diffusion:spacing", (counts),
      cle::gradient_anisotropic_diffusion(a, dst...,
                                          {.time_step = 0.03,
                                           .spacing = zyx.spacing(2, 0.5, 0.75),
                                           .rate = cle::diffusion_rate::itk}))
      .REFERENCE(diffused(a, 5, 3, 0.03, {2, 0.5, 0.75}, 1))
      .tolerance(1e-5)
      .whole_image()
      .python("itk_diffusion(a, 5, 3, 0.03, zyx(2, 0.5, 0.75))");
  ROW("unsharp_mask", (intensity), cle::unsharp_mask(a, dst..., zyx(0.5, 1, 1.5), 2))
      .REFERENCE(each_pixel(a, gaussian(a, {0.5, 1, 1.5}, {edge::reflect}),
                            [](double own, double blurred) { return own + (2 * (own - blurred)); }))
      .tolerance(1e-5)
      .returns<float>()
      .holds(smooths | follows_scale | commutes)
      .stays_within(6)
      .python("skimage.filters.unsharp_mask(a, zyx(0.5, 1, 1.5), 2, preserve_range=True)");
  ROW("peak_signal_noise_ratio", (counts, positive), cle::peak_signal_noise_ratio(a, b))
      .REFERENCE(decibels(a, b, span_of(a)))
      .tolerance(1e-6)
      .whole_image()
      .holds(ignores_offset | ignores_scale | commutes)
      .python("skimage.metrics.peak_signal_noise_ratio(a, b, data_range=np.ptp(a))");
  ROW("structural_similarity", (counts, nuclei), cle::structural_similarity(a, b))
      .REFERENCE(inner_mean(similarities(a, b, span_of(a), 3), 3))
      .tolerance(1e-5)
      .whole_image()
      .holds(ignores_scale | commutes)
      .python("ssim(a, b, data_range=np.ptp(a))");
  ROW("structural_similarity_map", (counts, nuclei),
      cle::structural_similarity_map(a, b, dst...,
                                     {.data_range = 150,
                                      .gaussian_weights = true,
                                      .sigma = 0.7,
                                      .use_sample_covariance = false}))
      .REFERENCE(similarities(a, b, 150, 2, 0.7))
      .tolerance(1e-4)
      .returns<float>()
      .holds(commutes)
      .stays_within(2)
      .python(
          "ssim(a, b, data_range=150, gaussian_weights=True, sigma=0.7, "
          "use_sample_covariance=False, full=True)[1]");
}

}  // namespace
}  // namespace cases
