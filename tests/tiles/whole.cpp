#include <array>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include <clespan/expr/operators.hpp>

#include "ops/reference.hpp"
#include "volumes.hpp"
#include "whole_volumes.hpp"

using support::values_of;
using whole::check_table;
using whole::speckles;

namespace {

constexpr std::array both_connectivities{cle::connectivity::box, cle::connectivity::sphere};

constexpr auto same = [](const auto& tile) { return tile.view(); };

/// The default device, and its twin if there is one.
std::vector<cle::device> like_devices() { return cle::process_group().own_devices(); }

cle::host_array<std::uint8_t, 3> mask_of(const cle::shape<3>& extents,
                                         const std::vector<cle::position<3>>& points) {
  auto mask = speckles(extents, 0, 0);
  for (const auto& at : points) mask(at[0], at[1], at[2]) = 1;
  return mask;
}

/// A few squares in a volume of zeros, which exists only where it is read.
struct sparse_volume {
  using value_type = std::uint8_t;
  static constexpr bool concurrent = true;

  cle::shape<3> extents;
  std::vector<cle::position<3>> squares;  // each 9 x 9 pixels of 200

  [[nodiscard]] cle::shape<3> shape() const { return extents; }

  void read(const cle::position<3>& origin, cle::region_view<std::uint8_t, 3> pixels) const {
    std::fill_n(pixels.data_handle(), pixels.size(), 0);
    for (const auto& corner : squares) {
      for (std::size_t i = 0; i < 81; ++i) {
        const std::array at{corner[0] - origin[0], corner[1] + (i / 9) - origin[1],
                            corner[2] + (i % 9) - origin[2]};
        if (at[0] < pixels.extent(0) && at[1] < pixels.extent(1) && at[2] < pixels.extent(2)) {
          pixels[at] = 200;
        }
      }
    }
  }
};

}  // namespace

