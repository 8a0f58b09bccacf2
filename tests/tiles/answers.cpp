// Numbers, thresholds, projections and resampled volumes in tiles are those of one array.

#include <cstdint>
#include <limits>
#include <type_traits>

#include "comparison.hpp"
#include "ops/reference.hpp"

using whole::twin;

namespace {

/// Dim noise with some bright pixels; reals have a gap and an outlier too.
template <class T>
cle::host_array<T, 3> specimen(const cle::shape<3>& extents, unsigned seed) {
  auto pixels = support::random_pixels<T>(extents, seed, 5, 40);
  for (std::size_t i = 0; i < pixels.size(); i += 7) pixels[i] = static_cast<T>(pixels[i] + 70);
  if constexpr (std::is_floating_point_v<T>) {
    std::fill_n(pixels.begin(), extents[2] + 3, std::numeric_limits<T>::quiet_NaN());
    if (seed % 2 == 1) pixels[pixels.size() - 1] = 1e7;
  }
  return pixels;
}

template <class Check>
void for_specimens(const Check& check) {
  reference::for_pixel_types<std::uint16_t, float>([&]<class T>(T) {
    for (unsigned seed = 0; seed < (support::full() ? 4 : 2); ++seed) {
      whole::dice roll(seed + 50);
      const cle::shape<3> extents{roll.from(4, 9), roll.from(12, 23), roll.from(25, 41)};
      CAPTURE(seed, extents, sizeof(T));
      check(twin(specimen<T>(extents, seed), whole::cut(roll, extents)));
    }
  });
}

}  // namespace

TEST_CASE("percentiles, sums and every global threshold") {
  for_specimens([](const auto& image) {
    CHECK_TILED(cle::percentile(a, 31.7), image);
    CHECK_TILED_TO(1e-13, static_cast<double>(cle::sum_of_all_pixels(a)), image, image, image);
    CHECK_TILED_TO(1e-13, cle::mean_of_all_pixels(a), image, image, image);
    CHECK_TILED_TO(1e-12, cle::standard_deviation_of_all_pixels(a, {.ddof = 1}), image, image,
                   image);
    whole::check_numbers(cle::center_of_mass(image.tiles), cle::center_of_mass(image.array), 1e-12);
    CHECK_TILED_TO(1e-12, cle::threshold_li_value(a), image, image, image);
    CHECK_TILED(cle::threshold_triangle(a), image);
    CHECK_TILED(cle::threshold_value(a, cle::threshold_method::isodata), image);
    CHECK_TILED(cle::threshold_yen_value(a), image);
    CHECK_TILED(cle::threshold_mean(a), image);
    CHECK_TILED(cle::threshold_multiotsu(a, 3), image);
  });
  const cle::tiled_volume huge(std::vector<std::int64_t>{INT64_MIN, -5, 2}, {.largest_tile = {1}});
  CHECK(cle::sum_of_all_pixels(huge) == INT64_MIN);
}

TEST_CASE("projections along each axis") {
  for_specimens([](const auto& image) {
    CHECK_TILED(cle::maximum_z_projection(a), image);
    CHECK_TILED(cle::minimum_x_projection(cle::minimum_y_projection(a)), image);
    CHECK_TILED(cle::x_position_of_maximum_x_projection(a), image);
    CHECK_TILED_TO(1e-6, cle::sum_y_projection(a), image, image, image);
    CHECK_TILED_TO(1e-6, cle::mean_x_projection(a), image, image, image);
    CHECK_TILED_TO(1e-6, cle::std_z_projection(a, {.ddof = 1}), image, image, image);
  });
}

TEST_CASE("resampled volumes have the pixels of resampled arrays") {
  for (unsigned seed = 0; seed < whole::seeds(3); ++seed) {
    whole::dice roll(seed + 60);
    const cle::shape<3> extents{roll.from(9, 14), roll.from(20, 30), roll.from(70, 90)};
    const twin image(support::random_pixels<float>(extents, seed),
                     {.largest_tile = {roll.from(5, 9), 14, 17}});
    const auto method = static_cast<cle::interpolation>(seed % 3);
    const auto edge = static_cast<cle::border>(seed % 5);
    CAPTURE(seed, extents, method, edge);
    CHECK_TILED(cle::rigid_transform(a, {1.5, -9, 30.25}, {33, 5, -12},
                                     {.interpolation = method, .border = edge, .constant = 7}),
                image);
    CHECK_TILED(cle::affine_transform(a, {1, 0, 0, 0, 0.2, 0.5, 0, 3, 0, 0, 0.3, -2, 0, 0, 0, 1},
                                      {.interpolation = method, .resize = true}),
                image);
    if (seed % 3 != 1) continue;
    CHECK_TILED(cle::make_isotropic(a, {1.3, 0.5, 0.5}), image);
    CHECK_TILED(cle::resize(a, {5, 41, 19}), image);
    CHECK_TILED(cle::deskew_y(a, 32, {.voxel_size = {1.7, 1, 1}}), image);
    CHECK_TILED(cle::rescale(a, {1, 0.4, 1.3}), image);
    CHECK_TILED(cle::pyramid_reduce(a), image);
    CHECK_TILED(cle::downscale_local_mean(a, {2, 3, 4}), image);
    CHECK_TILED(cle::translate(a, {0, 0.4, -40.3}, {cle::interpolation::quintic, {}, 7}), image);
    CHECK_TILED(cle::translate(a, {0.5, 9, -40.3}, {cle::interpolation::quadratic, {}, 7, true}),
                image);
  }
}

TEST_CASE("shrinking stays within a budget, and no result is written over what it reads") {
  auto pixels = support::random_pixels<float>(cle::shape{30, 60, 200}, 1);
  const auto expected = cle::resize(cle::push(pixels), {10, 15, 50});
  constexpr std::size_t budget = 300'000;
  const cle::tiled_volume volume(pixels, {.memory_budget = budget});
  whole::check_same(cle::resize(volume, {10, 15, 50}), expected);
  REQUIRE_FAILS(cle::pull(cle::translate(volume, {0, 0, 3}), pixels), cle::argument_error,
                "overlaps");
}
