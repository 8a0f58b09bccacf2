#include <algorithm>
#include <cmath>
#include <numbers>

#include <clespan/ops/transform.hpp>

#include "row.hpp"

namespace cases {
namespace {

using place = std::array<double, 3>;
constexpr auto linear = cle::interpolation::linear;

double radians(double degrees) { return degrees * std::numbers::pi / 180; }

/// Linear between the centres around `at`, where pixel i covers [i, i + 1).
double between(const image& a, const place& at, bool repeats_edge) {
  double total = 0;
  for (const point& corner : image({2, 2, 2}, 0.0).points()) {
    point p{};
    double weight = 1;
    for (std::size_t k = 0; k < 3; ++k) {
      p[k] = std::lround(std::floor(at[k] - 0.5)) + corner[k];
      weight *= 1 - std::abs(at[k] - 0.5 - static_cast<double>(p[k]));
    }
    if (weight > 0 && (repeats_edge || a.contains(p))) total += weight * a.nearest(p);
  }
  return total;
}

/// Each pixel from where `source_of` takes its centre.
image sampled(const image& a, const point& extents, const std::function<place(place)>& source_of,
              bool repeats_edge = false) {
  return generate(extents, [&](const point& p) {
    place centre{};
    for (std::size_t k = 0; k < 3; ++k) centre[k] = static_cast<double>(p[k]) + 0.5;
    return between(a, source_of(centre), repeats_edge);
  });
}

/// Undoes a turn about the middle of `a` that takes axis `from` toward axis `toward`.
place turned_back(const image& a, place p, std::size_t from, std::size_t toward, double degrees) {
  const double middle_u = static_cast<double>(a.extents[from]) / 2;
  const double middle_v = static_cast<double>(a.extents[toward]) / 2;
  const double u = p[from] - middle_u;
  const double v = p[toward] - middle_v;
  p[from] = middle_u + (u * std::cos(radians(degrees))) + (v * std::sin(radians(degrees)));
  p[toward] = middle_v + (v * std::cos(radians(degrees))) - (u * std::sin(radians(degrees)));
  return p;
}

image moved_rigidly(const image& a, const place& by) {
  return sampled(a, a.extents, [&](place p) {
    p = turned_back(a, {p[0] - by[0], p[1] - by[1], p[2] - by[2]}, 2, 1, 10);
    return turned_back(a, turned_back(a, p, 0, 2, 20), 1, 0, 35);
  });
}

image magnified(const image& a, const point& by) {
  return sampled(
      a, {a.extents[0] * by[0], a.extents[1] * by[1], a.extents[2] * by[2]},
      [&](place p) {
        for (std::size_t k = 0; k < 3; ++k) p[k] /= static_cast<double>(by[k]);
        return p;
      },
      true);
}

/// Every third pixel along x, of the image under the weights 1 2 3 2 1, which reflect at the edge.
image narrowed(const image& a) {
  const std::ptrdiff_t width = a.extents[2];
  return generate({a.extents[0], a.extents[1], (width + 1) / 3}, [&](const point& p) {
    double total = 0;
    for (std::ptrdiff_t k = -2; k <= 2; ++k) {
      const std::ptrdiff_t x = (3 * p[2]) + 1 + k;
      total += static_cast<double>(3 - std::abs(k)) *
               a[{p[0], p[1], x < 0 ? -1 - x : std::min(x, (2 * width) - 1 - x)}];
    }
    return total / 9;
  });
}

template <std::size_t Rank>
cle::shape<Rank> reshaped(cle::shape<Rank> extents) {
  extents[Rank - 2] = (2 * extents[Rank - 2]) + 1;
  extents[Rank - 1] = (extents[Rank - 1] / 3) + 1;
  return extents;
}

/// To that shape, after a Gaussian along x. The image is mirrored about its outermost pixels.
image resized(const image& a) {
  const auto mirrored = [&](point p) {
    for (std::size_t k = 1; k < 3; ++k) {
      const std::ptrdiff_t period = std::max<std::ptrdiff_t>(2 * (a.extents[k] - 1), 1);
      p[k] = std::min(std::abs(p[k]) % period, period - (std::abs(p[k]) % period));
    }
    return a[p];
  };
  const point extents{a.extents[0], (2 * a.extents[1]) + 1, (a.extents[2] / 3) + 1};
  const auto step = [&](std::size_t k) {
    return static_cast<double>(a.extents[k]) / static_cast<double>(extents[k]);
  };
  const double sigma = std::max((step(2) - 1) / 2, 1e-3);
  const image smooth =
      generate({a.extents[0], a.extents[1] + 2, a.extents[2]}, [&](const point& p) {
        double total = 0;
        double weights = 0;
        for (std::ptrdiff_t k = -std::lround(4 * sigma); k <= std::lround(4 * sigma); ++k) {
          const double weight = std::exp(-0.5 * std::pow(static_cast<double>(k) / sigma, 2));
          total += weight * mirrored({p[0], p[1] - 1, p[2] + k});
          weights += weight;
        }
        return total / weights;
      });
  return sampled(
      smooth, extents, [&](place p) { return place{p[0], (p[1] * step(1)) + 1, p[2] * step(2)}; },
      true);
}

/// Along y, at 35 degrees: from the feet of the perpendiculars on the two nearest planes.
image deskewed(const image& a) {
  constexpr double step = 1.737;
  const double sine = std::sin(radians(35));
  const double cosine = std::cos(radians(35));
  const auto planes = static_cast<double>(a.extents[0]);
  const auto rows = static_cast<double>(a.extents[1]);
  const point extents{std::lround(rows * sine), std::lround((rows * cosine) + (planes * step)),
                      a.extents[2]};
  return generate(extents, [&](const point& p) {
    const auto height = static_cast<double>(extents[0] - 1 - p[0]);
    const auto along = static_cast<double>(p[1]);
    const double at = (along - (height * cosine / sine)) / step;
    if (at < 0 || at >= planes - 1) return 0.0;
    double total = 0;
    for (const double plane : {std::floor(at), std::floor(at) + 1}) {
      const double foot = ((along - (plane * step)) * cosine) + (height * sine);
      if (foot < 0 || foot >= rows - 1) return 0.0;
      total += (1 - std::abs(at - plane)) *
               between(a, {plane + 0.5, foot + 0.5, static_cast<double>(p[2]) + 0.5}, false);
    }
    return total;
  });
}

// A GPU's image sampler, which pyclesperanto interpolates with, has weights of 8 bits.
constexpr double sampler = 1e-2;

#define RESAMPLES(row) \
  row.tolerance(1e-5).returns<any>().whole_image().sees_every_axis().holds(follows_scale)

FAMILY(transform) {
  RESAMPLES(ROW_2D("affine_transform", (intensity),
                   cle::affine_transform(a, dst..., {2, 0, -3, -0.5, 1, 3, 0, 0, 1}, {linear})))
      .REFERENCE(
          sampled(a, a.extents,
                  [](place p) { return place{p[0], (p[1] + 3) / 2, p[2] - 3 + ((p[1] + 3) / 4)}; }))
      .python(
          "cle.affine_transform(a, transform_matrix=[1, -0.5, 3, 0, 2, -3, 0, 0, 1], "
          "interpolate=True)",
          sampler);
  ROW_3D("translate", (intensity), cle::translate(a, dst..., {1, -2.3, 3.6}))
      .REFERENCE(sampled(a, a.extents, [](place p) { return place{p[0] - 1, p[1] + 2, p[2] - 4}; }))
      .selects()
      .whole_image()
      .python("cle.translate(a, **xyz('translate', 1, -2.3, 3.6))");
  RESAMPLES(ROW_3D("rotate", (intensity), cle::rotate(a, dst..., {10, 20, 35}, {linear})))
      .REFERENCE(moved_rigidly(a, {}))
      .python("cle.rotate(a, **xyz('angle', 10, 20, 35), interpolate=True)", sampler);
  RESAMPLES(ROW_3D("rigid_transform", (intensity),
                   cle::rigid_transform(a, dst..., {1, -2, 3}, {10, 20, 35}, {linear})))
      .REFERENCE(moved_rigidly(a, {1, -2, 3}))
      .python(
          "cle.rigid_transform(a, **xyz('translate', 1, -2, 3), **xyz('angle', 10, 20, 35), "
          "interpolate=True)",
          sampler);
  RESAMPLES(ROW_2D("scale", (intensity),
                   cle::scale(a, dst..., {2, 3}, {.interpolation = linear, .resize = true})))
      .REFERENCE(magnified(a, {1, 2, 3}))
      .holds(keeps_flat | follows_offset)
      .python("ndimage.zoom(a, (2, 3), order=1, mode='reflect', grid_mode=True)")
      .differs("Edges of a rescaled image")
      .timed_against("cle.scale(a, factor_x=3, factor_y=2, interpolate=True, resize=True)");
  RESAMPLES(ROW("resize", (intensity), cle::resize(a, dst..., reshaped(a.shape()))))
      .REFERENCE(resized(a))
      .holds(keeps_flat | follows_offset)
      .python(
          "skimage.transform.resize(a, (*a.shape[:-2], 2 * a.shape[-2] + 1, a.shape[-1] // 3 + 1), "
          "order=1, preserve_range=True, anti_aliasing=True)");
  RESAMPLES(ROW_3D("make_isotropic", (intensity), cle::make_isotropic(a, dst..., {1.5, 0.5, 0.5})))
      .REFERENCE(magnified(a, {3, 1, 1}))
      .holds(keeps_flat | follows_offset)
      .python("ndimage.zoom(a, (3, 1, 1), order=1, mode='reflect', grid_mode=True)")
      .differs("Edges of a rescaled image")
      .timed_against("cle.make_isotropic(a, **xyz('current_spacing', 1.5, 0.5, 0.5))");
  RESAMPLES(ROW_3D("make_anisotropic", (intensity), cle::make_anisotropic(a, dst..., {1, 1, 3})))
      .REFERENCE(narrowed(a))
      .holds(keeps_flat | follows_offset)
      .python("ndimage.convolve1d(a, np.array([1, 2, 3, 2, 1]) / 9)[..., 1::3]")
      .differs("Shrinking smooths")
      .timed_against("cle.make_anisotropic(a, **xyz('target_spacing', 1, 1, 3))");
  RESAMPLES(
      ROW_3D("deskew_y", (intensity), cle::deskew_y(a, dst..., 35, {.voxel_size = {1.737, 1, 1}})))
      .REFERENCE(deskewed(a))
      .python("cle.deskew_y(a, angle=35, voxel_size_z=1.737)", 1e-4);
  RESAMPLES(
      ROW_3D("deskew_x", (intensity), cle::deskew_x(a, dst..., 35, {.voxel_size = {1.737, 1, 1}})))
      .REFERENCE(transposed(deskewed(transposed(a, {0, 2, 1})), {0, 2, 1}))
      .python("cle.deskew_x(a, angle=35, voxel_size_z=1.737)", 1e-4);
}

}  // namespace
}  // namespace cases
