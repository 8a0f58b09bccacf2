#include <cstdint>
#include <limits>
#include <vector>

#include <clespan/ops/distance.hpp>

#include "distance_reference.hpp"
#include "reference.hpp"

using namespace reference;
using Catch::Matchers::ContainsSubstring;

namespace {

using steps = std::array<double, 3>;
constexpr double infinity = std::numeric_limits<double>::infinity();

void check_transform(const cle::host_array<std::uint8_t, 3>& mask,
                     const steps& spacing = {1, 1, 1}) {
  CAPTURE(mask.shape(), spacing);
  auto distances = junk<float>(mask.shape());
  auto positions = junk<std::int64_t>(mask.shape());
  cle::distance_transform(cle::push(mask), distances, positions, {.spacing = spacing});
  const nearest_features expected = nearest_by_trial(mask, true, spacing);
  CHECK(first_difference(pulled(positions), expected.positions) == -1);
  const std::vector<float> got = pulled(distances);
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < got.size(); ++i) {
    const double exact = expected.distances[i];
    const bool is_rounded = spacing == steps{1, 1, 1} && exact < 4096;
    const bool close = !is_rounded && std::abs(got[i] - exact) <= 2.5e-7 * exact;
    if (got[i] != static_cast<float>(exact) && !close) ++wrong;
  }
  CHECK(wrong == 0);
}

template <class T>
void check_expansion(const cle::host_array<T, 3>& labels, double distance,
                     const steps& spacing = {1, 1, 1}) {
  CAPTURE(labels.shape(), distance, spacing);
  auto dst = junk<T>(labels.shape());
  cle::expand_labels(cle::push(labels), dst, distance, {.spacing = spacing});
  CHECK(first_difference(pulled(dst), expanded_by_trial(labels, distance, spacing)) == -1);
}

}  // namespace

TEST_CASE("distances and nearest zeros equal those found by trial") {
  unsigned seed = 0;
  for (const cle::shape<3> extents :
       {cle::shape{1, 1, 1}, cle::shape{1, 1, 77}, cle::shape{1, 70, 1}, cle::shape{45, 1, 3},
        cle::shape{2, 2, 2}, cle::shape{7, 33, 31}, cle::shape{67, 9, 13}, cle::shape{1, 131, 65},
        cle::shape{3, 2, 1100}, cle::shape{2, 2500, 3}, cle::shape{3100, 2, 2}}) {
    for (const std::size_t zeros : {0U, 1U, 2U, 9U, 60U, 400U}) {
      CAPTURE(zeros);
      check_transform(scattered<std::uint8_t>(extents, zeros, true, ++seed));
    }
  }
}

TEST_CASE("a spacing scales each axis, whether or not its ratios are simple") {
  unsigned seed = 0;
  for (const steps spacing : {steps{4, 0.5, 0.5}, steps{0.29, 0.26, 0.26}, steps{3, 3, 3},
                              steps{1.7320508, 0.31415926, 1}, steps{1e-9, 3e-9, 700e-9}}) {
    for (const cle::shape<3> extents : {cle::shape{11, 35, 23}, cle::shape{1, 2200, 5}}) {
      for (const std::size_t zeros : {3U, 150U}) {
        check_transform(scattered<std::uint8_t>(extents, zeros, true, ++seed), spacing);
      }
    }
  }
  const auto mask = cle::push(cle::mdspan(std::array<std::uint8_t, 4>{0, 1, 1, 1}.data(), 2, 1, 2));
  const auto depth = cle::distance_transform(mask, {.spacing = {4, 0.5, 0.5}});  // z, y, x
  CHECK(pulled(depth) == std::vector<float>{0, 0.5, 4, std::sqrt(16.25F)});
}

TEST_CASE("a feature can hide the sites of many bands") {
  // With wide steps in x, the zeros of the far column lose to a few of the near one.
  for (const double step : {300.0, 1500.0, 9000.0}) {
    auto mask = scattered<std::uint8_t>({1, 5200, 3}, 0, true, 0);
    for (std::size_t y = 0; y < mask.extent(1); y += 1 + (y % 23)) mask(0, y, 2) = 0;
    for (const std::size_t y : {1023U, 1024U, 4700U}) mask(0, y, y % 2) = 0;
    check_transform(mask, {1, 1, step});
  }
}

TEST_CASE("distances stay exact along axes whose squares pass 32 bits") {
  for (const cle::shape<3> extents : {cle::shape{1, 2, 40001}, cle::shape{1, 2, 70001},
                                      cle::shape{2, 70001, 2}, cle::shape{70001, 1, 2}}) {
    auto mask = scattered<std::uint8_t>(extents, 0, true, 0);
    mask[3] = 0;
    check_transform(mask);
    check_transform(scattered<std::uint8_t>(extents, 5, true, 1));
  }
}

