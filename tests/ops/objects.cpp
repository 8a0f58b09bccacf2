// What the answers mean on shapes that are known. properties.py and the case rows have the oracles.

#include <catch2/catch_approx.hpp>

#include <cmath>
#include <cstdint>
#include <numbers>
#include <vector>

#include <clespan/clespan.hpp>

#include "reference.hpp"

using namespace reference;
using Catch::Approx;
using cle::property;
using std::numbers::pi;
using numbers = std::vector<double>;

namespace {

template <class T, class Pixel>
cle::device_array<T, 3> drawn(const cle::shape<3>& extents, const Pixel& pixel) {
  cle::host_array<T, 3> pixels(extents);
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    const std::size_t row = i / extents[2];
    const std::size_t z = row / extents[1];
    pixels[i] = static_cast<T>(pixel(static_cast<double>(z), static_cast<double>(row % extents[1]),
                                     static_cast<double>(i % extents[2])));
  }
  return cle::push(pixels);
}

/// Every property with one column, of the only object.
struct only_object {
  cle::table rows;

  double operator[](const char* name) const {
    REQUIRE(rows.rows() == 1);
    return rows.numbers(name)[0];
  }
};

Approx within(double share, double value) { return Approx(value).epsilon(share); }

const std::vector of_any_shape{property::area,         property::equivalent_diameter,
                               property::extent,       property::solidity,
                               property::euler_number, property::feret_diameter_max,
                               property::eccentricity};

only_object shape_of(const cle::device_array<std::uint32_t, 3>& labels,
                     const cle::voxel_spacing& spacing = {}) {
  std::vector<property> wanted = of_any_shape;
  if (labels.extent(0) > 1) {
    wanted.insert(wanted.end(), {property::surface_area, property::sphericity});
  } else {
    wanted.insert(wanted.end(),
                  {property::perimeter, property::perimeter_crofton, property::circularity,
                   property::feret_diameter_min, property::orientation});
  }
  return {cle::measure_objects(labels, wanted, {.spacing = spacing})};
}

}  // namespace

TEST_CASE("a disc and a ball have their sizes, whatever the shape of the pixels") {
  for (const double step : {1.0, 2.0}) {
    CAPTURE(step);
    const auto round = [&](const cle::shape<3>& extents, double radius, double middle_z) {
      return shape_of(drawn<std::uint32_t>(extents,
                                           [&](double z, double y, double x) {
                                             return std::hypot(z - middle_z,
                                                               (y * step) - radius - 1.3,
                                                               x - radius - 2.1) < radius;
                                           }),
                      {1, step, 1});
    };
    const only_object disc = round({1, 107, 109}, 50, 0);
    CHECK(disc["area"] == within(0.005, pi * 2500));
    CHECK(disc["perimeter_crofton"] == within(0.005, pi * 100));
    CHECK(disc["circularity"] == within(0.01, 1));
    CHECK(disc["feret_diameter_min"] == within(0.02, 100));
    const only_object ball = round({45, 47, 49}, 20, 21.4);
    CHECK(ball["area"] == within(0.005, 4 * pi * 8000 / 3));
    CHECK(ball["surface_area"] == within(0.01, 4 * pi * 400));
    CHECK(ball["sphericity"] == within(0.01, 1));
    for (const auto& [object, diameter] : {std::pair{disc, 100}, {ball, 40}}) {
      CHECK(object["equivalent_diameter"] == within(0.003, diameter));
      CHECK(object["feret_diameter_max"] == Approx(diameter).margin(2 * step));
      CHECK(object["solidity"] > 0.94);
      CHECK(object["eccentricity"] < 0.1);
      CHECK(object["euler_number"] == 1);
    }
  }
}

