#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <vector>

#include <clespan/ops/registration.hpp>

#include "geometry_reference.hpp"
#include "registration_scenes.hpp"

using namespace geometry;

namespace {

/// Of the flow that a `method` finds for a known one: the mean distance between their ends.
template <std::size_t Rank, class Flow, class Method>
double endpoint_error(const cle::shape<Rank>& extents, scenes::look look, const Flow& truth,
                      const Method& method) {
  auto moving = scenes::crop(extents, {}, look);
  moving[moving.size() / 2] = NAN;
  ++look.exposure;
  std::vector<std::array<double, Rank>> expected;
  const auto reference = scenes::deformed(
      extents, look, [&](const auto& at) { return expected.emplace_back(truth(at)); });
  const auto flow = pulled(method(cle::push(reference), cle::push(moving)));
  double total = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    double squares = 0;
    for (std::size_t k = 0; k < Rank; ++k)
      squares += std::pow(flow.at((k * expected.size()) + i) - expected[i][k], 2);
    total += std::sqrt(squares);
  }
  return total / static_cast<double>(expected.size());
}

constexpr auto ilk = [](const auto& a, const auto& b) { return cle::optical_flow_ilk(a, b); };
constexpr auto tvl1 = [](const auto& a, const auto& b) { return cle::optical_flow_tvl1(a, b); };

}  // namespace

TEST_CASE("a pattern matches where it was cut, whatever its gain and the offset") {
  const auto pixels = support::random_pixels<float>(cle::shape{37, 75}, 1, 64997, 65003);
  const auto image = cle::push(pixels);
  const auto lowered = cle::evaluate(image - 65000);
  for (const cle::shape<2> size : {cle::shape{11, 9}, cle::shape{1, 12}, cle::shape{32, 2}}) {
    const auto pattern = image.region({5, 60}, size);
    const auto found = cle::match_template(image, pattern);
    CHECK(std::abs(grid(found)({0, 5, 60}) - 1) < 1e-5);
    CHECK(same(found, cle::match_template(lowered, cle::evaluate((pattern - 65000) * 4)), 1e-5));
  }
}

TEST_CASE("flat windows and patterns match nothing, and outliers stay in their windows") {
  auto pixels = support::random_pixels<float>(cle::shape{20, 30}, 1);
  std::fill_n(pixels.begin(), 6 * 30, 0.1F);
  const auto pattern = speckles(cle::shape{5, 4});
  const grid plain(cle::match_template(cle::push(pixels), pattern));
  CHECK(std::ranges::count(plain.values, 0) == 2L * 27);
  CHECK(same(cle::match_template(cle::push(pixels), cle::evaluate((pattern * 0) + 0.1)),
             {plain.size, [](const voxel&) { return 0; }}));

  pixels(9, 11) = INFINITY;
  pixels(19, 29) = 1e15F;
  const grid spoilt(cle::match_template(cle::push(pixels), pattern));
  CHECK(same(spoilt, {plain.size, [&](const voxel& at) {
                        if (at[1] >= 5 && at[1] <= 9 && at[2] >= 8 && at[2] <= 11)
                          return double{NAN};
                        return at == voxel{0, 15, 26} ? spoilt(at) : plain(at);
                      }}));
}

TEST_CASE("wide integers keep their last digits in a match") {
  if (!support::full() || !cle::default_device().info().supports_double) SKIP("only under --full");
  const auto image = cle::push(
      support::random_pixels<std::int32_t>(cle::shape{9, 12}, 1, 2'000'000'000, 2'000'000'005));
  CHECK(cle::pull(cle::match_template(image, image.region({2, 3}, {4, 4})))(2, 3) > 0.9999F);
}

