// Kernels of the collection, from each family, against plain loops on the host.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numbers>
#include <vector>

#include <clespan/clij/registry.hpp>
#include <clespan/core.hpp>

#include "launch/pixels.hpp"
#include "support/support.hpp"

using cle::clij::registry;
using support::check_pixels;
using support::filled;
using support::random_pixels;
using support::sampled;
using u8 = std::uint8_t;
using u16 = std::uint16_t;
using i16 = std::int16_t;
using u32 = std::uint32_t;

namespace {

constexpr cle::shape plane{5, 7};
constexpr cle::shape volume{3, 5, 7};
constexpr auto image = cle::memory_type::image;

cle::kernel only(const cle::kernel_source& file, const cle::program_options& options = {}) {
  return cle::program(file, options).kernel();
}

// Linear interpolation between pixel centres, with zeros outside.
double interpolate(const sampled& pixels, double z, double y, double x) {
  const auto whole = [](double at) { return static_cast<int>(std::floor(at)); };
  double sum = 0;
  for (const int k : {whole(z), whole(z) + 1}) {
    for (const int j : {whole(y), whole(y) + 1}) {
      for (const int i : {whole(x), whole(x) + 1}) {
        const double weight = (1 - std::abs(z - k)) * (1 - std::abs(y - j)) * (1 - std::abs(x - i));
        if (pixels.contains(k, j, i)) sum += weight * pixels(k, j, i);
      }
    }
  }
  return sum;
}

// Texture units weigh neighbours in steps of 1/256; the pixels here are at most 100.
constexpr double texture_tolerance = 1.0;

}  // namespace

TEST_CASE("arithmetic") {
  const auto signed_pixels = random_pixels<i16>(plane, 1, -400, 400);
  const sampled s(signed_pixels);
  auto bytes = filled<u8>(plane, 9);
  only(registry["absolute_2d_x"])(cle::push(signed_pixels), bytes);
  check_pixels(bytes, [&](int, int y, int x) { return std::min(std::abs(s(0, y, x)), 255.0); });

  const auto first = random_pixels<u8>(volume, 2);
  const auto second = random_pixels<float>(volume, 3);
  const sampled a(first);
  const sampled b(second);
  auto sum = filled<float>(volume, 9);
  only(registry["add_images_weighted_3d_x"])(cle::push(first), cle::push(second), sum, 2, -0.5);
  check_pixels(sum, [&](int z, int y, int x) { return (2 * a(z, y, x)) - (b(z, y, x) / 2); }, 1e-4);

  const auto base = random_pixels<float>(plane, 4, 1, 9);
  auto reals = filled<float>(plane, 9);
  only(registry["power_2d_x"])(cle::push(base), reals, 1.5f);
  check_pixels(
      reals, [p = sampled(base)](int, int y, int x) { return std::pow(p(0, y, x), 1.5); }, 1e-3);

  const auto right = random_pixels<u8>(cle::shape{7, 3}, 5);
  auto product = filled<float>(cle::shape{5, 3}, 9);
  only(registry["multiply_matrix_x"])(product, cle::push(signed_pixels), cle::push(right));
  check_pixels(product, [&, r = sampled(right)](int, int y, int x) {
    double dot = 0;
    for (int i = 0; i < 7; ++i) dot += s(0, y, i) * r(0, i, x);
    return dot;
  });
}

TEST_CASE("comparisons and masks") {
  const auto first = random_pixels<u8>(plane, 1, 0, 2);
  const auto second = random_pixels<u16>(plane, 2, 0, 2);
  const sampled a(first);
  const sampled b(second);
  auto mask = filled<u8>(plane, 9);
  only(registry["binary_and_2d_x"])(cle::push(first), cle::push(second), mask);
  check_pixels(mask, [&](int, int y, int x) { return a(0, y, x) > 0 && b(0, y, x) > 0; });
  only(registry["equal_2d_x"])(cle::push(first), cle::push(second), mask);
  check_pixels(mask, [&](int, int y, int x) { return a(0, y, x) == b(0, y, x); });
  only(registry["greater_constant_2d_x"])(cle::push(first), 1, mask);
  check_pixels(mask, [&](int, int y, int x) { return a(0, y, x) > 1; });

  const auto stack = random_pixels<i16>(volume, 3, -9, 9);
  auto masked = filled<i16>(volume, 99);
  only(registry["mask_stack_with_plane_3d_x"])(cle::push(stack), cle::push(first), masked);
  check_pixels(masked, [&, s = sampled(stack)](int z, int y, int x) {
    return a(0, y, x) > 0 ? s(z, y, x) : 0;
  });

  // This file gives src2 the type macro of src1, so its extents are compiled in.
  const auto other = random_pixels<u8>(plane, 4);
  const cle::kernel replace = only(registry["replace_pixels_if_zero_x"]);
  replace(cle::push(first), cle::push(other), mask);
  check_pixels(mask, [&, o = sampled(other)](int, int y, int x) {
    return a(0, y, x) > 0 ? a(0, y, x) : o(0, y, x);
  });
  REQUIRE_FAILS(replace(cle::push(first), cle::push(second), mask), cle::argument_error,
                "(src2) must be a buffer of uint8");
}

