#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

#include <clespan/ops/morphology.hpp>
#include <clespan/tiles/apply.hpp>

#include "neighborhood.hpp"

using namespace reference;
using cle::connectivity;
using local::agree;
using support::random_pixels;

namespace {

constexpr cle::shape<3> odd_extents{5, 9, 35};

local::image stepped(const local::image& in, const local::offsets& around, local::reducer reduce,
                     const cle::filter_options& edge = {}) {
  return {local::filter(in, around, reduce, edge), in.extents};
}

/// Zero at about `percent` of the pixels, and otherwise of both signs.
cle::host_array<std::int16_t, 3> with_zeros(const cle::shape<3>& extents, int percent) {
  auto pixels = random_pixels<std::int16_t>(extents, 1, 0, 999);
  for (auto& value : pixels) {
    value = static_cast<std::int16_t>(value % 100 < percent ? 0 : (value * 2) - 301);
  }
  return pixels;
}

}  // namespace

TEST_CASE("a hat of wide integers is exact") {
  CHECK(agree(cle::top_hat(row_of<std::int32_t>({16777216, 16777217, 16777216}), 1), {0, 1, 0}));
}

TEST_CASE("binary morphology takes any nonzero pixel for foreground") {
  const auto ones = row_of<std::int16_t>({256, -256, 256});
  CHECK(agree(cle::binary_erode(ones, 1), {1, 1, 1}));
  CHECK(agree(cle::binary_erode(ones, 1, connectivity::box, {cle::border::constant}), {0, 1, 0}));
  CHECK(agree(cle::binary_erode(ones, 1, connectivity::box, {cle::border::constant, -0.5}),
              {1, 1, 1}));
}

TEST_CASE("a lone plane is no solid") {
  for (const cle::shape<3> extents :
       {cle::shape{1, 5, 5}, cle::shape{5, 1, 5}, cle::shape{5, 5, 1}}) {
    const auto ones = cle::push(random_pixels<std::uint8_t>(extents, 0, 1, 1));
    const auto cube = cle::push(random_pixels<std::uint8_t>(cle::shape{3, 3, 3}, 0, 1, 1));
    CHECK(std::ranges::count(
              pulled(cle::binary_erode(ones, 1, connectivity::box, {cle::border::constant})), 1) ==
          9);
    CHECK(std::ranges::count(pulled(cle::erosion(ones, cube, {cle::border::constant})), 1) == 9);
  }
}

TEST_CASE("the radius is a peak's neighbourhood") {
  const auto pair = row_of<float>({0, 0, 0, 0, 0, 9, 0, 8, 0, 0, 0});
  CHECK(agree(cle::detect_maxima(pair, 1), {0, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0}));
  CHECK(pulled(cle::detect_maxima(pair, 0)) == pulled(cle::detect_maxima(pair, 1)));
  for (const double radius : {2.0, 1e6}) {
    CHECK(agree(cle::detect_maxima(pair, radius), {0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0}));
  }
  CHECK(agree(cle::detect_minima(row_of<float>({5, 1, 5, 2, 5}), 2), {0, 1, 0, 0, 0}));
  CHECK(agree(cle::detect_maxima(row_of<std::int32_t>({16777216, 16777217, 16777216})), {0, 1, 0}));

  const auto pixels = random_pixels<float>(odd_extents, 3);
  const auto around = local::footprint({1, 2, 3}, connectivity::sphere);
  const auto is_top = [](const local::values& seen) {
    return seen[seen.size() / 2] == local::greatest(seen) ? 1.0 : 0.0;
  };
  CHECK(agree(cle::detect_maxima(cle::push(pixels), {1, 2, 3}, connectivity::sphere),
              local::filter(local::image::of(pixels), around, is_top, local::outside_is_nan)));
}

TEST_CASE("a plateau is one peak, and a shoulder or a flat image none") {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  const auto row = row_of<float>({-1, -2, 5, 5, 5, 0, 3, nan, 2, 2, 2, 2, 4});
  CHECK(agree(cle::detect_maxima(row), {1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1}));
  CHECK(agree(cle::detect_maxima(row, 1, connectivity::box, {.plateaus = false}),
              {1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1}));
  CHECK(agree(cle::detect_minima(row_of<float>({7, 7, 7})), {0, 0, 0}));

  // Saturated discs, of which the larger spans several tiles.
  cle::host_array<std::uint8_t, 2> discs(cle::shape{90, 101});
  for (int y = 0; y < 90; ++y) {
    for (int x = 0; x < 101; ++x)
      discs(y, x) = std::hypot(y - 55, x - 60) <= 20 || std::hypot(y - 9, x - 11) <= 4 ? 255 : 0;
  }
  const auto marks = cle::pull(cle::detect_maxima(cle::push(discs)));
  CHECK(std::ranges::count(marks, 1) == 2);
  CHECK(marks(55, 60) + marks(9, 11) == 2);
  cle::tile_options small;
  small.largest_tile.assign(2, 12);
  const auto tiled =
      cle::apply_tiled(discs, [](const auto& tile) { return cle::detect_maxima(tile); }, small);
  CHECK(first_difference(support::values_of(tiled), support::values_of(marks)) == -1);
}