TEST_CASE("optical flow follows a deformation of several pixels") {
  const auto swirl = [](const std::array<double, 2>& at) {
    return std::array{4 + (1.5 * std::sin(at[1] / 25)), -3 + (1.5 * std::cos(at[0] / 25))};
  };
  const scenes::look look{.grain = 2.5, .offset = 65000, .noise = 0.02};
  CHECK(endpoint_error(cle::shape{70, 81}, look, swirl, ilk) < 0.2);
  CHECK(endpoint_error(cle::shape{70, 81}, look, swirl, tvl1) < 0.2);
  const auto weighted = [](const auto& a, const auto& b) {
    return cle::optical_flow_ilk(a, b, {.gaussian = true});
  };
  CHECK(endpoint_error(cle::shape{70, 81}, look, swirl, weighted) < 0.2);
}

TEST_CASE("optical flow has a component for each axis, in their order") {
  const auto check = [](const auto& extents, const auto& shift) {
    INFO(extents);
    const auto truth = [&](const auto& /*at*/) { return shift; };
    CHECK(endpoint_error(extents, {.grain = 2}, truth, ilk) < 0.1);
    CHECK(endpoint_error(extents, {.grain = 2}, truth, tvl1) < 0.1);
  };
  check(cle::shape{12, 20, 34}, std::array{0.6, -1.2, 2.0});
  check(cle::shape{30, 1, 34}, std::array{0.6, 0.0, -1.2});
  check(cle::shape{200}, std::array{1.2});
}

TEST_CASE("flat images do not flow, and frames do not mix") {
  const auto flat = cle::push(support::random_pixels<float>(cle::shape{9, 40}, 0, 7, 7));
  CHECK(pulled(ilk(flat, flat)) == std::vector<float>(720));
  CHECK(pulled(tvl1(flat, flat)) == std::vector<float>(720));

  const auto first = speckles(cle::shape{2, 9, 12}, 1);
  const auto second = speckles(cle::shape{2, 9, 12}, 2);
  const auto each = cle::optical_flow_ilk(cle::as_frames(first), cle::as_frames(second));
  CHECK(pulled(each[1]) == pulled(ilk(first.slice(0, 1), second.slice(0, 1))));
}

TEST_CASE("optical flow reports its progress, and can be cancelled") {
  const auto image = speckles(cle::shape{9, 40});
  std::vector<double> shares;
  const auto note = [&](double done) { shares.push_back(done); };
  static_cast<void>(cle::optical_flow_ilk(image, image, {.num_warp = 3, .progress = note}));
  REQUIRE(shares.size() == 6);
  CHECK(std::ranges::is_sorted(shares));
  CHECK(shares.back() == 1);

  std::atomic<bool> stop = false;
  const auto give_up = [&](double done) { stop = done > 0.5; };
  REQUIRE_FAILS(cle::optical_flow_tvl1(image, image, {.progress = give_up, .cancel = &stop}),
                cle::cancelled, "optical_flow_tvl1: cancelled");
}

TEST_CASE("registration refuses what has no result") {
  const auto image = speckles(cle::shape{5, 12});
  const auto tall = speckles(cle::shape{6, 1});
  REQUIRE_FAILS(cle::match_template(image, tall), cle::shape_error, "pattern of shape (6, 1)");
  REQUIRE_FAILS(cle::match_template(image, tall.region({}, {0, 1})), cle::shape_error,
                "pattern of shape (0, 1)");
  REQUIRE_FAILS(cle::match_template(row_of<float>({1, 2, 3}), row_of<float>({1, NAN})),
                cle::argument_error, "pattern has pixels that are not finite");
  REQUIRE_FAILS(ilk(image, tall), cle::shape_error, "moving has shape (6, 1)");
  REQUIRE_FAILS(cle::optical_flow_ilk(image, image, {.radius = 0}), cle::argument_error,
                "radius is 0");
  REQUIRE_FAILS(cle::optical_flow_tvl1(image, image, {.tightness = NAN}), cle::argument_error,
                "tightness is nan");
  REQUIRE_FAILS(cle::optical_flow_tvl1(image, image, {.num_iter = 1'000'000}), cle::argument_error,
                "num_iter is 1000000");
}