TEST_CASE("filters") {
  const auto pixels = random_pixels<u8>(plane, 1);
  const sampled p(pixels);
  const auto src = cle::push(pixels);
  auto dst = filled<float>(plane, 9);

  const auto weights = random_pixels<float>(cle::shape{3, 5}, 2, -1, 1);
  only(registry["convolve_2d_x"])(src, cle::push(weights), dst);
  check_pixels(
      dst,
      [&, w = sampled(weights)](int, int y, int x) {
        double sum = 0;
        for (int n = 0; n < 15; ++n)
          sum += w(0, n / 5, n % 5) * p(0, y + (n / 5) - 1, x + (n % 5) - 2);
        return sum;
      },
      1e-3);

  only(registry["gaussian_blur_separable_2d_x"])(dst, src, 1, 7, 1.5f);
  check_pixels(
      dst,
      [&](int, int y, int x) {
        double sum = 0;
        double total = 0;
        for (int step = -3; step <= 3; ++step) {
          sum += std::exp(-step * step / 4.5) * p(0, y + step, x);
          total += std::exp(-step * step / 4.5);
        }
        return sum / total;
      },
      1e-3);

  only(registry["laplace_diamond_2d_x"])(dst, src);
  check_pixels(dst, [&](int, int y, int x) {
    return (4 * p(0, y, x)) - p(0, y - 1, x) - p(0, y + 1, x) - p(0, y, x - 1) - p(0, y, x + 1);
  });

  only(registry["sobel_2d_x"])(dst, src);
  check_pixels(
      dst,
      [&](int, int y, int x) {
        double across = 0;
        double down = 0;
        for (const int side : {-1, 0, 0, 1}) {
          across += p(0, y + side, x + 1) - p(0, y + side, x - 1);
          down += p(0, y + 1, x + side) - p(0, y - 1, x + side);
        }
        return std::hypot(across, down);
      },
      1e-3);

  only(registry["median_box_2d_x"], {.defines = {{"MAX_ARRAY_SIZE", 15}}})(dst, src, 5, 3);
  check_pixels(dst, [&](int, int y, int x) {
    std::vector<double> window;
    window.reserve(15);
    for (int n = 0; n < 15; ++n) window.push_back(p(0, y + (n / 5) - 1, x + (n % 5) - 2));
    std::sort(window.begin(), window.end());
    return window[7];
  });

  const auto stack = random_pixels<i16>(volume, 3, -99, 99);
  const sampled s(stack);
  auto deep = filled<i16>(volume, 9);
  only(registry["maximum_separable_3d_x"])(deep, cle::push(stack), 2, 3, 0);
  check_pixels(deep, [&](int z, int y, int x) {
    return std::max({s(z - 1, y, x), s(z, y, x), s(z + 1, y, x)});
  });
  only(registry["gradient_z_3d_x"])(deep, cle::push(stack));
  check_pixels(deep, [&](int z, int y, int x) { return s(z + 1, y, x) - s(z - 1, y, x); });
}

TEST_CASE("morphology") {
  auto spots = filled<u8>(plane, 0);
  cle::push(std::vector<u8>{1}, spots.region({0, 6}, {1, 1}));
  only(registry["dilate_box_2d_x"])(spots, spots);
  check_pixels(spots, [](int, int y, int x) { return y <= 1 && x >= 5; });

  const auto solid = random_pixels<u8>(volume, 1, 0, 9);
  auto eroded = filled<u8>(volume, 9);
  only(registry["erode_sphere_3d_x"])(cle::push(solid), eroded);
  check_pixels(eroded, [s = sampled(solid)](int z, int y, int x) {
    return std::min({s(z, y, x), s(z - 1, y, x), s(z + 1, y, x), s(z, y - 1, x), s(z, y + 1, x),
                     s(z, y, x - 1), s(z, y, x + 1)}) > 0;
  });
}

