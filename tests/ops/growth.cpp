#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <numeric>
#include <random>
#include <vector>

#include <clespan/ops/label.hpp>

#include "growth_reference.hpp"

using namespace reference;
using namespace reference::growth;

namespace {

/// Single pixels with ids from all of uint32.
labels scattered(const cle::shape<3>& extents, std::size_t seeds, unsigned seed) {
  std::mt19937 engine(seed);
  labels all(extents.size());
  for (std::size_t i = 0; i < seeds; ++i) {
    const std::size_t position = engine() % all.size();
    all[position] = i == 0 ? UINT32_MAX : static_cast<std::uint32_t>(engine());
  }
  return all;
}

cle::host_array<std::uint8_t, 3> random_mask(const cle::shape<3>& extents, unsigned percent,
                                             unsigned seed) {
  auto mask = support::random_pixels<std::uint8_t>(extents, seed, 1, 100);
  for (auto& value : mask) value = value <= percent ? value : 0;
  return mask;
}

labels renumbered(labels all) {
  labels ids = all;
  ids.push_back(0);
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  for (auto& id : all) {
    id = static_cast<std::uint32_t>(std::ranges::lower_bound(ids, id) - ids.begin());
  }
  return all;
}

void check_growth(const cle::shape<3>& extents, unsigned percent, unsigned seed) {
  CAPTURE(extents, percent, seed);
  const labels seeds = scattered(extents, 2 + (seed % 9), seed);
  const auto src = pushed(seeds, extents);
  auto dst = junk<std::uint32_t>(extents);
  const int radius = static_cast<int>(seed % 6);
  cle::dilate_labels(src, dst, radius);
  CHECK(first_difference(pulled(dst), grown(seeds, extents, radius)) == -1);
  cle::extend_labeling_via_voronoi(src, dst);
  CHECK(first_difference(pulled(dst), grown(seeds, extents, unlimited)) == -1);

  const auto mask = random_mask(extents, percent, seed);
  const auto dots = random_mask(extents, 1, seed + 1);
  cle::masked_voronoi_labeling(cle::push(dots), cle::push(mask), dst);
  CHECK(first_difference(pulled(dst),
                         masked_voronoi(as_doubles(dots), as_doubles(mask), extents)) == -1);
  CHECK(pulled(src) == seeds);
}

/// Bright spots, some of which touch, over noise.
cle::host_array<std::uint8_t, 3> spots(const cle::shape<3>& extents) {
  const labels glow = grown(scattered(extents, 25, 8), extents, 3);
  auto pixels = support::random_pixels<std::uint8_t>(extents, 8, 0, 50);
  for (std::size_t i = 0; i < glow.size(); ++i) {
    if (glow[i] != 0) pixels[i] += 70;
  }
  return pixels;
}

/// Saturated discs, each as (y, x, radius).
cle::host_array<std::uint8_t, 2> discs(std::initializer_list<std::array<double, 3>> all) {
  cle::host_array<std::uint8_t, 2> pixels(cle::shape{61, 89});
  for (std::size_t y = 0; y < pixels.extent(0); ++y) {
    for (std::size_t x = 0; x < pixels.extent(1); ++x) {
      const auto covers = [&](const auto& disc) {
        return std::hypot(static_cast<double>(y) - disc[0], static_cast<double>(x) - disc[1]) <=
               disc[2];
      };
      pixels(y, x) = std::ranges::any_of(all, covers) ? 255 : 0;
    }
  }
  return pixels;
}

}  // namespace

TEST_CASE("a point grows into an octagon, and a tie goes to the larger label") {
  const cle::shape<3> plane{1, 9, 9};
  labels point(plane.size());
  point[40] = 7;
  const auto src = pushed(point, plane);
  CHECK(std::ranges::count(pulled(cle::dilate_labels(src, 1)), 7U) == 9);
  CHECK(std::ranges::count(pulled(cle::dilate_labels(src)), 7U) == 21);
  CHECK(std::ranges::count(pulled(cle::dilate_labels(src, 3)), 7U) == 45);
  CHECK(pulled(cle::extend_labeling_via_voronoi(
            row_of<std::uint32_t>({16777217, 0, 16777216, 0, 0, 0, 4294967295}))) ==
        labels{16777217, 16777217, 16777216, 16777216, 4294967295, 4294967295, 4294967295});
  CHECK(pulled(cle::extend_labeling_via_voronoi(row_of<std::uint32_t>({0, 0}))) == labels{0, 0});
  CHECK(pulled(cle::voronoi_labeling(row_of<std::uint8_t>({0, 9, 3, 0, 0, 0, 1}))) ==
        labels{1, 1, 1, 1, 2, 2, 2});
}

