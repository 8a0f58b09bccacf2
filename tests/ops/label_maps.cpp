#include <catch2/matchers/catch_matchers_floating_point.hpp>

#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <random>
#include <vector>

#include "objects_reference.hpp"

using namespace reference;

namespace {

using triple = std::array<double, 3>;
using members = std::vector<std::size_t>;
using ids = std::vector<std::uint32_t>;
constexpr double nan_value = std::numeric_limits<double>::quiet_NaN();

/// An object's pixels as physical positions.
class cloud {
 public:
  cloud(const members& pixels, const grid& space, const triple& spacing = {1, 1, 1}) {
    for (const std::size_t i : pixels) {
      triple& place = places_.emplace_back();
      for (std::size_t axis = 0; axis < 3; ++axis) {
        place[axis] = static_cast<double>(space.at(i)[axis]) * spacing[axis];
      }
    }
  }

  [[nodiscard]] double size() const { return static_cast<double>(places_.size()); }

  /// The sum of the positions, times `weights` if there are any, over `divisor`.
  [[nodiscard]] triple sum(double divisor = 1, const std::vector<double>& weights = {}) const {
    triple total{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      for (std::size_t k = 0; k < places_.size(); ++k) {
        total[axis] += places_[k][axis] * (weights.empty() ? 1 : weights[k]);
      }
      total[axis] /= divisor;
    }
    return total;
  }

  /// Their sum, mean and maximum.
  [[nodiscard]] triple distances(const triple& to) const {
    triple found{};
    for (const triple& place : places_) {
      const double distance = std::hypot(place[0] - to[0], place[1] - to[1], place[2] - to[2]);
      found = {found[0] + distance, found[1] + (distance / size()), std::max(found[2], distance)};
    }
    return found;
  }

  [[nodiscard]] double covariance(std::size_t i, std::size_t j) const {
    const triple mean = sum(size());
    double total = 0;
    for (const triple& place : places_) total += (place[i] - mean[i]) * (place[j] - mean[j]);
    return total / size();
  }

 private:
  std::vector<triple> places_;
};

std::vector<double> values_at(const members& pixels, const std::vector<double>& image) {
  std::vector<double> values;
  values.reserve(pixels.size());
  for (const std::size_t i : pixels) values.push_back(image[i]);
  return values;
}

double sum_of(const std::vector<double>& values) {
  double sum = 0;
  for (const double value : values) sum += value;
  return sum;
}

/// How far the axes are from being orthonormal eigenvectors of the covariance, in order.
double error_of_axes(const cle::extended_label_statistics<3>& row, const cle::shape<3>& extents) {
  const auto dimension = static_cast<double>(3 - std::ranges::count(extents, 1U));
  double error = std::ranges::is_sorted(row.axis_lengths, std::greater()) ? 0 : 1;
  for (std::size_t i = 0; i < 3; ++i) {
    const triple& direction = row.axis_directions[i];
    if (std::ranges::max(direction) < -std::ranges::min(direction) - 1e-12) error = 1;
    for (std::size_t j = 0; j < 3; ++j) {
      double rebuilt = 0;
      double product = 0;
      for (std::size_t k = 0; k < 3; ++k) {
        rebuilt += row.axis_directions[k][i] * row.axis_directions[k][j] *
                   std::pow(row.axis_lengths[k], 2) / (4 * (dimension + 2));
        product += direction[k] * row.axis_directions[j][k];
      }
      error += std::abs(product - (i == j ? 1 : 0));
      error += std::abs(rebuilt - row.covariance[i][j]) / (1 + std::pow(row.axis_lengths[0], 2));
    }
  }
  return error;
}

template <class T>
void check_extended(const label_image& labels, const cle::host_array<T, 3>& intensity,
                    const triple& spacing, bool with_background) {
  CAPTURE(labels.shape(), spacing, with_background);
  const cle::statistics_options options{with_background, spacing};
  const auto src = cle::push(labels);
  const auto table = cle::extended_labels_statistics(src, cle::push(intensity), options);
  const auto plain = cle::labels_statistics(src, cle::push(intensity), options);
  const auto objects = pixels_by_label(labels, with_background);
  REQUIRE(table.size() == objects.size());
  REQUIRE(std::vector<cle::label_statistics<3>>(table.begin(), table.end()) == plain);
  const grid space(labels.shape());
  const auto image = as_doubles(intensity);
  std::vector<double> got;
  std::vector<double> expected;
  const auto add = [&](const triple& ours, const triple& theirs, double scale) {
    for (const double value : ours) got.push_back(value / scale);
    for (const double value : theirs) expected.push_back(value / scale);
  };
  for (const auto& row : table) {
    const members& pixels = objects.at(static_cast<std::uint32_t>(row.label));
    const cloud indices(pixels, space);
    const cloud places(pixels, space, spacing);
    const auto weights = values_at(pixels, image);
    const triple plain_distances = places.distances(places.sum(places.size()));
    const triple weighted_distances = places.distances(places.sum(sum_of(weights), weights));
    add(row.sum_position, indices.sum(), 1e-9);
    add(row.sum_intensity_times_position, indices.sum(1, weights),
        std::is_integral_v<T> ? 1e-9 : places.size());
    add({row.sum_distance_to_centroid / places.size(), row.mean_distance_to_centroid,
         row.max_distance_to_centroid},
        {plain_distances[1], plain_distances[1], plain_distances[2]}, 1 + plain_distances[2]);
    add({row.sum_distance_to_mass_center / places.size(), row.mean_distance_to_mass_center,
         row.max_distance_to_mass_center},
        {weighted_distances[1], weighted_distances[1], weighted_distances[2]},
        1 + weighted_distances[2]);
    for (std::size_t i = 0; i < 3; ++i) {
      add(row.covariance[i],
          {places.covariance(i, 0), places.covariance(i, 1), places.covariance(i, 2)}, 1);
    }
    add({error_of_axes(row, labels.shape()), 0, 0}, {}, 1e-5);
  }
  CHECK(first_difference(got, expected, 1e-8) == -1);
}

}  // namespace