TEST_CASE("projections and histograms") {
  const auto stack = random_pixels<i16>(volume, 1, -900, -1);
  const sampled s(stack);
  const auto src = cle::push(stack);
  const auto highest = [&](int, int y, int x) {
    return std::max({s(0, y, x), s(1, y, x), s(2, y, x)});
  };
  auto top = filled<i16>(plane, 9);
  only(registry["maximum_z_projection_x"])(top, src);
  check_pixels(top, highest);

  auto peak = filled<float>(plane, 9);
  auto where = filled<u8>(plane, 9);
  only(registry["arg_maximum_z_projection_x"])(peak, where, src);
  check_pixels(peak, highest);
  check_pixels(where, [&](int, int y, int x) {
    int z = 0;
    while (s(z, y, x) != highest(0, y, x)) ++z;
    return z;
  });

  auto sums = filled<int>(cle::shape{5, 3}, 9);
  only(registry["sum_x_projection_x"])(sums, src);
  check_pixels(sums, [&](int, int y, int z) {
    double sum = 0;
    for (int x = 0; x < 7; ++x) sum += s(z, y, x);
    return sum;
  });

  auto means = filled<float>(cle::shape{3, 7}, 9);
  only(registry["mean_y_projection_x"])(means, src);
  check_pixels(
      means,
      [&](int, int z, int x) {
        return (s(z, 0, x) + s(z, 1, x) + s(z, 2, x) + s(z, 3, x) + s(z, 4, x)) / 5;
      },
      1e-3);

  const auto levels = random_pixels<u8>(plane, 2, 0, 4);
  auto per_row = filled<u32>(cle::shape{5, 1, 5}, 9);
  only(registry["histogram_2d_x"], {.defines = {{"NUMBER_OF_HISTOGRAM_BINS", 5}}})
      .over(cle::shape{5})(cle::push(levels), per_row, 0, 4, 1, 1);
  check_pixels(per_row, [l = sampled(levels)](int row, int, int bin) {
    int count = 0;
    for (int x = 0; x < 7; ++x) count += l(0, row, x) == bin ? 1 : 0;
    return count;
  });
}

TEST_CASE("layout and geometry") {
  const auto stack = random_pixels<u16>(volume, 1, 0, 60000);
  const sampled s(stack);
  const auto src = cle::push(stack);

  auto slice = filled<u16>(plane, 9);
  only(registry["copy_slice_from_3d_x"])(slice, src, 2);
  check_pixels(slice, [&](int, int y, int x) { return s(2, y, x); });

  auto box = filled<u16>(cle::shape{2, 3, 4}, 9);
  REQUIRE_FAILS(only(registry["crop_2d_x"])(box, src, 3, 2), cle::shape_error,
                "never reads get_global_id(2)");
  only(registry["crop_3d_x"])(box, src, 3, 2, 1);
  check_pixels(box, [&](int z, int y, int x) { return s(z + 1, y + 2, x + 3); });

  // It takes its extents from the global size, which therefore must not be rounded up.
  auto flipped = filled<u16>(volume, 9);
  only(registry["flip_3d_x"])(src, flipped, true, false, true);
  check_pixels(flipped, [&](int z, int y, int x) { return s(2 - z, y, 6 - x); });

  auto transposed = filled<u16>(cle::shape{7, 5, 3}, 9);
  only(registry["transpose_xz_3d_x"])(src, transposed);
  check_pixels(transposed, [&](int first, int y, int last) { return s(last, y, first); });

  auto turned = filled<u16>(cle::shape{7, 5}, 9);
  only(registry["rotate_clockwise_2d_x"])(turned, src.slice(0, 1));
  check_pixels(turned, [&](int, int row, int column) { return s(1, 4 - column, row); });

  auto canvas = filled<u16>(cle::shape{4, 6}, 9);
  only(registry["paste_2d_x"]).over(plane)(canvas, src.slice(0, 0), -3, 2);
  check_pixels(canvas, [&](int, int y, int x) { return y >= 2 && x < 4 ? s(0, y - 2, x + 3) : 9; });

  const auto shift = cle::push(std::vector<float>{1, 0, 2, 0, 1, -1});
  only(registry["affine_transform_2d_x"])(src.slice(0, 1), slice, shift);
  check_pixels(slice, [&](int, int y, int x) { return y >= 1 && x < 5 ? s(1, y - 1, x + 2) : 0; });
}