TEST_CASE("growth does not depend on where cells and lists end") {
  unsigned seed = 0;
  for (const int width : {1, 2, 31, 32, 33, 64, 65, 97}) check_growth({4, 7, width}, 40, ++seed);
  for (const cle::shape<3> extents :
       {cle::shape{1, 1, 1}, cle::shape{9, 1, 40}, cle::shape{99, 1, 1}, cle::shape{1, 256, 3},
        cle::shape{1, 257, 3}, cle::shape{1, 67, 131}, cle::shape{19, 31, 37}}) {
    check_growth(extents, 55, ++seed);
  }
}

TEST_CASE("property: growth in random shapes and masks") {
  std::mt19937 engine(2);
  for (unsigned round = 0; round < (support::full() ? 200 : 12); ++round) {
    const cle::shape extents{1 + (engine() % 7), 1 + (engine() % 30), 1 + (engine() % 75)};
    check_growth(extents, static_cast<unsigned>(10 + (engine() % 70)), round);
  }
}

TEST_CASE("a front too long for one work-group stops at its radius, over many batches") {
  // Each of the 600 rows is a cell of the front.
  const cle::shape<3> extents{20, 30, 101};
  labels wall(extents.size());
  for (std::size_t row = 0; row < 600; ++row) wall[row * 101] = 5;
  for (const int radius : {16, 17, 40, 41, 99, 100, 1000}) {
    CAPTURE(radius);
    CHECK(std::ranges::count(pulled(cle::dilate_labels(pushed(wall, extents), radius)), 5U) ==
          600L * std::min(radius + 1, 101));
  }
}

TEST_CASE("masked growth passes corners, and takes nothing from the mask's values") {
  cle::host_array<std::uint8_t, 2> diagonal(cle::shape{40, 40});
  cle::host_array<std::uint8_t, 2> corner(cle::shape{40, 40});
  for (std::size_t i = 0; i < diagonal.size(); ++i) {
    diagonal[i] = i % 41 == 0 ? 200 : 0;
    corner[i] = i == 0 ? 1 : 0;
  }
  CHECK(std::ranges::count(
            pulled(cle::masked_voronoi_labeling(cle::push(corner), cle::push(diagonal))), 1U) ==
        40);
  // The first seed is outside the mask, and the last part has none.
  CHECK(pulled(cle::masked_voronoi_labeling(row_of<std::uint8_t>({1, 0, 0, 0, 1, 0, 0}),
                                            row_of<std::uint8_t>({0, 1, 1, 1, 1, 0, 1}))) ==
        labels{0, 1, 1, 1, 1, 0, 0});
}

TEST_CASE("long paths are filled alike, with one seed, two or none") {
  std::vector<std::uint8_t> seeds(9000);
  std::vector<std::uint8_t> mask(9000, 1);
  mask[3000] = mask[8900] = 0;
  seeds[0] = seeds[3001] = seeds[8899] = 1;
  labels expected(9000);
  std::fill(expected.begin(), expected.begin() + 3000, 1);
  std::fill(expected.begin() + 3001, expected.begin() + 5950, 2);
  std::fill(expected.begin() + 5950, expected.begin() + 8900, 3);
  CHECK(first_difference(pulled(cle::masked_voronoi_labeling(cle::push(seeds), cle::push(mask))),
                         expected) == -1);
}

TEST_CASE("one seed fills a spiral one pixel wide, and two share it") {
  const std::size_t side = support::sparing() ? 101 : 501;
  cle::host_array<std::uint8_t, 2> spiral(cle::shape{side, side});
  cle::host_array<std::uint8_t, 2> ends(cle::shape{side, side});
  for (std::size_t y = 0; y < side; ++y) {
    for (std::size_t x = 0; x < side; ++x) {
      const std::size_t ring = std::min({y, x, side - 1 - y, side - 1 - x});
      spiral(y, x) = (ring % 2 == 0) != (x == ring && y == ring + 1) ? 1 : 0;
      ends(y, x) = x == y && (x == 0 || x == side / 2) ? 1 : 0;
    }
  }
  const labels found = pulled(cle::masked_voronoi_labeling(cle::push(ends), cle::push(spiral)));
  const auto length = std::count(spiral.begin(), spiral.end(), 1);
  CHECK(std::ranges::count(found, 1U) + std::ranges::count(found, 2U) == length);
  CHECK(within(found, spiral) == found);
  // Each seed gains at most one pixel on the other at a corner, and there are two to a unit of
  // side.
  CHECK(std::abs(std::ranges::count(found, 1U) - (length / 2)) < static_cast<std::ptrdiff_t>(side));

  ends(side / 2, side / 2) = 0;
  CHECK(first_difference(pulled(cle::masked_voronoi_labeling(cle::push(ends), cle::push(spiral))),
                         spiral) == -1);
}