TEST_CASE("property: the extended table matches the reference") {
  std::mt19937 engine(8);
  for (unsigned round = 0; round < (support::full() ? 100 : 12); ++round) {
    const cle::shape extents{1 + (engine() % 11), 1 + (engine() % 70), 1 + (engine() % 45)};
    const auto side = static_cast<std::ptrdiff_t>(1 + (engine() % 9));
    check_extended(patches(extents, side, round % 4 == 0 ? UINT32_MAX : 3U << (round % 12)),
                   support::random_pixels<std::uint16_t>(extents, round, 1, 65535),
                   round % 2 == 0 ? triple{1, 1, 1} : triple{4, 0.3, 0.7}, round % 3 == 0);
  }
  if (support::sparing()) return;
  const cle::shape many{2, 90, 100};  // more records than one transfer holds
  check_extended(patches(many, 1, UINT32_MAX), support::random_pixels<std::uint16_t>(many, 1, 1, 9),
                 {1, 1, 1}, false);
  const cle::shape extents{3, 35, 37};
  check_extended(patches(extents, 4, 30), support::random_pixels<float>(extents, 1, -50, 60),
                 {1, 2, 3}, true);
}

TEST_CASE("distances and axes of simple shapes, in each rank") {
  support::skip_if_sparing();
  using Catch::Matchers::WithinRel;
  const auto diagonal = row_of<std::uint32_t>({0, 0, 5, 0, 5, 0, 5, 0, 7});
  const auto table = cle::extended_labels_statistics(diagonal.reshape(cle::shape{3, 3}));
  const auto& line = table.at(0);
  CHECK_THAT(line.max_distance_to_centroid, WithinRel(std::numbers::sqrt2, 1e-8));
  CHECK_THAT(line.mean_max_distance_to_centroid_ratio(), WithinRel(1.5, 1e-8));
  CHECK(first_difference(line.axis_lengths, std::array{4 * std::sqrt(4.0 / 3), 0.0}, 1e-7) == -1);
  CHECK(first_difference(line.axis_directions[0], std::array{std::sqrt(0.5), -std::sqrt(0.5)},
                         1e-12) == -1);
  CHECK(first_difference(line.inertia_tensor()[0], std::array{2.0 / 3, 2.0 / 3}, 1e-15) == -1);
  const auto& dot = table.at(1);
  CHECK((dot.max_distance_to_mass_center == 0 && dot.axis_lengths[0] == 0));
  CHECK(std::isnan(dot.mean_max_distance_to_centroid_ratio()));

  const auto pair = row_of<std::uint32_t>({0, 1, 1});
  const auto rod =
      cle::extended_labels_statistics(pair, row_of<float>({0, 2, -2}), {.spacing = 4}).at(0);
  CHECK((rod.sum_distance_to_centroid == 4 && rod.covariance[0][0] == 4 && rod.volume() == 8));
  CHECK(rod.sum_intensity_times_position[0] == -2);
  CHECK(
      (std::isnan(rod.max_distance_to_mass_center) && std::isnan(rod.sum_distance_to_mass_center)));
  CHECK(cle::extended_labels_statistics(row_of({0U}), {.include_background = true}).size() == 1);
  CHECK(cle::extended_labels_statistics(row_of({0U})).empty());
}

