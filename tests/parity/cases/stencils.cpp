#include <limits>

#include <clespan/ops/filter.hpp>
#include <clespan/ops/morphology.hpp>

#include "harness.hpp"

namespace {

constexpr auto box = cle::connectivity::box;
constexpr auto sphere = cle::connectivity::sphere;

void run_borders(const parity::cases& save, const std::string& name, cle::border mode) {
  const auto& plane = save.in.plane;
  save("median:" + name, cle::median(plane, 2, box, {mode, 50}));
  save("minimum_filter:" + name, cle::minimum_filter(plane, 7, sphere, {mode, 50}));
  save("laplace:" + name, cle::laplace(plane, sphere, {mode, 50}));
}

void run_cases(const parity::cases& save) {
  const parity::images& in = save.in;
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  const auto kernel = in.other_volume.region({0, 0, 0}, {3, 3, 5});
  const auto square = [](const std::vector<float>& values) {
    auto footprint = cle::create(cle::shape{1, 3, 3});
    cle::push(values, footprint);
    return footprint;
  };
  const auto cross = square({0, 1, 0, 1, 1, 1, 0, 1, 0});
  const auto lopsided = square({1, 1, 0, 0, 0, 1, 0, 0, 0});
  const auto& seeds = in.labels;
  save("minimum_filter", cle::minimum_filter(in.volume, {1, 2, 3}));
  save("minimum_filter:sphere", cle::minimum_filter(in.volume, {2, 3, 4}, sphere));
  save("maximum_filter", cle::maximum_filter(in.words, {1, 2, 3}));
  save("maximum_filter:sphere", cle::maximum_filter(in.words, {2, 3, 4}, sphere));
  save("mean_filter", cle::mean_filter(in.volume, {1, 2, 3}));
  save("mean_filter:sphere", cle::mean_filter(in.volume, {2, 3, 4}, sphere));
  save("variance_filter", cle::variance_filter(in.volume, {1, 2, 3}));
  save("variance_filter:sphere", cle::variance_filter(in.volume, {2, 3, 4}, sphere));
  save("standard_deviation", cle::standard_deviation(in.volume, {1, 2, 3}));
  save("standard_deviation:sphere", cle::standard_deviation(in.volume, {2, 3, 4}, sphere));
  save("median", cle::median(in.volume, {1, 2, 3}));
  save("median:sphere", cle::median(in.volume, {2, 3, 4}, sphere));
  save("mode", cle::mode(in.mask, {1, 2, 3}));
  save("mode:sphere", cle::mode(in.mask, {2, 3, 4}, sphere));
  save("grayscale_erode", cle::grayscale_erode(in.volume, {1, 2, 3}));
  save("grayscale_erode:sphere", cle::grayscale_erode(in.volume, {2, 3, 4}, sphere));
  save("grayscale_dilate", cle::grayscale_dilate(in.volume, {1, 2, 3}));
  save("grayscale_dilate:sphere", cle::grayscale_dilate(in.volume, {2, 3, 4}, sphere));
  save("grayscale_opening", cle::grayscale_opening(in.volume, {1, 2, 3}));
  save("grayscale_opening:sphere", cle::grayscale_opening(in.volume, {2, 3, 4}, sphere));
  save("grayscale_closing", cle::grayscale_closing(in.volume, {1, 2, 3}));
  save("grayscale_closing:sphere", cle::grayscale_closing(in.volume, {2, 3, 4}, sphere));
  save("top_hat", cle::top_hat(in.volume, {1, 2, 3}));
  save("top_hat:sphere", cle::top_hat(in.volume, {2, 3, 4}, sphere));
  save("bottom_hat", cle::bottom_hat(in.volume, {1, 2, 3}));
  save("bottom_hat:sphere", cle::bottom_hat(in.volume, {2, 3, 4}, sphere));
  save("binary_erode", cle::binary_erode(in.other_mask, {0, 1, 1}));
  save("binary_erode:sphere", cle::binary_erode(in.other_mask, {1, 1, 1}, sphere));
  save("binary_dilate", cle::binary_dilate(in.mask, {0, 1, 1}));
  save("binary_dilate:sphere", cle::binary_dilate(in.mask, {1, 1, 1}, sphere));
  save("binary_opening", cle::binary_opening(in.other_mask, {0, 1, 1}));
  save("binary_opening:sphere", cle::binary_opening(in.other_mask, {1, 1, 1}, sphere));
  save("binary_closing", cle::binary_closing(in.mask, {0, 1, 1}));
  save("binary_closing:sphere", cle::binary_closing(in.mask, {1, 1, 1}, sphere));
  save("median:3x3x3", cle::median(in.words, 1));
  save("median:5x5", cle::median(in.plane, 2));
  save("mean_filter:integers", cle::mean_filter(in.words, 1));
  save("median:skip_nan", cle::median(in.plane, 1, box, {cle::border::constant, nan, true}));
  save("gradient_x", cle::gradient_x(in.volume));
  save("gradient_y", cle::gradient_y(in.volume));
  save("gradient_z", cle::gradient_z(in.volume));
  save("laplace", cle::laplace(in.volume));
  save("sobel", cle::sobel(in.volume));
  save("large_hessian_eigenvalue", cle::large_hessian_eigenvalue(in.volume));
  save("small_hessian_eigenvalue", cle::small_hessian_eigenvalue(in.volume));
  save("detect_maxima", cle::detect_maxima(in.volume));
  save("detect_minima", cle::detect_minima(in.volume));
  save("laplace:2d", cle::laplace(in.plane));
  save("sobel:2d", cle::sobel(in.plane));
  save("small_hessian_eigenvalue:2d", cle::small_hessian_eigenvalue(in.plane));
  save("laplace:sphere", cle::laplace(in.volume, sphere));
  save("hessian_eigenvalues", cle::hessian_eigenvalues(in.volume)[1]);
  save("hessian_eigenvalues:2d", cle::hessian_eigenvalues(in.plane)[0]);
  save("detect_maxima:smoothed", cle::detect_maxima(in.volume, 1));
  save("clahe", cle::clahe(in.plane));
  save("clahe:3d", cle::clahe(in.volume, {5, 0.05, 0, 300}));
  save("convolve", cle::convolve(in.volume, kernel));
  save("convolve:even", cle::convolve(in.plane, in.other_plane.region({0, 0}, {2, 4})));
  save("local_cross_correlation", cle::local_cross_correlation(in.volume, kernel));
  save("erosion", cle::erosion(in.volume, lopsided));
  save("dilation", cle::dilation(in.volume, lopsided));
  save("opening", cle::opening(in.volume, cross));
  save("opening:lopsided", cle::opening(in.volume, lopsided));
  save("closing", cle::closing(in.volume, cross));
  save("closing:lopsided", cle::closing(in.volume, lopsided));
  save("binary_edge_detection", cle::binary_edge_detection(in.other_mask));
  save("binary_edge_detection:2d", cle::binary_edge_detection(in.plane_mask));
  save("binary_infsup", cle::binary_infsup(in.other_mask));
  save("binary_infsup:2d", cle::binary_infsup(in.plane_mask));
  save("binary_supinf", cle::binary_supinf(in.other_mask));
  save("binary_supinf:2d", cle::binary_supinf(in.plane_mask));
  save("nonzero_minimum", cle::nonzero_minimum(seeds));
  save("nonzero_minimum:sphere", cle::nonzero_minimum(seeds, sphere));
  save("nonzero_maximum", cle::nonzero_maximum(seeds));
  save("nonzero_maximum:sphere", cle::nonzero_maximum(seeds, sphere));
  save("onlyzero_overwrite_maximum", cle::onlyzero_overwrite_maximum(seeds));
  save("onlyzero_overwrite_maximum:sphere", cle::onlyzero_overwrite_maximum(seeds, sphere));
  run_borders(save, "reflect", cle::border::reflect);
  run_borders(save, "mirror", cle::border::mirror);
  run_borders(save, "wrap", cle::border::wrap);
  run_borders(save, "constant", cle::border::constant);
}

const parity::family known("stencils", run_cases);

}  // namespace