TEST_CASE("erosion, and what is made of it, equals whole passes") {
  for (const cle::shape<3> extents : {cle::shape{1, 59, 101}, cle::shape{13, 23, 35}}) {
    const labels objects = grown(scattered(extents, 14, 3), extents, extents[0] == 1 ? 11 : 6);
    const auto src = pushed(objects, extents);
    for (int radius = 1; radius <= (support::sparing() ? 3 : 5); ++radius) {
      CAPTURE(extents, radius);
      const auto is = [](const auto& got, const labels& expected) {
        return first_difference(pulled(got), expected) == -1;
      };
      const labels apart = eroded(objects, extents, radius, false);
      const labels joined = eroded(objects, extents, radius, true);
      const labels opened = grown(apart, extents, radius);
      REQUIRE(apart != joined);
      CHECK(is(cle::erode_labels(src, radius), renumbered(apart)));
      CHECK(is(cle::erode_labels(src, radius, {.ids = cle::label_ids::keep}), apart));
      CHECK(is(cle::erode_labels(src, radius, {.relabel = true}),
               components({apart.begin(), apart.end()}, extents, false)));
      CHECK(is(cle::erode_connected_labels(src, radius), renumbered(joined)));
      CHECK(is(cle::opening_labels(src, radius), renumbered(opened)));
      CHECK(is(cle::opening_labels(src, radius, {.ids = cle::label_ids::keep}), opened));
      CHECK(is(cle::smooth_connected_labels(src, radius),
               renumbered(grown(joined, extents, radius))));
      CHECK(is(cle::smooth_labels(src, radius),
               renumbered(within(grown(opened, extents, unlimited), objects))));

      labels closed = grown(objects, extents, radius);
      for (int step = 0; step < radius; ++step) {
        closed = peeled(closed, extents, step % 2 == 1, true);
      }
      CHECK(is(cle::closing_labels(src, radius), closed));
    }
    CHECK(pulled(cle::erode_labels(src, 0)) == objects);
    CHECK(pulled(cle::smooth_labels(src)) == objects);
  }
}

TEST_CASE("relabel numbers the pieces of an object that erosion breaks") {
  const auto pieces = row_of<std::uint32_t>({9, 9, 0, 9, 9});
  CHECK(pulled(cle::erode_labels(pieces)) == labels{1, 0, 0, 0, 1});
  CHECK(pulled(cle::erode_labels(pieces, 1, {.relabel = true})) == labels{1, 0, 0, 0, 2});
  CHECK(pulled(cle::erode_labels(pieces, std::numeric_limits<int>::max())) == labels(5));
}

TEST_CASE("the Otsu labelings are their steps") {
  const cle::shape<3> extents{9, 33, 47};
  const auto src = cle::push(spots(extents));
  const auto heights = [&](double sigma) {
    return as_doubles(cle::pull(cle::gaussian_blur(src, sigma)));
  };
  const auto mask = as_doubles(cle::pull(cle::threshold_otsu(cle::gaussian_blur(src, 1))));
  const labels same = split_at_maxima(heights(1), mask, extents);
  const labels fewer = split_at_maxima(heights(2), mask, extents);
  REQUIRE(std::ranges::max(same) > std::ranges::max(fewer));
  REQUIRE(std::ranges::max(fewer) > 5);
  CHECK(first_difference(pulled(cle::voronoi_otsu_labeling(src, 1, 1)), same) == -1);
  CHECK(first_difference(pulled(cle::voronoi_otsu_labeling(src, 2, {1, 1, 1})), fewer) == -1);
  CHECK(first_difference(pulled(cle::gauss_otsu_labeling(src, 1)),
                         components(mask, extents, true)) == -1);

  labels cores(mask.begin(), mask.end());
  for (int i = 0; i < 2; ++i) cores = peeled(cores, extents, true, true);
  REQUIRE(std::ranges::max(cores) == 1);
  CHECK(first_difference(pulled(cle::eroded_otsu_labeling(src, 2, 1)),
                         split({cores.begin(), cores.end()}, mask, extents)) == -1);
}

