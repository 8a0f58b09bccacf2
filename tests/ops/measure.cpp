#include <catch2/matchers/catch_matchers_floating_point.hpp>

#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <vector>

#include "objects_reference.hpp"

using namespace reference;

namespace {

constexpr float nan_value = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();

std::vector<double> columns_of(const cle::label_statistics<3>& row) {
  std::vector<double> columns{static_cast<double>(row.label),
                              static_cast<double>(row.area),
                              row.min_intensity,
                              row.max_intensity,
                              row.sum_intensity,
                              row.mean_intensity,
                              row.standard_deviation_intensity};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    columns.insert(columns.end(), {row.centroid[axis], row.mass_center[axis],
                                   static_cast<double>(row.bbox_min[axis]),
                                   static_cast<double>(row.bbox_max[axis])});
  }
  return columns;
}

/// The columns of one object, from the list of its pixels.
std::vector<double> measured(std::uint32_t label, const std::vector<std::size_t>& members,
                             const std::vector<double>& intensity, const grid& space) {
  const auto over = [&](const auto& term) {
    std::array<long double, 3> least_greatest_sum{HUGE_VALL, -HUGE_VALL, 0};
    auto& [least, greatest, sum] = least_greatest_sum;
    for (const std::size_t i : members) {
      const auto value = static_cast<long double>(term(i));
      least = std::min(least, value);
      greatest = std::max(greatest, value);
      sum += value;
    }
    return std::array{static_cast<double>(least), static_cast<double>(greatest),
                      static_cast<double>(sum)};
  };
  const auto area = static_cast<double>(members.size());
  const auto values = over([&](auto i) { return intensity[i]; });
  const double mean = values[2] / area;
  const double squares = over([&](auto i) { return std::pow(intensity[i] - mean, 2); })[2];
  std::vector<double> columns{
      static_cast<double>(label), area, values[0], values[1], values[2], mean,
      std::sqrt(squares / area)};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto place = [&](auto i) { return static_cast<double>(space.at(i)[axis]); };
    const auto places = over(place);
    const double moment = over([&](auto i) { return place(i) * intensity[i]; })[2];
    columns.insert(
        columns.end(),
        {places[2] / area, values[2] == 0 ? nan_value : moment / values[2], places[0], places[1]});
  }
  return columns;
}

template <class T>
void check_table(const label_image& labels, const cle::host_array<T, 3>& intensity,
                 bool with_background = false) {
  CAPTURE(labels.shape(), with_background);
  const auto objects = pixels_by_label(labels, with_background);
  const auto table = cle::labels_statistics(cle::push(labels), cle::push(intensity),
                                            {.include_background = with_background});
  REQUIRE(table.size() == objects.size());
  const auto values = as_doubles(intensity);
  auto row = table.begin();
  for (const auto& [label, members] : objects) {
    const auto expected = measured(label, members, values, grid(labels.shape()));
    const auto got = columns_of(*row++);
    for (std::size_t column = 0; column < got.size(); ++column) {
      const double error = std::abs(got[column] - expected[column]);
      if (error <= 1e-10 * (1 + std::abs(expected[column]))) continue;
      if (std::isnan(got[column]) && std::isnan(expected[column])) continue;
      FAIL("label " << label << ", column " << column << ": " << got[column] << ", expected "
                    << expected[column]);
    }
  }
}

template <class T>
cle::label_statistics<1> one_object(std::initializer_list<T> values) {
  const auto labels = cle::push(std::vector<std::uint32_t>(values.size(), 1));
  return cle::labels_statistics(labels, row_of(values)).at(0);
}

}  // namespace

TEST_CASE("the table matches the reference over each type's whole range") {
  for_pixel_types<std::int8_t, std::uint16_t, std::int32_t, float>([]<class T>(T) {
    using limits = std::numeric_limits<T>;
    const T highest = std::is_integral_v<T> ? limits::max() : T{100};
    const T lowest = static_cast<T>(std::is_signed_v<T> ? -(highest / 3) : 0);
    const cle::shape extents{11, 45, 71};
    const auto intensity = support::random_pixels<T>(extents, 2, lowest, highest);
    check_table(patches(extents, 6, 20), intensity);
    check_table(patches(extents, 1, 300), intensity, true);
    check_table(patches(extents, 100, 1000), intensity);
  });
}