TEST_CASE("a plateau that covers whole tiles keeps its mark, or is refused") {
  const auto scene = [](int side, float top, float around) {
    cle::host_array<float, 2> pixels(cle::shape{150, 163});
    for (int y = 0; y < 150; ++y) {
      for (int x = 0; x < 163; ++x) pixels(y, x) = y < side && x < side ? top : around;
    }
    return pixels;
  };
  const auto marks_of = [](const cle::host_array<float, 2>& pixels, std::size_t core) {
    cle::tile_options options;
    options.largest_tile.assign(2, core);
    return cle::apply_tiled(
        pixels, [](const auto& tile) { return cle::detect_maxima(tile); }, options);
  };
  for (const float around : {0.0F, 3.0F}) {  // the first tile is flat, and holds the middle
    const auto marks = marks_of(scene(41, 9, around), 30);
    CHECK(std::ranges::count(marks, 1) == 1);
    CHECK(marks(20, 20) == 1);
  }
  CHECK(std::ranges::count(marks_of(scene(0, 0, 3), 30), 1) == 0);
  REQUIRE_FAILS(marks_of(scene(145, 9, 0), 135), cle::argument_error, "more than 128 pixels");
  REQUIRE_FAILS(marks_of(scene(41, 0, -9), 30), cle::argument_error, "more than 8 pixels");

  // An empty background needs no wider tiles.
  const auto frugal =
      cle::apply_tiled(scene(3, 9, 0), [](const auto& tile) { return cle::detect_maxima(tile); },
                       {.memory_budget = 100'000});
  CHECK(std::ranges::count(frugal, 1) == 1);
}

TEST_CASE("a plateau keeps its mark where the cut of a tile spoils an earlier filter") {
  const auto peaks = [](const auto& tile) {
    return cle::detect_maxima(cle::grayscale_erode(tile, 1));
  };
  for (std::size_t width = 3; width < 9; ++width) {
    for (std::size_t start = 5; start < 15; ++start) {
      CAPTURE(width, start);
      // The nines are too narrow to outlast the erosion, unless a tile ends on them.
      std::vector<float> row(40, 0);
      std::fill_n(&row[start], width, 5.0F);
      std::fill_n(&row[start + width], 2, 9.0F);
      const auto pixels = cle::mdspan(row.data(), row.size());
      const auto marks = cle::pull(peaks(cle::push(pixels)));
      cle::tile_options options{.working_bytes_per_pixel = 64};
      options.largest_tile.assign(1, 10);
      CHECK(std::ranges::count(marks, 1) == 1);
      CHECK(std::ranges::equal(cle::apply_tiled(pixels, peaks, options), marks));
    }
  }
}

TEST_CASE("a step of spreading labels reports whether it changed any") {
  auto seeds = row_of<std::int16_t>({0, 0, 0, 4, 0, -3});
  int steps = 0;
  for (bool changed = true; changed; ++steps) {
    cle::onlyzero_overwrite_maximum(seeds, seeds, connectivity::box, {.changed = &changed});
  }
  CHECK(steps == 4);
  CHECK(agree(seeds, {4, 4, 4, 4, 4, -3}));
}

TEST_CASE("a lopsided footprint of even width opens and closes in place") {
  const auto pixels = with_zeros(odd_extents, 0);
  const auto shape = random_pixels<std::uint8_t>(cle::shape{3, 2, 4}, 2, 0, 1);
  const auto under = [&](std::ptrdiff_t sign) {
    local::offsets chosen{point{}};
    const auto all = local::covered_by(shape.shape(), sign);
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (shape.data()[i] != 0) chosen.push_back(all[i]);
    }
    return chosen;
  };
  const auto src = cle::push(pixels);
  const auto footprint = cle::push(shape);
  const auto in = local::image::of(pixels);
  CHECK(agree(cle::erosion(src, footprint), local::filter(in, under(1), local::least)));
  CHECK(agree(cle::dilation(src, footprint), local::filter(in, under(1), local::greatest)));

  const cle::filter_options wrap{cle::border::wrap};
  const auto opened = cle::opening(src, footprint, wrap);
  CHECK(agree(opened, local::filter(stepped(in, under(1), local::least, wrap), under(-1),
                                    local::greatest, wrap)));
  CHECK(pulled(cle::opening(opened, footprint, wrap)) == pulled(opened));
  CHECK(agree(
      cle::closing(src, footprint, wrap),
      local::filter(stepped(in, under(1), local::greatest, wrap), under(-1), local::least, wrap)));
}

TEST_CASE("morphology names itself in errors, and passes empty arrays through") {
  const auto src = junk<std::int16_t>(cle::shape{3, 4});
  auto wrong = junk<std::int16_t>(cle::shape{4, 3});
  const auto none = cle::create<std::int16_t>(cle::shape{0, 4});
  REQUIRE_FAILS(cle::top_hat(src, wrong, 1), cle::shape_error, "top_hat: dst has shape (4, 3)");
  REQUIRE_FAILS(cle::binary_opening(src, -1), cle::argument_error, "binary_opening: radius is -1");
  REQUIRE_FAILS(cle::closing(src, none), cle::shape_error, "closing: footprint of shape (0, 4)");
  CHECK(cle::binary_closing(none, 2).shape() == none.shape());
  CHECK(cle::bottom_hat(none, 2).shape() == none.shape());
  CHECK(cle::detect_maxima(none, 2).shape() == none.shape());
  CHECK(cle::nonzero_maximum(none).shape() == none.shape());
}
