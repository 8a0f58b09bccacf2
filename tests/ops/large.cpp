#include <cstdint>
#include <vector>

#include "reference.hpp"

using namespace reference;

TEST_CASE("past 2^31 and 2^32 voxels, an object in the last slice is found and measured") {
  const cle::device chosen = cle::default_device();
  const cle::device_info& limits = chosen.info();
  if (!support::full()) SKIP("only under --full");
  if (limits.max_buffer_bytes < (std::size_t{17} << 30U)) SKIP("the device is too small");

  for (const std::size_t depth : {515U, 1027U}) {
    CAPTURE(depth);
    auto volume = cle::create<std::uint8_t>(cle::shape{depth, 2047, 2049});
    cle::add_image_and_scalar(volume, volume, -255);  // saturates whatever was there to 0
    const auto square = support::random_pixels<std::uint8_t>(cle::shape{9, 9}, 0, 200, 200);
    cle::push(square, volume.slice(0, 0).region({10, 20}, square.shape()));
    cle::push(square, volume.slice(0, depth - 1).region({2000, 2030}, square.shape()));

    CHECK(pulled(cle::histogram(volume, 2)) ==
          std::vector<std::uint64_t>{volume.size() - 162, 162});
    const auto table = cle::labels_statistics(cle::gauss_otsu_labeling(volume, 0.5), volume,
                                              {.include_background = true});
    REQUIRE(table.size() == 3);
    CHECK(table[0].area == volume.size() - table[1].area - table[2].area);
    CHECK(table[2].area == table[1].area);
    CHECK(table[2].sum_intensity == 81 * 200);
    CHECK(table[2].mass_center == std::array{static_cast<double>(depth - 1), 2004.0, 2034.0});
    cle::default_device().trim();
  }
}

TEST_CASE("past 2^32 voxels, labels in the last slice are located and edited") {
  if (!support::full()) SKIP("only under --full");
  if (cle::default_device().info().max_buffer_bytes < (std::size_t{17} << 30U)) {
    SKIP("the device is too small");
  }
  auto labels = cle::create<std::uint8_t>(cle::shape{1027, 2047, 2049});
  cle::set(labels, 0);
  cle::set(labels.region({1026, 2000, 2030}, {1, 2, 3}), 2);
  cle::set(labels.region({600, 7, 9}, {426, 1, 1}), 1);
  CHECK(pulled(cle::labelled_spots_to_pointlist(labels)) ==
        std::vector<std::uint32_t>{600, 7, 9, 1026, 2000, 2030});
  const auto table = cle::extended_labels_statistics(labels);
  CHECK(table.at(0).max_distance_to_centroid == 212.5);
  CHECK(table.at(1).covariance[1][1] == 0.25);
  CHECK(cle::maximum_of_all_pixels(cle::label_spots(labels)) == 432);
  cle::remove_labels_on_edges(labels, labels);
  CHECK(cle::sum_of_all_pixels(labels) == 426);
  cle::default_device().trim();
}

TEST_CASE("past 2^32 voxels, the last slice is moved and resampled") {
  if (!support::full()) SKIP("only under --full");
  if (cle::default_device().info().max_buffer_bytes < (std::size_t{5} << 30U)) {
    SKIP("the device is too small");
  }
  auto volume = cle::create<std::uint8_t>(cle::shape{1032, 2047, 2049});
  const auto square = support::random_pixels<std::uint8_t>(cle::shape{1, 9, 9}, 0);
  const auto expected = support::values_of(square);
  cle::paste(cle::push(square), volume, {1031, 2000, 2030});
  CHECK(pulled(cle::crop(volume, {1031, 2000, 2030}, {1, 9, 9})) == expected);
  CHECK(pulled(cle::transpose_xy(
            cle::transpose_xy(volume).region({1031, 2030, 2000}, {1, 9, 9}))) == expected);
  CHECK(pulled(cle::translate(volume, {0, 1, 2}).region({1031, 2001, 2032}, {1, 9, 9})) ==
        expected);
  cle::default_device().trim();
}

TEST_CASE("past 2^32 voxels, distances reach the last slice") {
  if (!support::full()) SKIP("only under --full");
  if (cle::default_device().info().max_buffer_bytes < (std::size_t{17} << 30U)) {
    SKIP("the device is too small");
  }
  constexpr std::size_t last = 1028;
  auto labels = cle::create<std::uint8_t>(cle::shape{last + 1, 2047, 2049});
  cle::set(labels, 0);
  cle::set(labels.region({3, 4, 5}, {1, 1, 1}), 1);
  cle::set(labels.region({last - 2, 2043, 2042}, {1, 1, 1}), 2);
  {
    auto distances = cle::distance_transform(labels == 0);
    CHECK(pulled(distances.region({last, 4, 5}, {1, 1, 1})).at(0) == float{last - 3});
    CHECK(pulled(distances.region({last, 2046, 2048}, {1, 1, 1})).at(0) == 7);
  }
  cle::default_device().trim();
  auto balls = cle::expand_labels(labels, 2);
  CHECK(cle::sum_of_all_pixels(balls) == 99);  // 33 voxels of each label
  CHECK(pulled(balls.region({last, 2043, 2041}, {1, 1, 3})) == std::vector<std::uint8_t>{0, 2, 0});
  cle::default_device().trim();
}

TEST_CASE("past 2^32 voxels, floods run from the first slice to the last") {
  if (!support::full()) SKIP("only under --full");
  if (cle::default_device().info().max_buffer_bytes < (std::size_t{17} << 30U)) {
    SKIP("the device is too small");
  }
  constexpr std::size_t depth = 1029;
  auto tube = cle::create<std::uint8_t>(cle::shape{depth, 2047, 2049});
  cle::set(tube, 0);
  cle::set(tube.region({0, 2000, 2030}, {depth, 1, 1}), 7);
  auto seeds = cle::create_like<std::uint8_t>(tube);
  cle::set(seeds, 0);
  cle::set(seeds.region({0, 2000, 2030}, {1, 1, 1}), 1);
  cle::set(seeds.region({depth - 1, 2000, 2030}, {1, 1, 1}), 2);
  CHECK(cle::sum_of_all_pixels(cle::reconstruction(seeds, tube)) == 2 * depth);
  CHECK(cle::sum_of_all_pixels(cle::local_maxima(tube, cle::connectivity::sphere)) == depth);
  cle::default_device().trim();
  cle::watershed(tube, seeds, seeds, {.mask = tube});
  CHECK(cle::sum_of_all_pixels(seeds) == depth + (depth / 2));
  cle::default_device().trim();

  // A hollow cube, and a cup that is open to the last slice.
  for (const std::size_t x : {10U, 20U}) {
    cle::set(tube.region({depth - 3, 2040, x}, {3, 3, 3}), 1);
    cle::set(tube.region({depth - 2, 2041, x + 1}, {x / 10, 1, 1}), 0);
  }
  CHECK(cle::sum_of_all_pixels(cle::binary_fill_holes(tube)) == depth + 27 + 25);
  cle::default_device().trim();
}

TEST_CASE("a size that overflows is refused before allocation") {
  constexpr std::size_t huge = std::size_t{1} << 22U;
  REQUIRE_FAILS(cle::create(cle::shape{huge, huge, huge}), cle::shape_error, "overflows");
}