TEST_CASE("a small object far from the origin has the moments of one at the origin") {
  support::skip_if_sparing();
  auto labels = cle::create<std::uint32_t>(cle::shape{3'000'001});
  cle::set(labels, 0);
  cle::set(labels.region({0}, {3}), 1);
  cle::set(labels.region({2'999'998}, {3}), 2);
  const auto table = cle::extended_labels_statistics(labels, {.include_background = true});
  CHECK(table.at(2).covariance == table.at(1).covariance);
  CHECK(table.at(2).covariance[0][0] == 2.0 / 3);
  CHECK(table.at(2).sum_distance_to_centroid == 2);
  CHECK_THAT(table.at(0).covariance[0][0],
             Catch::Matchers::WithinRel((2999995.0 * 2999995 - 1) / 12, 1e-15));
}

TEST_CASE("maps do not depend on the ids") {
  support::skip_if_sparing();
  const auto sparse = cle::push(patches({5, 19, 37}, 3, UINT32_MAX));
  const auto dense = cle::relabel_sequential(sparse);
  const auto src = cle::push(support::random_pixels<std::uint16_t>(dense.shape(), 2, 0, 65535));
  CHECK(pulled(cle::pixel_count_map(sparse)) == pulled(cle::pixel_count_map(dense)));
  CHECK(pulled(cle::mean_intensity_map(src, sparse)) ==
        pulled(cle::mean_intensity_map(src, dense)));
  CHECK(pulled(cle::mean_extension_map(sparse)) == pulled(cle::mean_extension_map(dense)));
}

TEST_CASE("the same intensities give the same maps and sums in every type") {
  support::skip_if_sparing();
  const auto labels = row_of<std::uint32_t>({3, 3, 0, 8});
  for_pixel_types<std::int8_t>([&]<class T>(T) {
    const auto least = static_cast<T>(std::is_signed_v<T> ? -7 : 7);
    const auto src = row_of<T>({least, 100, 5, 127});
    const double mean = (static_cast<double>(least) + 100) / 2;
    CHECK(pulled(cle::minimum_intensity_map(src, labels)) == std::vector<T>{least, least, 0, 127});
    CHECK(first_difference(pulled(cle::mean_intensity_map(src, labels)),
                           std::vector{mean, mean, 0.0, 127.0}) == -1);
    CHECK(cle::extended_labels_statistics(labels, src).at(1).sum_intensity_times_position[0] ==
          381);
  });
}

TEST_CASE("the extremes of a map are exact, and skip NaN") {
  support::skip_if_sparing();
  const auto labels = row_of<std::uint32_t>({3, 3, 0, 8});
  const auto wide = row_of<std::int64_t>({INT64_MAX - 1, INT64_MAX - 2, 5, INT64_MIN + 1});
  CHECK(pulled(cle::maximum_intensity_map(wide, labels)) ==
        std::vector<std::int64_t>{INT64_MAX - 1, INT64_MAX - 1, 0, INT64_MIN + 1});
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  CHECK(first_difference(
            pulled(cle::minimum_intensity_map(row_of<float>({nan, -2.5F, 1, nan}), labels)),
            std::vector{-2.5, -2.5, 0.0, nan_value}) == -1);
  REQUIRE_FAILS(cle::mean_intensity_map(row_of<float>({1}), labels), cle::shape_error,
                "mean_intensity_map: labels has shape (4), but must have (1)");
}