TEST_CASE("a plateau is one seed and a shoulder is none, at the ends of rows too") {
  for (const cle::shape<3> extents :
       {cle::shape{5, 7, 3}, cle::shape{9, 1, 17}, cle::shape{6, 11, 1}, cle::shape{3, 9, 33},
        cle::shape{1, 70, 67}}) {
    for (const std::uint8_t highest : std::array<std::uint8_t, 2>{5, 30}) {
      CAPTURE(extents, highest);
      const auto pixels = support::random_pixels<std::uint8_t>(extents, 6, 0, highest);
      CHECK(pulled(cle::voronoi_otsu_labeling(cle::push(pixels), 0, 0)) == voronoi_otsu(pixels));
    }
  }
  CHECK(pulled(cle::voronoi_otsu_labeling(row_of<std::uint8_t>({9, 9, 0, 8, 8, 8, 9, 8, 9, 9}), 0,
                                          0)) == labels{1, 1, 0, 2, 2, 2, 2, 3, 3, 3});
}

TEST_CASE("no object of the mask vanishes, be it saturated, thin or without a seed") {
  const auto src = cle::push(discs({{30, 30, 20}, {30, 63, 4}}));
  const labels both = pulled(cle::gauss_otsu_labeling(src, 2));
  REQUIRE(std::ranges::max(both) == 2);
  CHECK(pulled(cle::voronoi_otsu_labeling(src)) == both);
  CHECK(pulled(cle::voronoi_otsu_labeling(src, 15)) == both);
  CHECK(pulled(cle::eroded_otsu_labeling(src)) == both);
  CHECK(pulled(cle::eroded_otsu_labeling(src, unlimited)) == both);

  const auto touching = cle::push(discs({{30, 25, 20}, {30, 64, 20}}));
  REQUIRE(cle::maximum_of_all_pixels(cle::gauss_otsu_labeling(touching, 2)) == 1);
  CHECK(cle::maximum_of_all_pixels(cle::voronoi_otsu_labeling(touching)) == 2);
}

TEST_CASE("one NaN takes nothing from the Otsu labelings") {
  const auto pixels = discs({{30, 30, 20}, {30, 63, 4}});
  const labels both = pulled(cle::gauss_otsu_labeling(cle::push(pixels), 2));
  for (const std::size_t y : {0U, 17U, 60U}) {
    CAPTURE(y);
    auto src = cle::push<float>(pixels);
    cle::set(src.region({y, 30}, {1, 1}), std::numeric_limits<float>::quiet_NaN());
    const labels found = pulled(cle::gauss_otsu_labeling(src, 2));
    // The mean around the missing pixel differs a little, which may move the outline.
    CHECK(std::inner_product(both.begin(), both.end(), found.begin(), 0, std::plus<>(),
                             std::not_equal_to<>()) <= 8);
    CHECK(found[(17 * 89) + 30] == 1);
    CHECK(pulled(cle::eroded_otsu_labeling(src)) == found);
    CHECK(cle::maximum_of_all_pixels(cle::voronoi_otsu_labeling(src)) == 2);
  }
  auto pitted = cle::push<float>(pixels);
  for (std::size_t k = 0; k < 5; ++k) {
    cle::set(pitted.region({24 + (3 * k), 25 + (k * k % 11)}, {1, 1}),
             std::numeric_limits<float>::quiet_NaN());
  }
  CHECK(cle::maximum_of_all_pixels(cle::voronoi_otsu_labeling(pitted)) == 2);
}

TEST_CASE("new ids have no gaps, and follow the first pixels") {
  CHECK(pulled(cle::masked_voronoi_labeling(row_of<std::uint8_t>({1, 0, 1, 0, 1, 0}),
                                            row_of<std::uint8_t>({1, 0, 0, 0, 1, 1}))) ==
        labels{1, 0, 0, 0, 2, 2});
  // The later seed takes the first pixel.
  const auto seeds = row_of<std::uint8_t>({0, 0, 0, 0, 1, 1, 0, 0, 0, 0});
  CHECK(pulled(cle::voronoi_labeling(seeds.reshape(cle::shape{2, 5}))) ==
        labels{1, 1, 1, 2, 2, 1, 1, 1, 2, 2});
}

TEST_CASE("steps end when nothing changes") {
  const auto src = row_of<std::uint32_t>({0, 0, 7, 7, 7, 0, 0});
  CHECK(pulled(cle::dilate_labels(src, unlimited)) == labels(7, 7));
  CHECK(pulled(cle::closing_labels(src, unlimited)) == labels(7, 7));
  CHECK(pulled(cle::smooth_labels(src, unlimited)) == labels(7));
  CHECK(pulled(cle::smooth_connected_labels(src, unlimited)) == labels(7));
}

