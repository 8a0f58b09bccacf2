#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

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

/// The pixel at `p` of `a`, which is folded about its outermost pixels, or else about its edges.
double folded(const image& a, point p, bool mirrors) {
  for (std::size_t k = 0; k < 3; ++k) {
    const std::ptrdiff_t period =
        std::max<std::ptrdiff_t>(2 * (a.extents[k] - (mirrors ? 1 : 0)), 1);
    const std::ptrdiff_t phase = ((p[k] % period) + period) % period;
    p[k] = std::min(phase, period - phase - (mirrors ? 0 : 1));
  }
  return a[p];
}

/// Along one axis, with weights of each distance up to `radius`, scaled to sum to 1.
image weighted(const image& a, std::size_t axis, std::ptrdiff_t radius, bool mirrors,
               const std::function<double(double)>& weight_at) {
  return generate(a.extents, [&](const point& p) {
    double total = 0;
    double weights = 0;
    for (std::ptrdiff_t k = -radius; k <= radius; ++k) {
      point q = p;
      q[axis] += k;
      const double weight = weight_at(static_cast<double>(std::abs(k)));
      total += weight * folded(a, q, mirrors);
      weights += weight;
    }
    return total / weights;
  });
}

image blurred(const image& a, std::size_t axis, double sigma, bool mirrors) {
  if (sigma <= 0) return a;
  return weighted(a, axis, std::lround(4 * sigma), mirrors,
                  [&](double k) { return std::exp(-0.5 * std::pow(k / sigma, 2)); });
}

/// Linear, from edge to edge. The image is mirrored about its outermost pixels.
image stretched(const image& a, const point& extents) {
  const image wider = generate(plus(a.extents, {2, 2, 2}), [&](const point& p) {
    return folded(a, minus(p, {1, 1, 1}), true);
  });
  return sampled(wider, extents, [&](place p) {
    for (std::size_t k = 0; k < 3; ++k)
      p[k] = (p[k] * static_cast<double>(a.extents[k]) / static_cast<double>(extents[k])) + 1;
    return p;
  });
}

/// To that height and width, after a Gaussian along x.
image resized(const image& a, std::ptrdiff_t height, std::ptrdiff_t width) {
  const double step = static_cast<double>(a.extents[2]) / static_cast<double>(width);
  return stretched(blurred(a, 2, (step - 1) / 2, true), {a.extents[0], height, width});
}

image level_blur(image a) {
  for (std::size_t axis = 0; axis < 3; ++axis) a = blurred(a, axis, 2.0 / 3, false);
  return a;
}

image halved(const image& a) {
  return stretched(level_blur(a),
                   {(a.extents[0] + 1) / 2, (a.extents[1] + 1) / 2, (a.extents[2] + 1) / 2});
}

image block_means(const image& a, const point& block) {
  point extents{};
  for (std::size_t k = 0; k < 3; ++k) extents[k] = (a.extents[k] + block[k] - 1) / block[k];
  return generate(extents, [&](const point& p) {
    numbers inside;
    for (const point& offset : image(block, 0.0).points()) {
      const point q = plus({p[0] * block[0], p[1] * block[1], p[2] * block[2]}, offset);
      if (a.contains(q)) inside.push_back(a[q]);
    }
    return mean(inside);
  });
}

image cubic_coefficients(image a) {
  for (std::size_t axis = 0; axis < 3; ++axis)
    a = weighted(a, axis, 20, true, [](double k) { return std::pow(std::numbers::sqrt3 - 2, k); });
  return a;
}

/// Displacements of up to 3 pixels in a plane.
constexpr input<float, 3> field{[](const scene& s) {
  return each_pixel(noise({2, s.extents[1], s.extents[2]}, s.seed),
                    [](double v) { return (6 * v) - 3; });
}};

image warped(const image& a, const image& by) {
  return sampled(a, a.extents, [&](const place& p) {
    const auto y = static_cast<std::ptrdiff_t>(p[1]);
    const auto x = static_cast<std::ptrdiff_t>(p[2]);
    return place{p[0], p[1] + by[{0, y, x}], p[2] + by[{1, y, x}]};
  });
}