TEST_CASE("any column of any table is painted by label") {
  support::skip_if_sparing();
  const auto labels = row_of<std::uint32_t>({4'000'000'000, 0, 9, 9, 2});
  auto table = cle::labels_statistics(labels, {.include_background = true, .spacing = 0.5});
  const auto areas = cle::parametric_map(labels, table, &cle::label_statistics<1>::area);
  const auto places = cle::parametric_map(labels, table, [](auto& row) { return row.centroid[0]; });
  CHECK(pulled(areas) == std::vector<float>{1, 0, 2, 2, 1});
  CHECK(pulled(places) == std::vector<float>{0, 0, 2.5, 2.5, 4});
  std::ranges::reverse(table);
  table[0].label = 7;
  auto dst = junk<float>(labels.shape());
  cle::parametric_map(labels, table, dst, &cle::label_statistics<1>::volume);
  CHECK(pulled(dst) == std::vector<float>{0, 0, 1, 1, 0.5});
  auto whole = junk<std::uint32_t>(labels.shape());
  cle::parametric_map(labels, table, whole, [](auto& /*row*/) { return 2.75; });
  CHECK(pulled(whole) == ids{0, 0, 2, 2, 2});
}

TEST_CASE("a map is read back by id") {
  const auto map = row_of<float>({7, 8, 9, 10, 11});
  CHECK(pulled(cle::read_map_values(map, row_of({3U, 0U, 1U, 3U, 1U}))) ==
        std::vector<float>{8, 9, 0, 7});
  CHECK(pulled(cle::read_map_values(map, row_of({2U, 2U, 2U, 2U, 1U}))) ==
        std::vector<float>{0, 11, 7});
  REQUIRE_FAILS(cle::read_map_values(map, row_of({1U, 1U, 1U, 1U, 4'000'000'000U})),
                cle::argument_error, "needs 16000000004 bytes");
}

TEST_CASE("centroids are listed by id, and marked in an image") {
  support::skip_if_sparing();
  const auto row = row_of<std::uint32_t>({0, 1, 0, 4, 1, 1, 3, 0, 0, 0, 0, 3});
  const auto labels = row.reshape(cle::shape{3, 4});
  const std::vector<double> points{2.0 / 3, 2.0 / 3, nan_value, nan_value, 1.5, 2.5, 0, 3};
  const auto list = cle::centroids_of_labels(labels);
  CHECK(list.shape() == cle::shape{4, 2});
  CHECK(first_difference(pulled(list), points, 1e-7) == -1);
  auto all = junk<float>(cle::shape{5, 2});
  cle::centroids_of_labels(labels, all, {.include_background = true});
  CHECK(first_difference(pulled(all.slice(0, 0)), std::vector{7.0 / 6, 8.0 / 6}, 1e-7) == -1);
  CHECK(first_difference(pulled(all.region({1, 0}, {4, 2})), points, 1e-7) == -1);

  CHECK(pulled(cle::reduce_labels_to_centroids(labels)) == ids{0, 0, 0, 4, 0, 1, 3, 0, 0, 0, 0, 0});
  CHECK(pulled(cle::reduce_labels_to_centroids(row_of({4'000'000'000U, 2U, 4'000'000'000U}))) ==
        ids{0, 4'000'000'000, 0});
}

TEST_CASE("a bounding box includes its last pixel, and is absent where there is none") {
  support::skip_if_sparing();
  auto labels = cle::create<std::uint32_t>(cle::shape{4, 37, 45});
  cle::set(labels, 0);
  CHECK(!cle::bounding_box(labels).has_value());
  cle::set(labels.region({1, 30, 7}, {2, 5, 33}), 4'000'000'000);
  cle::set(labels.region({3, 2, 44}, {1, 1, 1}), 4'000'000'001);
  CHECK(cle::bounding_box(labels) == cle::pixel_box<3>{{1, 2, 7}, {3, 34, 44}});
  const cle::pixel_box<3> box{{1, 30, 7}, {2, 34, 39}};
  CHECK(cle::label_bounding_box(labels, 4'000'000'000) == box);
  CHECK(box.shape() == cle::shape{2, 5, 33});
  CHECK(cle::bounding_box(labels.slice(0, 3)) == cle::pixel_box<2>{{2, 44}, {2, 44}});
  CHECK(!cle::label_bounding_box(labels, 5).has_value());
}

TEST_CASE("an empty array has empty maps and lists") {
  support::skip_if_sparing();
  const auto empty = cle::create<std::uint32_t>(cle::shape{2, 0});
  CHECK(cle::extended_labels_statistics(empty, {.include_background = true}).empty());
  CHECK(cle::pixel_count_map(empty).shape() == empty.shape());
  CHECK(cle::mean_intensity_map(empty, empty).empty());
  CHECK(cle::mean_extension_map(empty).empty());
  CHECK(cle::reduce_labels_to_centroids(empty).empty());
  CHECK(cle::centroids_of_labels(empty).shape() == cle::shape{0, 2});
  CHECK(pulled(cle::read_map_values(empty, empty)) == ids{0});
  CHECK(!cle::bounding_box(empty).has_value());
}