TEST_CASE("labels may have any integer type, lie in views, and overlap the output") {
  for_pixel_types<std::uint8_t, std::int16_t>([]<class T>(T) {
    if constexpr (std::is_integral_v<T>) {
      auto row = row_of<T>({0, 0, 127, 0, 0, 0, 3});
      cle::dilate_labels(row, row, 1);
      CHECK(pulled(row) == std::vector<T>{0, 127, 127, 127, 0, 3, 3});
    }
  });
  auto row = row_of<std::uint32_t>({5, 0, 0, 0, 8, 0});
  cle::dilate_labels(row.region({0}, {5}), row.region({1}, {5}), 1);
  CHECK(pulled(row) == labels{5, 5, 5, 0, 8, 8});
  cle::masked_voronoi_labeling(row_of<std::uint8_t>({0, 0, 0, 0, 0, 1}), row, row);
  CHECK(pulled(row) == labels{0, 0, 0, 0, 1, 1});
  cle::erode_labels(row, row);
  CHECK(pulled(row) == labels{0, 0, 0, 0, 0, 1});

  const auto nothing = cle::create<std::uint32_t>(cle::shape{0, 3});
  CHECK(cle::smooth_labels(nothing, 2).empty());
  CHECK(cle::masked_voronoi_labeling(nothing, nothing).empty());
  CHECK(cle::voronoi_otsu_labeling(nothing).empty());
  CHECK(cle::eroded_otsu_labeling(nothing).empty());
}

TEST_CASE("bad arguments are refused, and the output is untouched") {
  const auto src = row_of<std::uint32_t>({256, 256, 0});
  auto small = row_of<std::uint8_t>({1, 2, 3});
  REQUIRE_FAILS(cle::dilate_labels(src, small), cle::argument_error,
                "dilate_labels: the labels reach 256, but a dst of uint8");
  REQUIRE_FAILS(cle::closing_labels(row_of<std::int16_t>({0, -1, 4}), small, 1),
                cle::argument_error, "closing_labels: labels must be from 0 to 4294967295");
  CHECK(pulled(small) == std::vector<std::uint8_t>{1, 2, 3});
  REQUIRE_FAILS(cle::dilate_labels(row_of<std::uint64_t>({4294967296})), cle::argument_error,
                "labels must be from 0");
  REQUIRE_FAILS(cle::opening_labels(src, -1), cle::argument_error, "opening_labels: radius is -1");
  REQUIRE_FAILS(cle::dilate_labels(src, 1.7), cle::argument_error, "1.7");
  REQUIRE_FAILS(cle::eroded_otsu_labeling(src, -2), cle::argument_error,
                "number_of_erosions is -2");
  REQUIRE_FAILS(cle::voronoi_otsu_labeling(src, -1), cle::argument_error, "sigma is -1");
  REQUIRE_FAILS(cle::masked_voronoi_labeling(src, row_of<std::uint8_t>({1})), cle::shape_error,
                "masked_voronoi_labeling: mask has shape (1)");
}

TEST_CASE("past 2^32 voxels, a seed in the last slice grows") {
  const cle::device chosen = cle::default_device();
  if (!support::full()) SKIP("only under --full");
  if (chosen.info().max_buffer_bytes < (std::size_t{17} << 30U)) SKIP("the device is too small");
  auto volume = cle::create<std::uint8_t>(cle::shape{1027, 2047, 2049});
  cle::set(volume, 0);
  const cle::shape<3> box{5, 9, 9};
  const auto pixels = support::random_pixels<std::uint8_t>(box, 7, 100, 200);
  cle::push(pixels, volume.region({1022, 2038, 2040}, box));
  const auto peaks = cle::local_maxima(cle::push(pixels));
  auto found = cle::voronoi_labeling(peaks);
  {
    auto seeds = cle::create_like(volume);
    cle::set(seeds, 0);
    cle::copy(peaks, seeds.region({1022, 2038, 2040}, box));
    auto all = cle::masked_voronoi_labeling(seeds, volume);
    CHECK(pulled(all.region({1022, 2038, 2040}, box)) == pulled(found));
    CHECK(cle::sum_of_all_pixels(all) == cle::sum_of_all_pixels(found));
  }
  CHECK(pulled(cle::voronoi_otsu_labeling(volume, 0, 0).region({1022, 2038, 2040}, box)) ==
        pulled(found));
  chosen.trim();
}