TEST_CASE("a square and a cube that fill the image have theirs") {
  const auto filled = [](const cle::shape<3>& extents) {
    return shape_of(drawn<std::uint32_t>(extents, [](auto...) { return 9; }));
  };
  const only_object square = filled({1, 301, 301});
  CHECK(square["perimeter"] == Approx(4 * 300));
  CHECK(square["feret_diameter_min"] == Approx(301));
  CHECK(square["feret_diameter_max"] == Approx(std::hypot(301, 300)));
  const only_object cube = filled({41, 41, 41});
  CHECK(cube["area"] == 41 * 41 * 41);
  CHECK(cube["surface_area"] ==
        within(0.1, 6 * 41 * 41));  // 13 directions fall short on flat faces
  CHECK(cube["feret_diameter_max"] == Approx(std::hypot(41, 40, 40)));
  for (const only_object& box : {square, cube}) CHECK((box["extent"] == 1 && box["solidity"] == 1));
}

TEST_CASE("holes, tunnels and cavities count in the Euler number, and flat objects have a hull") {
  const auto hollow = [](const cle::shape<3>& extents, double squeeze) {
    return shape_of(drawn<std::uint32_t>(extents, [&](double z, double y, double x) {
      return std::hypot((z - 4) * squeeze, y - 5, x - 6) > 2;
    }));
  };
  CHECK(hollow({1, 11, 13}, 0)["euler_number"] == 0);
  CHECK(hollow({9, 11, 13}, 0)["euler_number"] == 0);
  CHECK(hollow({9, 11, 13}, 1)["euler_number"] == 2);
  CHECK(shape_of(drawn<std::uint32_t>({3, 5, 7},
                                      [](double z, auto...) { return z == 1; }))["solidity"] == 1);
}

TEST_CASE("order statistics, texture and colocalisation mean what they say") {
  const cle::shape<3> extents{1, 200, 301};
  const auto labels = drawn<std::uint32_t>(extents, [](auto...) { return 1; });
  const auto ramp = drawn<float>(extents, [](double, double, double x) { return x - 100; });
  const auto stripes =
      drawn<std::uint16_t>(extents, [](double, double y, double) { return std::fmod(y, 2); });
  const only_object all{
      cle::measure_objects(labels, {{"ramp", ramp}, {"falling", 7 - ramp}, {"stripes", stripes}},
                           {property::median_intensity, property::quantile_intensity,
                            property::mad_intensity, property::haralick, property::pearson},
                           {.quantiles = {0.1}, .texture = {.levels = 2}})};
  CHECK(all["median_intensity_ramp"] == 50);
  CHECK(all["quantile_intensity_0.1_ramp"] == Approx(-70));
  CHECK(all["mad_intensity_ramp"] == 75);
  CHECK(all["median_intensity_stripes"] == 0.5);
  CHECK(all["haralick_contrast_stripes"] == Approx(0.75));  // three of four directions cross them
  CHECK(all["pearson_ramp_falling"] == Approx(-1));
  CHECK(all["pearson_ramp_stripes"] == Approx(0).margin(1e-6));
}

TEST_CASE("no objects give the columns alone, and frames give a loop's rows") {
  const auto nothing = drawn<std::uint32_t>({1, 5, 7}, [](auto...) { return 0; });
  std::vector<property> all;
  for (int k = 0; k <= static_cast<int>(property::manders); ++k)
    all.push_back(static_cast<property>(k));
  std::erase_if(all, [](property which) {
    return which == property::surface_area || which == property::sphericity;
  });
  const cle::table empty = cle::measure_objects(nothing, {{"a", nothing}, {"b", nothing}}, all);
  CHECK((empty.rows() == 0 && empty.has("manders_b_a")));

  const auto growing =
      drawn<std::uint32_t>({3, 5, 7}, [](double z, double, double x) { return x < z ? 4 : 0; });
  const cle::table film = cle::measure_objects(cle::as_frames(growing), {property::area});
  CHECK(film.select({"frame"}).numbers("frame") == numbers{1, 2});
  CHECK(film.select({"area"}).numbers("area") == numbers{5, 10});
  CHECK(cle::sum_of_all_pixels(
            cle::keep_listed_labels(cle::as_frames(growing), film.filter("area", 6, 10)).stack()) ==
        40);
  CHECK(cle::sum_of_all_pixels(cle::paint_column(cle::as_frames(growing), film, "area").stack()) ==
        125);
}