TEST_CASE("property: random shapes, patch sizes and ids") {
  std::mt19937 engine(3);
  for (unsigned round = 0; round < (support::full() ? 200 : 25); ++round) {
    const cle::shape extents{1 + (engine() % 18), 1 + (engine() % 70), 1 + (engine() % 70)};
    const std::uint32_t highest = UINT32_MAX >> (engine() % 32);
    check_table(patches(extents, static_cast<std::ptrdiff_t>(1 + (engine() % 9)), highest),
                support::random_pixels<std::uint16_t>(extents, round, 0, 65535), round % 3 == 0);
  }
}

TEST_CASE("sparse and huge ids give one row each, in order") {
  const auto table = cle::labels_statistics(
      row_of<std::uint32_t>({4'000'000'000, 9, 0, 2, 9, UINT32_MAX, 65536, 131072}));
  std::vector<std::uint64_t> ids(table.size());
  std::ranges::transform(table, ids.begin(), [](const auto& row) { return row.label; });
  CHECK(ids == std::vector<std::uint64_t>{2, 9, 65536, 131072, 4'000'000'000, UINT32_MAX});
  CHECK(table.at(1).area == 2);
  CHECK(table.at(4).mean_intensity == 4e9);
}

TEST_CASE("more objects than the first guess at the table") {
  label_image labels(cle::shape{1, 400, 500});
  for (std::size_t i = 0; i < labels.size(); ++i) labels[i] = static_cast<std::uint32_t>(i);
  check_table(labels, support::random_pixels<float>(labels.shape(), 4, 1, 9));
  check_table(patches({1, 100, 200}, 1, UINT32_MAX),
              support::random_pixels<float>(cle::shape{1, 100, 200}, 4, 1, 9), true);
}

TEST_CASE("nothing is lost to rounding") {
  using Catch::Matchers::WithinRel;
  const auto negative = one_object<float>({-7, -3, -5});
  CHECK((negative.min_intensity == -7 && negative.max_intensity == -3));
  CHECK_THAT(one_object<float>({10000, 10001, 10002}).standard_deviation_intensity,
             WithinRel(std::sqrt(2.0 / 3), 1e-14));
  CHECK(one_object<std::int64_t>({INT64_MAX - 2, INT64_MAX}).standard_deviation_intensity == 1);
  CHECK(one_object<std::int64_t>({INT64_MIN + 6, INT64_MAX}).sum_intensity == 5);
  CHECK(one_object<std::int64_t>({-5'000'000'001, -5'000'000'000, 7}).min_intensity ==
        -5000000001.0);
  CHECK(one_object<float>({1e9F, 1, -1e9F}).sum_intensity == 1);

  const auto apart =
      cle::labels_statistics(row_of<std::uint32_t>({1, 2}), row_of<float>({1e-30F, 1e30F}));
  CHECK((apart.at(0).mean_intensity == 1e-30F && apart.at(1).mean_intensity == 1e30F));

  const cle::shape extents{4097, 4097};
  const auto ones = cle::push(support::random_pixels<std::uint32_t>(extents, 0, 1, 1));
  const auto flat = cle::labels_statistics(ones, cle::add_image_and_scalar(ones, 0.1)).at(0);
  CHECK(flat.area == 16785409);
  CHECK(flat.mean_intensity == flat.max_intensity);
  CHECK(flat.standard_deviation_intensity == 0);
  CHECK(flat.centroid == std::array{2048.0, 2048.0});
}

TEST_CASE("NaN and infinity follow the stated rule") {
  const auto with_nan = one_object<float>({1, nan_value, 9});
  CHECK((with_nan.area == 3 && with_nan.min_intensity == 1 && with_nan.max_intensity == 9));
  CHECK((std::isnan(with_nan.mean_intensity) && std::isnan(with_nan.standard_deviation_intensity)));
  CHECK(std::isnan(one_object<float>({nan_value}).min_intensity));
  CHECK(one_object<float>({1, infinity}).mean_intensity == infinity);
  CHECK(std::isnan(one_object<float>({-infinity, infinity}).sum_intensity));
  CHECK(std::isnan(one_object<float>({0, 0}).mass_center[0]));
}

TEST_CASE("one NaN or hot pixel changes no other object") {
  const auto labels = row_of<std::uint32_t>({1, 1, 0, 2, 2, 3});
  const auto clean = cle::extended_labels_statistics(labels, row_of<float>({1, 2, 3, 4, 5, 6}));
  for (const float odd : {nan_value, infinity, 1e38F}) {
    const auto table =
        cle::extended_labels_statistics(labels, row_of<float>({1, 2, odd, 4, odd, 6}));
    CHECK((table.at(0) == clean.at(0) && table.at(2) == clean.at(2)));
    CHECK(table.at(1).axis_lengths == clean.at(1).axis_lengths);
  }
}

TEST_CASE("a lone plane is measured as a plane, whatever the spacing across it") {
  auto square = cle::create<std::uint32_t>(cle::shape{5, 5});
  cle::set(square, 1);
  for (std::size_t lone = 0; lone < 3; ++lone) {
    for (const double across : {1.0, 4.0, 1e300, 0.0, double{nan_value}}) {
      CAPTURE(lone, across);
      cle::shape extents{5, 5, 5};
      std::array<double, 3> spacing{0.5, 0.5, 0.5};
      std::array<double, 3> centroid{2, 2, 2};
      std::array<double, 3> normal{};
      extents[lone] = 1;
      spacing[lone] = across;
      centroid[lone] = 0;
      normal[lone] = 1;
      const auto row =
          cle::extended_labels_statistics(square.reshape(extents), {.spacing = spacing}).at(0);
      CHECK(first_difference(row.axis_lengths, std::array{5.656854 / 2, 5.656854 / 2, 0.0}, 1e-6) ==
            -1);
      CHECK(row.axis_directions[2] == normal);
      CHECK(row.centroid == centroid);
      CHECK(row.volume() == 6.25);
    }
  }
  const auto host = cle::pull(square.reshape(cle::shape{1, 5, 5}));
  CHECK(
      cle::labels_statistics(cle::tiled_volume(host), {.spacing = {4, 0.5, 0.5}}).at(0).volume() ==
      6.25);
}

TEST_CASE("a plane's coordinates are (y, x), from images too") {
  cle::host_array<std::int16_t, 2> labels(cle::shape{3, 5});
  std::ranges::fill(labels, 0);
  labels(1, 3) = labels(2, 4) = 7;
  const auto table = cle::labels_statistics(cle::push(labels));
  REQUIRE(table.size() == 1);
  CHECK(table[0].centroid == std::array{1.5, 3.5});
  CHECK(table[0].bbox_max == std::array<std::uint64_t, 2>{2, 4});
  if (cle::default_device().info().supports_images) {
    CHECK(cle::labels_statistics(cle::push<cle::memory_type::image>(labels)) == table);
  }
}

TEST_CASE("no objects give no rows, and bad labels or shapes are refused") {
  CHECK(cle::labels_statistics(row_of<std::uint32_t>({0, 0})).empty());
  CHECK(cle::labels_statistics(cle::create<std::uint32_t>(cle::shape{0, 2})).empty());
  REQUIRE_FAILS(cle::labels_statistics(row_of<std::int16_t>({1, -1})), cle::argument_error,
                "labels must be from 0 to 4294967295");
  REQUIRE_FAILS(cle::labels_statistics(row_of<std::uint32_t>({1}), row_of<float>({1, 2})),
                cle::shape_error, "intensity has shape (2), but must have (1)");
}

TEST_CASE("the number of voxels and the physical volume have different names") {
  auto labels = cle::create<std::uint32_t>(cle::shape{2, 3, 5});
  cle::set(labels, 3);
  const auto plain = cle::labels_statistics(labels).at(0);
  const auto scaled = cle::labels_statistics(labels, {.spacing = {4, 3, 0.5}}).at(0);
  CHECK((scaled.area == 30 && scaled.volume() == 180 && plain.volume() == 30));
  CHECK(scaled.centroid == plain.centroid);
  CHECK(scaled.bbox_extents() == std::array<std::uint64_t, 3>{2, 3, 5});
  CHECK(cle::labels_statistics(labels.slice(0, 0), {.spacing = 3}).at(0).volume() == 135);
  REQUIRE_FAILS(cle::labels_statistics(labels, {.spacing = {1, 2}}), cle::argument_error,
                "labels_statistics: spacing is given for 2 axes");
}

TEST_CASE("an expression that is both labels and intensity is evaluated once") {
  const auto labels = row_of<std::uint32_t>({0, 5, 5});
  const cle::profiler profile(cle::default_device());
  CHECK(cle::labels_statistics(cle::where(labels > 0, labels, 1)).size() == 2);
  CHECK(std::ranges::count_if(profile.records(),
                              [](const auto& call) { return call.name == "map_pixels"; }) == 1);
}
