// Distances and floods in tiles are those of one array.

#include <cstdint>
#include <limits>

#include "comparison.hpp"

using whole::speckles;
using whole::twin;

namespace {

constexpr auto box = cle::connectivity::box;
constexpr auto sphere = cle::connectivity::sphere;
constexpr double infinity = std::numeric_limits<double>::infinity();

cle::host_array<std::uint32_t, 3> scattered_ids(const cle::shape<3>& extents, unsigned seed,
                                                std::uint32_t one_in) {
  auto ids = support::random_pixels<std::uint32_t>(extents, seed, 0, 9 * one_in);
  for (std::uint32_t& id : ids) id = id < 10 ? id * 477'218'588U : 0;
  return ids;
}

}  // namespace

TEST_CASE("distances and expanded labels are exact, however far they reach") {
  for (unsigned seed = 0; seed < whole::seeds(6); ++seed) {
    whole::dice roll(seed);
    cle::shape<3> extents = roll.shape();
    if (seed % 6 > 3) extents[seed % 2] = extents[std::size_t{2} * (seed % 2)] = 1;
    const cle::tile_options options = whole::cut(roll, extents);
    CAPTURE(seed, extents, options.largest_tile);
    const twin mask(speckles(extents, seed, seed == 1 ? 100 : 99), options);
    const twin ids(scattered_ids(extents, seed, 150), options);
    const cle::distance_options how{
        .spacing = seed % 2 == 0 ? cle::voxel_spacing{0.29, 0.1083, 0.1083} : 1};
    CHECK_TILED(cle::distance_transform(a, how), mask);
    CHECK_TILED(cle::expand_labels(a, seed % 3 == 0 ? infinity : 2.5, how), ids);
  }
  auto row = speckles({1, 3, 33'000}, 0, 100);
  row(0, 0, 5) = 0;
  const twin far(std::move(row), {.largest_tile = {1, 2, 9000}});
  if (support::full()) CHECK_TILED(cle::distance_transform(a), far);
}

TEST_CASE("reconstructions, extrema and holes", "[threads]") {
  for (unsigned seed = 0; seed < whole::seeds(4); ++seed) {
    whole::dice roll(seed + 10);
    const cle::shape<3> extents = roll.shape();
    const cle::tile_options options = whole::cut(roll, extents);
    const cle::connectivity by = seed % 2 == 0 ? box : sphere;
    CAPTURE(seed, extents, options.largest_tile);
    auto heights = whole::hills(extents, seed);
    for (float& height : heights) height = std::round(height / 3);  // for plateaus
    heights[heights.size() / 2] = std::numeric_limits<float>::quiet_NaN();
    const twin lowered(cle::pull(cle::push(heights) - 2), options);
    const twin image(std::move(heights), options);
    CHECK_TILED_TO(0, cle::reconstruction(a, b, {.connectivity = by}), lowered, image, image);
    CHECK_TILED_TO(0, cle::reconstruction(a, b, {cle::reconstruction_method::erosion}), image,
                   lowered, image);
    CHECK_TILED(seed % 4 < 2 ? cle::h_maxima(a, 2, by) : cle::h_minima(a, 2, by), image);
    CHECK_TILED(seed % 4 < 2 ? cle::local_minima(a, by) : cle::local_maxima(a, by), image);
    const twin sponge(speckles(extents, seed, by == box ? 88 : 65), options);
    CHECK_TILED(cle::binary_fill_holes(a, by), sponge);
  }
}

TEST_CASE("watersheds, with plateaus, masks and lines") {
  for (unsigned seed = 0; seed < whole::seeds(6); ++seed) {
    whole::dice roll(seed + 20);
    const cle::shape<3> extents = roll.shape();
    const cle::tile_options options = whole::cut(roll, extents);
    const cle::connectivity by = seed % 2 == 0 ? box : sphere;
    CAPTURE(seed, extents, options.largest_tile);
    auto heights = whole::hills(extents, seed);
    for (float& height : heights) height = seed % 3 == 0 ? height : std::round(height / 9);
    const twin image(std::move(heights), options);
    const twin markers(scattered_ids(extents, seed, 200), options);
    const twin mask(speckles(extents, seed + 1, by == box ? 30 : 60), options);
    CHECK_TILED_TO(0, cle::watershed(a, b, {.connectivity = by, .watershed_line = seed % 4 < 2}),
                   image, markers, mask);
    CHECK_TILED_TO(0, cle::watershed(a, b, {.mask = c, .connectivity = by}), image, markers, mask);
  }
}

TEST_CASE("a flood follows a spiral through every tile, again and again") {
  const cle::shape<3> extents{2, 23, 27};
  const cle::tile_options options{.largest_tile = {1, 8, 9}};
  const twin corridor(whole::spiral(extents), options);
  auto start = speckles(extents, 0, 0);
  start[0] = 1;
  const twin seed(start.clone(), options);
  start(1, 10, 13) = 2;
  const twin ends(std::move(start), options);
  CHECK(cle::sum_of_all_pixels(
            cle::reconstruction(seed.tiles, corridor.tiles, {.connectivity = sphere})) ==
        cle::sum_of_all_pixels(corridor.array));
  CHECK_TILED_TO(0, cle::watershed(a, b, {.mask = a}), corridor, ends, ends);
  CHECK_TILED(cle::binary_fill_holes(a), corridor);
}

TEST_CASE("the manual's pair of discs is split at its waist") {
  cle::host_array<std::uint8_t, 3> discs({1, 21, 37});
  for (std::size_t y = 0; y < 21; ++y) {
    for (std::size_t x = 0; x < 37; ++x) {
      const double from_middle = std::abs(static_cast<double>(x) - 17.5);
      discs(0, y, x) = std::hypot(static_cast<double>(y) - 10, from_middle - 7) < 8 ? 1 : 0;
    }
  }
  const cle::tiled_volume mask(discs, {.largest_tile = {1, 8, 12}});

  const auto depth = cle::distance_transform(mask);
  const auto seeds = cle::connected_component_labeling(cle::h_maxima(depth, 1));
  const auto valleys = depth.map([](const auto& tile) { return -tile; });
  const auto cells = cle::remove_small_labels(cle::watershed(valleys, seeds, {.mask = mask}), 20);
  const cle::table shapes = cle::measure_objects(cells, {cle::property::area});

  const double half = static_cast<double>(cle::sum_of_all_pixels(mask)) / 2;
  whole::check_numbers(shapes.numbers("area"), std::vector{half, half});
}

TEST_CASE("nuclei are split within a budget as in one array") {
  const cle::shape<3> extents{support::full() ? 31U : 1U, 90, 150};
  const auto noise = cle::push(support::random_pixels<float>(extents, 2));
  const auto blobs = cle::gaussian_blur(noise, 3);
  const auto pixels = cle::pull(cle::where(blobs > cle::percentile(blobs, 80), 900, 100) + noise);
  const std::size_t budget = (support::full() ? 4000U : 260U) << 10U;
  const twin image(pixels.clone(), {.memory_budget = budget});
  const auto expected = cle::segment_nuclei(image.array, {.diameter = 9});
  CHECK(cle::maximum_of_all_pixels(expected) > 20);

  const cle::device device = cle::default_device();
  const std::size_t before = device.memory().used_bytes;
  device.reset_peak_memory();
  const auto labels = cle::segment_nuclei(image.tiles, {.diameter = 9});
  CHECK(device.memory().peak_bytes - before <= budget);
  whole::check_same(labels, expected);
}

TEST_CASE("floods refuse what arrays refuse, and compact basins") {
  const cle::tiled_volume low(speckles({3, 4, 5}, 1, 30), {.largest_tile = {2, 2, 5}});
  const cle::tiled_volume other(speckles({3, 4, 5}, 2, 30));
  REQUIRE_FAILS(cle::reconstruction(low, other), cle::argument_error, "cannot be above");
  REQUIRE_FAILS(cle::h_maxima(low, 0), cle::argument_error, "h is 0");
  REQUIRE_FAILS(cle::expand_labels(low, -1), cle::argument_error, "0 or more");
  REQUIRE_FAILS(cle::watershed(low, other, {.compactness = 1}), cle::argument_error,
                "in tiles it must be 0");
  REQUIRE_FAILS(cle::watershed(low, cle::tiled_volume(speckles({3, 4, 6}, 1, 9))), cle::shape_error,
                "markers has shape");

  const cle::tiled_volume none(speckles({4, 0, 3}, 0, 0));
  CHECK(cle::pull(cle::watershed(cle::distance_transform(none), cle::h_maxima(none, 1))).shape() ==
        none.shape());
}