TEST_CASE("a track goes on, ends at a division, and starts anew") {
  const std::vector<std::uint32_t> ids{1, 1, 1, 0, 0, 0, 5, 5, 5, 0, 0, 2, 0, 1, 3};
  const cle::table links =
      cle::link_objects(cle::as_frames(cle::push(cle::mdspan(ids.data(), 3, 1, 5))));
  CHECK(cle::table(links).numbers("previous") == numbers{0, 1, 5, 5, 0});
  CHECK(cle::table(links).numbers("track") == numbers{1, 1, 2, 3, 4});
  CHECK(cle::table(links).numbers("parent_track") == numbers{0, 0, 1, 1, 0});
}

TEST_CASE("a spot is found between pixels, with its width") {
  const auto spot = drawn<float>({21, 43, 45}, [](double z, double y, double x) {
    return 100 * std::exp(-std::pow(std::hypot(2 * (z - 9.7), y - 20.25, x - 23.4), 2) / 18);
  });
  const only_object blob{cle::blob_log(
      spot, 10, {.min_sigma = 2, .max_sigma = 3, .num_sigma = 3, .spacing = {2, 1, 1}})};
  CHECK(blob["sigma"] == 2.5);  // the nearest to 3 sqrt(2 / 3)
  for (const only_object& found : {blob, only_object{cle::peak_local_max(spot)}}) {
    CHECK(std::hypot(found["z"] - 9.7, found["y"] - 20.25, found["x"] - 23.4) < 0.05);
  }
}

TEST_CASE("each global threshold parts two levels, ignores a hot pixel, and keeps to its mask") {
  const auto noise = cle::push(support::random_pixels<float>(cle::shape{1, 99, 101}, 1, 0, 8));
  const auto disc = drawn<std::uint8_t>(
      noise.shape(), [](double, double y, double x) { return std::hypot(y - 50, x - 50) < 20; });
  auto image = cle::evaluate(noise + (100 * disc));
  cle::set(image.region({0, 50, 50}, {1, 1, 1}), 1e9);
  const auto errors = [&](const auto& mask) { return cle::sum_of_all_pixels(mask != disc); };
  CHECK(errors(cle::threshold_triangle(image)) < 400);
  CHECK(errors(cle::threshold_isodata(image)) == 0);
  CHECK(errors(cle::threshold_multiotsu(image, 2)) == 0);

  const auto left =
      drawn<std::uint8_t>(noise.shape(), [](double, double, double x) { return x < 80; });
  const auto glaring = cle::evaluate(cle::where(left, noise + (100 * disc), 5000));
  CHECK(errors(cle::threshold_otsu(glaring, {.mask = left})) < 10);
  CHECK(errors(cle::threshold_yen(glaring, {.mask = left})) < 400);
  CHECK(errors(cle::threshold_li(glaring, {.mask = left})) == 0);
  CHECK(errors(cle::threshold_mean(glaring, {.mask = left})) == 0);
  CHECK(errors(cle::threshold_multiotsu(glaring, 2, {.mask = left})) == 0);
}

TEST_CASE(
    "a wide window's deviation is that of floats, also far from 0, and nothing where it is flat") {
  auto image =
      cle::push(support::random_pixels<std::int16_t>(cle::shape{37, 71}, 2, -32768, -32765));
  cle::set(image.region({0, 0}, {37, 30}), 32767);
  const auto deviations = cle::standard_deviation(image, {6, 9});
  const auto of_floats = cle::standard_deviation(cle::copy<float>(image), {6, 9});
  CHECK(cle::maximum_of_all_pixels(cle::abs(deviations - of_floats) / (of_floats + 1)) < 2e-3);
  CHECK(cle::maximum_of_all_pixels(deviations.region({0, 0}, {37, 21})) == 0);
}