TEST_CASE("drawing") {
  auto ramp = filled<u8>(volume, 9);
  only(registry["set_ramp_y_3d_x"])(ramp);
  check_pixels(ramp, [](int, int y, int) { return y; });

  auto canvas = filled<u8>(plane, 9);
  only(registry["draw_box_2d_x"])(canvas, 2, 1, 5, 3, 300);
  check_pixels(canvas,
               [](int, int y, int x) { return x >= 2 && x <= 5 && y >= 1 && y <= 3 ? 255 : 9; });
}

TEST_CASE("labels and graphs") {
  const std::vector<u32> ids{1, 1, 0, 0, 0, 1, 3, 3, 4, 0, 0, 0, 0, 4, 0};
  auto labels = cle::create<u32>(cle::shape{3, 5});
  cle::push(ids, labels);
  const sampled l(cle::pull(labels));

  auto exists = filled<u8>(cle::shape{6}, 0);
  only(registry["flag_existing_labels_x"]).over(labels.shape())(exists, labels);
  check_pixels(exists, [](int, int, int id) { return id != 2 && id != 5; });

  auto mapped = filled<float>(labels.shape(), 9);
  only(registry["replace_intensities_x"])(mapped, labels,
                                          cle::push(std::vector<float>{0, 0.5, 1, 1.5, 2}));
  check_pixels(mapped, [&](int, int y, int x) { return l(0, y, x) / 2; });

  auto touching = filled<u8>(cle::shape{5, 5}, 0);
  only(registry["generate_touch_matrix_2d_x"]).over(labels.shape())(touching, labels);
  check_pixels(touching, [](int, int high, int low) {
    return (low == 0 && high != 0 && high != 2) || (low == 1 && high == 3) ||
           (low == 3 && high == 4);
  });

  // One of the three kernels of its file.
  auto kept = filled<u32>(cle::shape{5}, 1);
  cle::program(registry["exclude_labels_on_edges_3d_x"])["exclude_on_edges_y_3d"].over(
      cle::shape{1, 1, 5})(labels.reshape(cle::shape{1, 3, 5}), kept);
  check_pixels(kept, [](int, int, int id) { return id != 1 && id != 4; });

  const auto points = random_pixels<float>(cle::shape{2, 3}, 1);
  auto distances = filled<float>(cle::shape{4, 4}, 0);
  const auto list = cle::push(points);
  only(registry["generate_distance_matrix_x"]).over(cle::shape{3})(distances, list, list);
  check_pixels(
      distances,
      [p = sampled(points)](int, int j, int i) {
        const double apart =
            std::hypot(p(0, 0, i - 1) - p(0, 0, j - 1), p(0, 1, i - 1) - p(0, 1, j - 1));
        return i > 0 && j > 0 ? apart : 0;
      },
      1e-3);
}

TEST_CASE("kernels that only take images") {
  if (!cle::default_device().info().supports_images) SKIP("the device has no images");
  const auto flat = random_pixels<float>(plane, 1);
  const auto deep = random_pixels<float>(volume, 2);
  const sampled f(flat);
  const sampled d(deep);
  auto moved = filled<float>(plane, 9);

  only(registry["affine_transform_2d_interpolate_x"])(
      cle::push<image>(flat), moved, cle::push(std::vector<float>{1, 0, 0.25, 0, 1, -0.5}));
  check_pixels(
      moved, [&](int, int y, int x) { return interpolate(f, 0, y - 0.5, x + 0.25); },
      texture_tolerance);

  only(registry["apply_vectorfield_2d_interpolate_x"])(
      cle::push<image>(flat), filled<float>(plane, -0.25), filled<float>(plane, 0.375), moved);
  check_pixels(
      moved, [&](int, int y, int x) { return interpolate(f, 0, y + 0.375, x - 0.25); },
      texture_tolerance);

  auto warped = filled<float>(volume, 9);
  const std::vector<float> matrix{1, 0, 0, 0.5, 0, 1, 0, 0, 0, 0, 1, 0.75};
  only(registry["affine_transform_3d_interpolate_x"])(cle::push<image>(deep), warped,
                                                      cle::push(matrix));
  check_pixels(
      warped, [&](int z, int y, int x) { return interpolate(d, z + 0.75, y, x + 0.5); },
      texture_tolerance);

  auto rays = filled<float>(cle::shape{4, 3, 3}, 9);
  only(registry["reslice_radial_interpolate_3d_x"])(rays, cle::push<image>(deep), 50, 3, 2, 10, 1,
                                                    1);
  check_pixels(
      rays,
      [&](int ray, int z, int radius) {
        const double angle = ((50.0 * ray) + 10) * std::numbers::pi / 180;
        return interpolate(d, z, 2 + (std::cos(angle) * radius), 3 + (std::sin(angle) * radius));
      },
      texture_tolerance);
}