TEST_CASE("the manual's pipeline") {
  const sparse_volume source{{30, 40, 50}, {{2, 5, 5}, {27, 25, 35}}};
  cle::host_array<std::uint32_t, 3> sink(source.shape());

  const cle::tiled_volume volume(source, {.memory_budget = 600'000});
  const auto blur = [](const auto& tile) { return cle::gaussian_blur(tile, 1.0); };
  const auto blurred = volume.map(blur);
  const auto mask = cle::threshold_otsu(blurred);
  const auto labels = cle::connected_component_labeling(mask);
  const auto objects = cle::labels_statistics(labels, volume);
  cle::pull(labels, sink);

  REQUIRE(objects.size() == 2);
  CHECK(objects[1].mass_center == std::array{27.0, 29.0, 39.0});
  CHECK(sink(27, 29, 39) == 2);
}

TEST_CASE("labels in tiles are those of a flood fill, for any seams", "[threads]") {
  for (unsigned seed = 0; seed < (support::full() ? 300U : 24U); ++seed) {
    whole::dice roll(seed);
    const auto mask = speckles(roll.shape(), seed, roll.from(3, 45));
    cle::tile_options options{.largest_tile = roll.tile_in(mask.shape())};
    if (seed % 3 == 0) options.devices = like_devices();
    const cle::connectivity neighbours = both_connectivities[seed % 2];
    CAPTURE(seed, mask.shape(), options.largest_tile);
    const auto expected = reference::components(reference::as_doubles(mask), mask.shape(),
                                                neighbours == cle::connectivity::box);

    volumes::recorded<std::uint32_t> sink(support::random_pixels<std::uint32_t>(mask.shape(), 1));
    CHECK(cle::connected_component_labeling(cle::tiled_volume(mask, options), sink, neighbours) ==
          std::ranges::max(expected));
    CHECK(values_of(sink.pixels) == expected);
    CHECK(sink.written_once());
    CHECK(sink.commits == 1);
  }
}

TEST_CASE("a pipeline under a budget gives the answers of one array") {
  const cle::device device = cle::default_device();
  for (unsigned seed = 0; seed < (support::full() ? 60U : 6U); ++seed) {
    whole::dice roll(seed);
    const cle::shape extents{roll.from(1, 30), roll.from(20, 60), roll.from(40, 90)};
    const auto pixels = support::random_pixels<std::uint16_t>(extents, seed, 0, 65535);
    const double sigma = static_cast<double>(roll.from(0, 6)) / 4;
    cle::tile_options options{.memory_budget = roll.from(250, 500) << 10U};
    if (seed % 3 == 0) options.devices = like_devices();
    CAPTURE(seed, extents, sigma, options.memory_budget);
    whole::check_pipeline(pixels, sigma, both_connectivities[seed % 2], options);
  }

  // A checkerboard has far more objects than the probes and the first table expect.
  auto board = speckles({9, 64, 96}, 0, 0);
  for (std::size_t i = 0; i < board.size() / 4; ++i) board[i] = ((i / 6144) + (i / 96) + i) % 2;
  constexpr std::size_t budget = 400 << 10U;
  const cle::tiled_volume volume(board, {.memory_budget = budget});
  const std::size_t before = device.memory().used_bytes;
  device.reset_peak_memory();
  const auto labels = cle::connected_component_labeling(volume, cle::connectivity::sphere);
  const auto table = cle::labels_statistics(labels, volume);
  CHECK(device.memory().peak_bytes - before <= budget);
  CHECK(labels.count() == board.size() / 8);
  const auto array = cle::push(board);
  check_table(table,
              cle::labels_statistics(
                  cle::connected_component_labeling(array, cle::connectivity::sphere), array));
}

TEST_CASE("labelling and pulling go on in smaller tiles if the planned ones do not fit") {
  const auto mask = speckles({60, 40, 50}, 9, 25);
  int failed = 0;
  const auto take_more = [&](const auto& pixels, const cle::tile<3>& where) {
    if (where.probe) return pixels.view();
    ++failed;
    const auto extra = cle::create(cle::shape{5 * pixels.size()}, pixels.stream());
    --failed;
    return pixels.view();
  };
  const auto greedy = cle::tiled_volume(mask, {.memory_budget = 500'000}).map(take_more);
  CHECK(values_of(cle::pull(cle::connected_component_labeling(greedy))) ==
        reference::components(reference::as_doubles(mask), mask.shape(), true));
  CHECK(failed > 0);

  failed = 0;
  auto copy = speckles(mask.shape(), 0, 0);
  cle::pull(greedy, copy, {0, 0, 0});
  CHECK(values_of(copy) == values_of(mask));
  CHECK(failed > 0);
}

TEST_CASE("steps on labels, and wide sinks, fit the budget that the labels were found in") {
  const auto mask = speckles({41, 50, 60}, 10, 2);
  const auto expected = reference::components(reference::as_doubles(mask), mask.shape(), true);
  constexpr std::size_t budget = 1 << 20;
  const cle::device device = cle::default_device();
  const std::size_t before = device.memory().used_bytes;
  device.reset_peak_memory();
  const cle::tiled_volume volume(mask, {.memory_budget = budget});

  volumes::recorded<std::uint64_t> wide(support::random_pixels<std::uint64_t>(mask.shape(), 1));
  const std::size_t count = cle::connected_component_labeling(volume, wide);
  CHECK(std::ranges::equal(wide.pixels, expected));
  CHECK(wide.written_once());
  CHECK(wide.commits == 1);

  const auto greedy = [](const auto& tile) {
    const auto hoard = cle::create(cle::shape{3 * tile.size()}, tile.stream());
    return tile.clone();
  };
  const auto copies = cle::connected_component_labeling(volume).map(greedy);
  CHECK(values_of(cle::pull(copies)) == expected);
  CHECK(cle::maximum_of_all_pixels(copies) == count);
  const auto table = cle::labels_statistics(copies, volume);
  CHECK(device.memory().peak_bytes - before <= budget);
  const auto array = cle::push(mask);
  check_table(table, cle::labels_statistics(cle::connected_component_labeling(array), array));
}

TEST_CASE("the budget that a refusal names is enough for every pass") {
  const auto pixels = support::random_pixels<float>(cle::shape{17, 18, 35}, 1);
  const auto mask_under = [&](std::size_t budget) {
    return cle::tiled_volume(pixels, {.memory_budget = budget}).map([](const auto& tile) {
      return tile > 80;
    });
  };
  const std::size_t needed =
      cle::plan_labeling(
          cle::tiled_volume(pixels, {.largest_tile = {4, 4, 4}}).map([](const auto& tile) {
            return tile > 80;
          }))
          .peak_bytes;
  REQUIRE_FAILS(cle::plan_labeling(mask_under(needed - 1)), cle::out_of_memory,
                "needs " + std::to_string(needed) + " bytes");
  REQUIRE_FAILS(cle::connected_component_labeling(mask_under(1000)), cle::out_of_memory,
                "needs " + std::to_string(needed) + " bytes");
  const auto labels = cle::connected_component_labeling(mask_under(needed));
  const auto array = cle::push(pixels);
  const auto expected = cle::connected_component_labeling(array > 80);
  CHECK(values_of(cle::pull(labels)) == values_of(cle::pull(expected)));
  check_table(cle::labels_statistics(labels, cle::tiled_volume(pixels)),
              cle::labels_statistics(expected, array), 1e-12);

  const auto under_wide_halo = [&](std::size_t budget) { return mask_under(budget).map(same, 99); };
  const std::size_t for_one_tile = cle::plan_labeling(under_wide_halo(0)).peak_bytes;
  CHECK(cle::connected_component_labeling(under_wide_halo(for_one_tile)).count() == labels.count());
}

TEST_CASE("a flood computes its tiles on devices of one kind", "[kinds]") {
  const std::vector<cle::device> all = cle::devices();
  if (all.front().name() == all.back().name()) SKIP("all devices are alike");
  std::atomic<bool> strayed{false};
  const auto note = [&](const auto& tile) {
    if (tile.device().name() != all.front().name()) strayed = true;
    return tile.view();
  };
  const auto mask = speckles({8, 9, 10}, 1, 20);
  const cle::tiled_volume volume(mask, {.devices = all, .largest_tile = {2, 9, 10}});
  CHECK(values_of(cle::pull(cle::reconstruction(volume.map(note), volume))) == values_of(mask));
  CHECK_FALSE(strayed);
}

TEST_CASE("objects meet across corners and edges of tiles, and cross a seam twice") {
  const cle::tile_options cubes{.largest_tile = {4, 4, 4}};
  const auto count = [&](const std::vector<cle::position<3>>& points, cle::connectivity by) {
    return cle::connected_component_labeling(cle::tiled_volume(mask_of({8, 8, 8}, points), cubes),
                                             by)
        .count();
  };
  for (std::size_t corner = 1; corner < 8; ++corner) {
    for (std::size_t start = 0; start < 8; ++start) {
      const auto around_centre = [](std::size_t bits) {
        return cle::position<3>{3 + (bits / 4), 3 + (bits / 2 % 2), 3 + (bits % 2)};
      };
      if (start > (start ^ corner)) continue;
      CAPTURE(start, corner);
      const std::vector pair{around_centre(start), around_centre(start ^ corner)};
      CHECK(count(pair, cle::connectivity::box) == 1);
      CHECK(count(pair, cle::connectivity::sphere) == (std::has_single_bit(corner) ? 1 : 2));
    }
  }
  CHECK(count({{0, 3, 0}, {0, 4, 0}, {0, 4, 1}, {0, 4, 2}, {0, 3, 2}}, cle::connectivity::sphere) ==
        1);
  CHECK(count({{3, 0, 7}, {4, 1, 0}}, cle::connectivity::box) == 2);
  CHECK(count({}, cle::connectivity::box) == 0);
}

TEST_CASE("ranges, histograms and thresholds are of the whole volume") {
  reference::for_pixel_types<std::uint16_t, float>([]<class T>(T) {
    auto pixels = support::random_pixels<T>(cle::shape{5, 11, 13}, 2, 20, 60);
    pixels[3] = 1;
    pixels[700] = 120;
    if constexpr (std::is_floating_point_v<T>) {
      std::fill_n(&pixels(2, 0, 0), 2 * 11 * 13, std::numeric_limits<T>::quiet_NaN());
      pixels[9] = std::numeric_limits<T>::infinity();
    }
    const cle::tiled_volume volume(pixels, {.devices = like_devices(), .largest_tile = {2, 6, 13}});
    const auto array = cle::push(pixels);
    CHECK(cle::minimum_of_all_pixels(volume) == 1);
    CHECK(cle::maximum_of_all_pixels(volume) == cle::maximum_of_all_pixels(array));
    for (const cle::histogram_options ends : {cle::histogram_options{}, {30}, {25.5, 50}}) {
      CHECK(cle::histogram(volume, 7, ends) == reference::pulled(cle::histogram(array, 7, ends)));
    }
    const cle::otsu_options other_bins{cle::otsu_binning::scikit_image};
    CHECK(cle::threshold_otsu_value(volume) == cle::threshold_otsu_value(array));
    CHECK(cle::threshold_otsu_value(volume, other_bins) ==
          cle::threshold_otsu_value(array, other_bins));
    auto mask = speckles(pixels.shape(), 0, 50);
    cle::threshold_otsu(volume, mask);
    CHECK(values_of(mask) == reference::pulled(cle::threshold_otsu(array)));
  });

  const std::vector<float> nothing(20, std::numeric_limits<float>::quiet_NaN());
  CHECK(std::isnan(cle::minimum_of_all_pixels(cle::tiled_volume(nothing, {.largest_tile = {7}}))));
  CHECK(cle::threshold_otsu_value(cle::tiled_volume(nothing)) == 0);
}

TEST_CASE("statistics of any labels are merged exactly") {
  const cle::shape extents{6, 15, 17};
  auto ids = support::random_pixels<std::uint32_t>(extents, 3, 0, 9);
  for (std::uint32_t& id : ids) id *= id == 9 ? 444'444'444U : 2U;
  const cle::tiled_volume labels(ids, {.devices = like_devices(), .largest_tile = {2, 8, 9}});
  const cle::statistics_options options{.include_background = true, .spacing = {4, 0.5, 0.25}};

  reference::for_pixel_types<std::int64_t, float>([&]<class T>(T) {
    using limits = std::numeric_limits<T>;
    constexpr bool real = std::is_floating_point_v<T>;
    auto pixels = support::random_pixels<T>(
        extents, 4, real ? static_cast<T>(-1) : limits::lowest(), real ? T{3} : (limits::max)());
    if constexpr (real) {
      // Each tile then has a fixed point of its own.
      for (std::size_t i = 0; i < pixels.size(); ++i) {
        pixels[i] =
            std::ldexp(pixels[i], std::array{0, 37, 35, -80, 3, 36}[i / 510 + (i % 17 / 9 * 3)]);
      }
      pixels[0] = limits::quiet_NaN();
      pixels[1500] = limits::infinity();
    }
    check_table(cle::labels_statistics(labels, cle::tiled_volume(pixels), options),
                cle::labels_statistics(cle::push(ids), cle::push(pixels), options),
                real ? 1e-12 : 0);
  });
  check_table(cle::labels_statistics(labels), cle::labels_statistics(cle::push(ids)));
}

TEST_CASE("steps chain, and an intensity may have steps of its own", "[threads]") {
  volumes::recorded<std::uint16_t> source(
      support::random_pixels<std::uint16_t>(cle::shape{9, 20, 21}, 5));
  const auto blur = [](const auto& tile) { return cle::gaussian_blur(tile, 0.75); };
  const cle::tiled_volume volume(source, {.devices = like_devices(), .largest_tile = {5, 7, 11}});
  const auto twice = volume.map(blur, 3).map(blur, 3);
  const auto labels =
      cle::connected_component_labeling(volume.map([](const auto& tile) { return tile > 90; }));

  const auto array = cle::push(source.pixels);
  const auto smooth = blur(blur(array));
  const auto expected = cle::connected_component_labeling(array > 90);
  CHECK(values_of(cle::pull(twice)) == reference::pulled(smooth));
  check_table(cle::labels_statistics(labels, twice), cle::labels_statistics(expected, smooth),
              1e-12);
  CHECK(!source.overlapped);
  CHECK(values_of(cle::pull(labels.map([](const auto& tile) { return tile == 2; }))) ==
        reference::pulled(cle::evaluate(expected == 2)));

  cle::host_array<std::uint32_t, 3> part({1, 9, 4});
  source.pixels_read = 0;
  cle::pull(labels, part, {6, 3, 2});
  CHECK(values_of(part) == values_of(cle::pull(expected.region({6, 3, 2}, part.shape()))));
  CHECK(source.pixels_read == 0);
  cle::host_array<float, 3> corner({7, 2, 13});
  cle::pull(twice, corner, {2, 18, 8});
  CHECK(values_of(corner) == values_of(cle::pull(smooth.region({2, 18, 8}, corner.shape()))));
}

TEST_CASE("flat, thin and empty volumes") {
  const auto mask = speckles({1, 14, 19}, 6, 35);
  const auto plane = cle::submdspan(mask.view(), 0, cle::full_extent, cle::full_extent);
  const cle::tiled_volume flat(plane, {.largest_tile = {5, 1}});
  const auto labels = cle::connected_component_labeling(flat);
  const auto expected = cle::connected_component_labeling(cle::push(plane));
  CHECK(values_of(cle::pull(labels)) == reference::pulled(expected));
  check_table(cle::labels_statistics(labels, flat),
              cle::labels_statistics(expected, cle::push(plane)));

  const cle::tiled_volume layer(mask, {.largest_tile = {1, 5, 7}});
  const auto in_layer = cle::labels_statistics(cle::connected_component_labeling(layer), layer,
                                               {.spacing = {7, 2, 3}});
  CHECK(in_layer.size() == labels.count());
  CHECK(in_layer.front().voxel_volume == 6);

  const cle::tiled_volume row(std::vector<std::uint8_t>{1, 1, 1, 0, 1, 1, 0},
                              {.largest_tile = {2}});
  CHECK(values_of(cle::pull(cle::connected_component_labeling(row))) ==
        std::vector<std::uint32_t>{1, 1, 1, 0, 2, 2, 0});

  const cle::tiled_volume none(speckles({4, 0, 3}, 0, 0));
  const auto no_labels = cle::connected_component_labeling(cle::threshold_otsu(none));
  CHECK(no_labels.count() == 0);
  CHECK(cle::labels_statistics(no_labels, none).empty());
  CHECK(cle::pull(no_labels).shape() == none.shape());
  CHECK(cle::histogram(none, 2) == std::vector<std::uint64_t>{0, 0});
  REQUIRE_FAILS(cle::maximum_of_all_pixels(none), cle::shape_error, "has no pixels");
}

TEST_CASE("progress covers all passes, and work can be cancelled") {
  const auto pixels = support::random_pixels<std::uint16_t>(cle::shape{8, 9, 10}, 7);
  std::vector<double> fractions;
  std::atomic<bool> stop{false};
  const cle::tiled_volume volume(
      pixels,
      {.progress = [&](const cle::tile_progress& now) { fractions.push_back(now.fraction()); },
       .cancel = &stop,
       .largest_tile = {4, 9, 10}});
  static_cast<void>(cle::threshold_otsu_value(volume));
  CHECK(fractions == std::vector{0.25, 0.5, 0.75, 1.0});
  stop = true;
  REQUIRE_FAILS(cle::connected_component_labeling(volume), cle::cancelled,
                "connected_component_labeling");
}

TEST_CASE("what cannot be done in tiles is refused") {
  auto mask = speckles({4, 30, 30}, 8, 12);
  const cle::tiled_volume volume(mask, {.largest_tile = {2, 30, 30}});
  volumes::recorded<std::uint8_t> narrow(speckles(mask.shape(), 0, 0));
  REQUIRE_FAILS(cle::connected_component_labeling(volume, narrow, cle::connectivity::sphere),
                cle::argument_error, "holds labels up to 255");
  CHECK(narrow.commits == 0);
  auto other = speckles({4, 30, 31}, 0, 0);
  REQUIRE_FAILS(cle::connected_component_labeling(volume, other), cle::shape_error,
                "dst has shape");
  REQUIRE_FAILS(cle::pull(volume, other, {0, 0, 0}), cle::shape_error, "reaches outside");
  REQUIRE_FAILS(cle::pull(volume, mask, {0, 0, 0}), cle::argument_error, "overlaps");

  const auto labels = cle::connected_component_labeling(volume);
  REQUIRE_FAILS(cle::labels_statistics(labels, cle::tiled_volume(other)), cle::shape_error,
                "intensity has shape");
  REQUIRE_FAILS(cle::labels_statistics(labels, {.spacing = {1, 2}}), cle::argument_error,
                "spacing");
  REQUIRE_FAILS(volume.map(same, {1, 1}), cle::shape_error, "2 axes");
  REQUIRE_FAILS(cle::pull(volume.map([](const auto& tile) { return tile.region({}, {1, 1, 1}); })),
                cle::shape_error, "the step's result has shape");
}

TEST_CASE("past 2^32 voxels, an object in the last slice is counted under a budget of 2 GiB",
          "[large]") {
  const cle::device device = cle::default_device();
  if (!support::full()) SKIP("only under --full");
  if (device.info().type != cle::device_type::gpu ||
      device.info().memory_bytes < (std::size_t{3} << 30U)) {
    SKIP("needs a GPU with 3 GiB");
  }
  constexpr std::size_t budget = std::size_t{2} << 30U;
  const cle::tiled_volume volume(
      sparse_volume{{1027, 2047, 2049}, {{0, 10, 20}, {1026, 2000, 2030}}},
      {.memory_budget = budget});
  device.reset_peak_memory();
  const auto blurred = volume.map([](const auto& tile) { return cle::gaussian_blur(tile, 0.5); });
  CHECK(cle::histogram(volume, 2, {0, 200}) ==
        std::vector<std::uint64_t>{volume.size() - 162, 162});
  const auto labels = cle::connected_component_labeling(cle::threshold_otsu(blurred));
  const auto table = cle::labels_statistics(labels, volume, {.include_background = true});
  CHECK(device.memory().peak_bytes <= budget);
  CHECK(labels.count() == 2);
  REQUIRE(table.size() == 3);
  CHECK(table[0].area == volume.size() - table[1].area - table[2].area);
  CHECK(table[2].area == table[1].area);
  CHECK(table[2].sum_intensity == 81 * 200);
  CHECK(table[2].mass_center == std::array{1026.0, 2004.0, 2034.0});
  cle::host_array<std::uint32_t, 3> centre({1, 1, 1});
  cle::pull(labels, centre, {1026, 2004, 2034});
  CHECK(centre[0] == 2);
}