TEST_CASE("a ball passes under a narrow spot, and a flat field is divided out") {
  const cle::shape<3> extents{1, 41, 53};
  const auto spot = drawn<float>(extents, [](double, double y, double x) {
    return std::hypot(y - 20, x - 30) < 3 ? 900 : 100;
  });
  CHECK(cle::maximum_of_all_pixels(cle::rolling_ball(spot, 20)) ==
        Approx(120 - std::sqrt(400 - 9)));
  const auto light =
      drawn<float>(extents, [](double, double, double x) { return 1 + ((x - 26) / 40); });
  CHECK(cle::maximum_of_all_pixels(cle::abs(
            cle::correct_flat_field((spot * light) + 7, (50 * light) + 7, {.offset = 7}) - spot)) <
        1e-3);
}

TEST_CASE("lines part all basins, and compact ones on level ground are halves") {
  const auto markers = drawn<std::uint32_t>({1, 9, 21}, [](double, double y, double x) {
    return y != 4 ? 0 : x == 2 ? 1 : x == 18 ? 2 : 0;
  });
  const auto ridge = drawn<float>(markers.shape(), [](double, double, double x) { return x == 5; });
  const auto row = [](const auto& labels) {
    return pulled(cle::copy(labels.region({0, 4, 0}, {1, 1, 21})));
  };
  CHECK(std::ranges::count(row(cle::watershed(ridge, markers, {.watershed_line = true})), 0U) == 1);
  CHECK(row(cle::watershed(ridge, markers, {.watershed_line = true}))[5] == 0);
  const auto compact = row(cle::watershed(ridge, markers, {.compactness = 1}));
  CHECK((compact[9] == 1 && compact[11] == 2));
}

TEST_CASE("touching nuclei of unequal brightness are split in a volume with a coarse z step") {
  const auto image = drawn<std::uint16_t>({15, 45, 71}, [](double z, double y, double x) {
    const auto is_near = [&](double centre) {
      return std::hypot(2.5 * (z - 7), y - 22, x - centre) < 12;
    };
    return (is_near(24) ? 900 : is_near(46) ? 500 : 100) + x;
  });
  const cle::voxel_spacing spacing{2.5, 1, 1};
  for (const bool dark : {false, true}) {
    const auto labels = cle::segment_nuclei(cle::where(dark, 2000 - image, image),
                                            {.spacing = spacing, .dark = dark});
    const numbers sizes =
        cle::measure_objects(labels, {property::equivalent_diameter}, {.spacing = spacing})
            .numbers("equivalent_diameter");
    REQUIRE(sizes.size() == 2);
    for (const double size : sizes) CHECK(size == within(0.06, 24));
  }
}

TEST_CASE("what cannot be measured or found is refused by name") {
  const auto volume = drawn<std::uint32_t>({3, 5, 7}, [](auto...) { return 1; });
  REQUIRE_FAILS(cle::measure_objects(volume, {property::perimeter}), cle::argument_error,
                "surface_area");
  REQUIRE_FAILS(cle::measure_objects(volume, {property::median_intensity}), cle::argument_error,
                "an intensity image");
  REQUIRE_FAILS(cle::measure_objects(volume, volume, {property::pearson}), cle::argument_error,
                "2 channels");
  REQUIRE_FAILS(cle::measure_objects(volume, volume.region({0, 0, 0}, {3, 5, 6}), {property::area}),
                cle::shape_error, "channel");
  REQUIRE_FAILS(cle::property_named("perimter"), cle::argument_error, "perimeter_crofton");
  REQUIRE_FAILS(cle::threshold_multiotsu(volume), cle::argument_error, "too few");
  REQUIRE_FAILS(cle::threshold_sauvola(volume, 4), cle::argument_error, "odd");
  REQUIRE_FAILS(cle::apply_hysteresis_threshold(volume, 2, 1), cle::argument_error,
                "lower one first");
  REQUIRE_FAILS(cle::rolling_ball(volume, 0), cle::argument_error, "radius");
  REQUIRE_FAILS(cle::rgb2gray(volume.region({0, 0, 0}, {3, 5, 3})), cle::shape_error,
                "channel_axis");
  REQUIRE_FAILS(cle::blob_log(volume, 0), cle::argument_error, "threshold");
  REQUIRE_FAILS(cle::segment_nuclei(volume, {.diameter = -1}), cle::argument_error, "size");
}
