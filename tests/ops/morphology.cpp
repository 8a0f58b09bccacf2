#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

#include <clespan/ops/morphology.hpp>

#include "neighbourhood.hpp"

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

local::values minus(local::values a, const local::values& b) {
  std::ranges::transform(a, b, a.begin(), std::minus{});
  return a;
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

TEST_CASE("grayscale morphology and the hats") {
  const auto pixels = with_zeros(odd_extents, 0);
  const auto src = cle::push(pixels);
  const auto in = local::image::of(pixels);
  const point r{1, 2, 4};
  for (const auto shape : {connectivity::box, connectivity::sphere}) {
    const cle::filter_options edge{shape == connectivity::box ? cle::border::wrap
                                                              : cle::border::nearest};
    const auto around = local::footprint(r, shape);
    const auto eroded = stepped(in, around, local::least, edge);
    const auto dilated = stepped(in, around, local::greatest, edge);
    const auto opened = local::filter(eroded, around, local::greatest, edge);
    const auto closed = local::filter(dilated, around, local::least, edge);
    CHECK(agree(cle::grayscale_erode(src, r, shape, edge), eroded.pixels));
    CHECK(agree(cle::grayscale_dilate(src, r, shape, edge), dilated.pixels));
    CHECK(agree(cle::grayscale_opening(src, r, shape, edge), opened));
    CHECK(agree(cle::grayscale_closing(src, r, shape, edge), closed));
    CHECK(agree(cle::top_hat(src, r, shape, edge), minus(in.pixels, opened)));
    auto same = src.clone();
    cle::bottom_hat(same, same, r, shape, edge);
    CHECK(agree(same, minus(closed, in.pixels)));
  }
  CHECK(agree(cle::top_hat(row_of<std::int32_t>({16777216, 16777217, 16777216}), 1), {0, 1, 0}));
}

TEST_CASE("binary morphology takes any nonzero pixel for foreground") {
  for (const int percent : {4, 96}) {
    const auto pixels = with_zeros(odd_extents, percent);
    const auto src = cle::push(pixels);
    const auto mask = stepped(local::image::of(pixels), {point{}},
                              [](const local::values& seen) { return seen[0] != 0 ? 1.0 : 0.0; });
    for (const auto shape : {connectivity::box, connectivity::sphere}) {
      const point r{1, 1, 2};
      const auto around = local::footprint(r, shape);
      const auto eroded = stepped(mask, around, local::least);
      const auto dilated = stepped(mask, around, local::greatest);
      CHECK(agree(cle::binary_erode(src, r, shape), eroded.pixels));
      CHECK(agree(cle::binary_dilate(src, r, shape), dilated.pixels));
      CHECK(agree(cle::binary_opening(src, r, shape),
                  local::filter(eroded, around, local::greatest)));
      CHECK(
          agree(cle::binary_closing(src, r, shape), local::filter(dilated, around, local::least)));
    }
    const auto core =
        local::filter(mask, local::footprint({1, 1, 1}, connectivity::sphere), local::least);
    CHECK(agree(cle::binary_edge_detection(src), minus(mask.pixels, core)));
  }
  const auto ones = row_of<std::int16_t>({256, 256, 256});
  CHECK(agree(cle::binary_erode(ones, 1), {1, 1, 1}));
  CHECK(agree(cle::binary_erode(ones, 1, connectivity::box, {cle::border::constant}), {0, 1, 0}));
  CHECK(agree(cle::binary_erode(ones, 1, connectivity::box, {cle::border::constant, -0.5}),
              {1, 1, 1}));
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

TEST_CASE("curvature steps look along lines in 2D and planes in 3D") {
  for (const std::ptrdiff_t has_depth : {0, 1}) {
    for (const int percent : {15, 85}) {
      const auto pixels = with_zeros({1 + (4 * has_depth), 9, 35}, percent);
      const auto around = local::box({has_depth, 1, 1});
      const auto has_plane_of = [&](const local::values& seen, bool wanted) {
        for (const point& normal : around) {
          const auto axes = std::abs(normal[0]) + std::abs(normal[1]) + std::abs(normal[2]);
          bool whole = axes == 1 || axes == 2;
          for (std::size_t i = 0; i < around.size(); ++i) {
            const bool is_on = std::inner_product(normal.begin(), normal.end(), around[i].begin(),
                                                  std::ptrdiff_t{0}) == 0;
            whole = whole && (!is_on || (seen[i] != 0) == wanted);
          }
          if (whole) return 1.0;
        }
        return 0.0;
      };
      const auto expect = [&](local::reducer rule) {
        return local::filter(local::image::of(pixels), around, rule, {cle::border::constant});
      };
      CHECK(agree(cle::binary_supinf(cle::push(pixels)),
                  expect([&](const local::values& seen) { return has_plane_of(seen, true); })));
      CHECK(agree(cle::binary_infsup(cle::push(pixels)), expect([&](const local::values& seen) {
                    return 1 - has_plane_of(seen, false);
                  })));
    }
  }
}

TEST_CASE("extrema are strict, and may lie on the edge") {
  const auto pixels = random_pixels<float>(odd_extents, 3);
  const auto src = cle::push(pixels);
  const auto marks = [](const local::image& in, double sign) {
    const auto stands_out = [=](const local::values& seen) {
      const auto is_rival = [&](double value) { return sign * value >= sign * seen[13]; };
      return std::ranges::count_if(seen, is_rival) == 1 ? 1.0 : 0.0;
    };
    return local::filter(in, local::box({1, 1, 1}), stands_out, local::outside_is_nan);
  };
  const auto in = local::image::of(pixels);
  CHECK(agree(cle::detect_maxima(src), marks(in, 1)));
  CHECK(agree(cle::detect_minima(src), marks(in, -1)));
  for (const auto shape : {connectivity::box, connectivity::sphere}) {
    CHECK(agree(cle::detect_maxima(src, {0, 1, 2}, shape),
                marks(stepped(in, local::footprint({0, 1, 2}, shape), local::mean), 1)));
  }

  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  CHECK(agree(cle::detect_maxima(row_of<float>({-1, -2, 5, 5, 0, 3, nan, 2, 4})),
              {1, 0, 0, 0, 0, 1, 0, 0, 1}));
  CHECK(agree(cle::detect_minima(row_of<float>({7, 7, 7})), {0, 0, 0}));
  CHECK(agree(cle::detect_maxima(row_of<std::int32_t>({16777216, 16777217, 16777216})), {0, 1, 0}));
}

TEST_CASE("smoothing puts no extrema on a flat image") {
  auto flat = cle::create(cle::shape{31, 37});
  const std::vector<std::uint8_t> none(flat.size());
  for (const float value : {0.1F, 0.7F, 123.456F}) {
    cle::set(flat, value);
    for (const int radius : {1, 3, 5}) {
      CAPTURE(value, radius);
      CHECK(pulled(cle::detect_maxima(flat, radius)) == none);
      CHECK(pulled(cle::detect_minima(flat, radius)) == none);
    }
  }
}

TEST_CASE("labels spread by one step, and report whether they did") {
  const auto pixels = with_zeros(odd_extents, 70);
  const auto src = cle::push(pixels);
  for (const auto shape : {connectivity::box, connectivity::sphere}) {
    const auto expect = [&](bool into_zeros, local::reducer reduce) {
      return local::filter(
          local::image::of(pixels), local::footprint({1, 1, 1}, shape), [&](local::values seen) {
            const double centre = seen[seen.size() / 2];
            std::erase_if(seen,
                          [&](double value) { return value <= 0 || (centre == 0) != into_zeros; });
            seen.push_back(centre);
            return reduce(seen);
          });
    };
    CHECK(agree(cle::nonzero_minimum(src, shape), expect(false, local::least)));
    CHECK(agree(cle::nonzero_maximum(src, shape), expect(false, local::greatest)));
    CHECK(agree(cle::onlyzero_overwrite_maximum(src, shape), expect(true, local::greatest)));
  }

  auto seeds = row_of<std::int16_t>({0, 0, 0, 4, 0});
  int steps = 0;
  for (bool changed = true; changed; ++steps) {
    cle::onlyzero_overwrite_maximum(seeds, seeds, connectivity::box, {.changed = &changed});
  }
  CHECK(steps == 4);
  CHECK(agree(seeds, {4, 4, 4, 4, 4}));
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