/// Points in a volume and a little around it, one in each column.
constexpr input<float, 2> coordinates{[](const scene& s) {
  const image random = noise({1, 3, s.extents[1] * s.extents[2]}, s.seed);
  return generate(random.extents, [&](const point& p) {
    return (random[p] * static_cast<double>(s.extents.at(static_cast<std::size_t>(p[1])) + 3)) - 2;
  });
}};

image values_at(const image& a, const image& at) {
  return generate({1, 1, at.extents[2]}, [&](const point& p) {
    return between(a, {at[{0, 0, p[2]}] + 0.5, at[{0, 1, p[2]}] + 0.5, at[{0, 2, p[2]}] + 0.5},
                   false);
  });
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
#define AVERAGES(row) row.tolerance(1e-5).returns<float>().whole_image().sees_every_axis()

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
      .REFERENCE(resized(a, (2 * a.extents[1]) + 1, (a.extents[2] / 3) + 1))
      .holds(keeps_flat | follows_offset)
      .python(
          "skimage.transform.resize(a, (*a.shape[:-2], 2 * a.shape[-2] + 1, a.shape[-1] // 3 + 1), "
          "order=1, preserve_range=True, anti_aliasing=True)");
  RESAMPLES(ROW("rescale", (intensity), cle::rescale(a, dst..., zyx(1, 2, 0.4))))
      .REFERENCE(resized(a, 2 * a.extents[1], std::lround(0.4 * static_cast<double>(a.extents[2]))))
      .holds(keeps_flat | follows_offset)
      .python("skimage.transform.rescale(a, zyx(1, 2, 0.4), anti_aliasing=True)");
  AVERAGES(
      ROW("downscale_local_mean", (intensity), cle::downscale_local_mean(a, dst..., zyx(2, 3, 4))))
      .REFERENCE(block_means(a, {2, 3, 4}))
      .holds(keeps_flat | follows_offset | follows_scale)
      .python("skimage.measure.block_reduce(a, zyx(2, 3, 4), np.nanmean, np.nan)");
  AVERAGES(ROW("pyramid_reduce", (intensity), cle::pyramid_reduce(a, dst...)))
      .REFERENCE(halved(a))
      .holds(keeps_flat | follows_offset | follows_scale)
      .python("skimage.transform.pyramid_reduce(a)");
  AVERAGES(ROW_2D("pyramid_expand", (intensity), cle::pyramid_expand(a, dst...)))
      .REFERENCE(level_blur(stretched(a, {1, 2 * a.extents[1], 2 * a.extents[2]})))
      .holds(keeps_flat | follows_offset | follows_scale)
      .python("skimage.transform.pyramid_expand(a)");
  AVERAGES(ROW("pyramid_gaussian", (intensity), std::move(cle::pyramid_gaussian(a, 2).back())))
      .REFERENCE(halved(halved(a)))
      .holds(keeps_flat | follows_offset | follows_scale)
      .python("list(skimage.transform.pyramid_gaussian(a, 2))[-1]");
  AVERAGES(ROW("pyramid_laplacian", (intensity), std::move(cle::pyramid_laplacian(a, 1).back())))
      .REFERENCE(each_pixel(halved(a), level_blur(halved(a)), std::minus{}))
      .holds(flat_gives_zero | ignores_offset | follows_scale)
      .python("list(skimage.transform.pyramid_laplacian(a, 1))[-1]");
  RESAMPLES(ROW_2D("warp", (intensity, field), cle::warp(a, b, dst...)))
      .REFERENCE(warped(a, b))
      .fits_no_tile()
      .python("ndimage.map_coordinates(a, np.indices(a.shape) + b, order=1, mode='grid-constant')");
  RESAMPLES(ROW_3D("map_coordinates", (intensity, coordinates), cle::map_coordinates(a, b, dst...)))
      .REFERENCE(values_at(a, b))
      .python("ndimage.map_coordinates(a, b, order=1, mode='grid-constant')");
  ROW("spline_filter", (intensity), cle::spline_filter(a, dst...))
      .REFERENCE(cubic_coefficients(a))
      .tolerance(1e-5)
      .returns<float>()
      .holds(keeps_flat | follows_offset | follows_scale | commutes)
      .stays_within(14)
      .python("ndimage.spline_filter(a)");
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