TEST_CASE("without a zero, distances are infinite and there is no nearest") {
  const auto ones = row_of<std::uint8_t>({1, 2, 3});
  CHECK(pulled(cle::distance_transform(ones)) == std::vector(3, static_cast<float>(infinity)));
  CHECK(pulled(cle::nearest_zero(ones)) == std::vector<std::int64_t>(3, -1));
}

TEST_CASE("a spacing at which distances overflow or vanish is refused") {
  const auto mask = row_of<std::uint8_t>({0, 1, 1});
  for (const double step : {1e300, 2e38, 1e-300}) {
    REQUIRE_FAILS(cle::distance_transform(mask, {.spacing = step}), cle::argument_error,
                  "distance_transform: at this spacing");
    CHECK(pulled(cle::nearest_zero(mask, {.spacing = step})) == std::vector<std::int64_t>(3));
    CHECK(pulled(cle::expand_labels(mask, step, {.spacing = step})) ==
          std::vector<std::uint8_t>(3, 1));
  }
  CHECK(pulled(cle::distance_transform(mask.reshape(cle::shape{1, 3}), {.spacing = {1e300, 2}})) ==
        std::vector<float>{0, 2, 4});
  if (!cle::default_device().info().supports_double) return;
  auto wide = junk<double>(mask.shape());
  cle::distance_transform(mask, wide, {.spacing = 1e300});
  CHECK(pulled(wide) == std::vector{0.0, 1e300, 2e300});
}

TEST_CASE("expanded labels equal those found by trial") {
  unsigned seed = 0;
  for (const cle::shape<3> extents :
       {cle::shape{1, 1, 90}, cle::shape{9, 37, 41}, cle::shape{1, 2100, 4}}) {
    for (const double distance : {0.0, 1.0, std::sqrt(3.0), 4.5, 10.0, infinity}) {
      for (const std::size_t count : {0U, 3U, 80U}) {
        const auto labels = scattered<std::uint32_t>(extents, count, false, ++seed);
        check_expansion(labels, distance);
        check_expansion(labels, distance, {2, 0.5, 0.3});
      }
    }
  }
}

TEST_CASE("the first of two equally near labels wins, and huge ids stay whole") {
  constexpr std::uint64_t most = std::numeric_limits<std::uint64_t>::max();
  CHECK(pulled(cle::expand_labels(row_of<std::uint64_t>({most, 0, 0, 0, most - 1, 0, 0, 0}), 2)) ==
        std::vector<std::uint64_t>{most, most, most, most - 1, most - 1, most - 1, most - 1, 0});
}

TEST_CASE("distances take expressions and empty arrays") {
  CHECK(pulled(cle::distance_transform(row_of<std::uint8_t>({0, 0, 7}) == 0)) ==
        std::vector<float>{2, 1, 0});
  CHECK(cle::distance_transform(cle::create<std::uint8_t>(cle::shape{3, 0})).empty());
}

TEST_CASE("wrong arguments for distances are named") {
  const auto mask = cle::push(scattered<std::uint8_t>({2, 3, 4}, 1, true, 1));
  CHECK_THROWS_WITH(cle::distance_transform(mask, {.spacing = {1, 2}}),
                    "distance_transform: spacing is given for 2 axes, but the array has 3");
  for (const double bad : {0.0, -1.0, infinity, std::nan("")}) {
    CHECK_THROWS_WITH(cle::nearest_zero(mask, {.spacing = {1, bad, 1}}),
                      ContainsSubstring("nearest_zero: spacing must be positive and finite"));
  }
  CHECK_THROWS_WITH(cle::distance_transform(mask, {.spacing = {1e300, 1, 1e-300}}),
                    ContainsSubstring("too long for exact distances"));
  CHECK_THROWS_WITH(cle::expand_labels(mask, -1),
                    "expand_labels: distance must be 0 or more, but is -1");
  CHECK_THROWS_AS(cle::expand_labels(mask, std::nan("")), cle::argument_error);
  auto positions = cle::create_like<std::int64_t>(mask);
  auto small = cle::create<std::int64_t>(cle::shape{2, 3, 3});
  CHECK_THROWS_AS(cle::distance_transform(mask, small), cle::shape_error);
  CHECK_THROWS_WITH(cle::distance_transform(mask, positions, small), ContainsSubstring("nearest"));
  CHECK_THROWS_WITH(cle::distance_transform(mask, positions, positions),
                    ContainsSubstring("separate"));
}
