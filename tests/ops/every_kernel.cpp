// Launches every kernel of the library on arrays small enough for a simulator, which watches for
// races and for accesses out of bounds. It fails if a kernel was left out.

#include <algorithm>
#include <cstdint>
#include <set>
#include <string>

#include <clespan/kernels/registry.hpp>
#include <clespan/runtime/device_state.hpp>

#include "every_kernel/cells.hpp"
#include "every_kernel/distance.hpp"
#include "every_kernel/elements.hpp"
#include "every_kernel/features.hpp"
#include "every_kernel/flood.hpp"
#include "every_kernel/geometry.hpp"
#include "every_kernel/growth.hpp"
#include "every_kernel/linear.hpp"
#include "every_kernel/measure.hpp"
#include "every_kernel/neighbors.hpp"
#include "every_kernel/pointwise.hpp"
#include "every_kernel/reductions.hpp"
#include "every_kernel/registration.hpp"
#include "every_kernel/restoration.hpp"
#include "every_kernel/stencils.hpp"
#include "every_kernel/structure.hpp"
#include "every_kernel/warping.hpp"
#include "every_kernel/whole.hpp"
#include "reference.hpp"

using namespace reference;

namespace {

void run_pointwise() {
  const auto pixels = support::random_pixels<std::uint16_t>(cle::shape{4133}, 1);
  auto array = cle::push(pixels);
  cle::add_image_and_scalar(array, array, 2);
  const auto sum = cle::copy<std::uint8_t>(cle::add_image_and_scalar(array, -2));
  CHECK(first_difference(pulled(sum), pixels) == -1);
}

void run_reductions() {
  const auto pixels = support::random_pixels<float>(cle::shape{17001}, 2);
  const auto values = as_doubles(pixels);
  const auto array = cle::push(pixels);
  const double level = otsu(values);
  CHECK(
      std::ranges::count(pulled(cle::threshold_otsu(array, {cle::otsu_binning::clesperanto})), 1) ==
      std::ranges::count_if(values, [&](double value) { return value > level; }));
  CHECK(pulled(cle::histogram(array.region({0}, {99}), 5000, {0, 100})) ==
        histogram({values.begin(), values.begin() + 99}, 5000, 0, 100));
}

void run_filters() {
  for (const cle::shape<3> extents :
       {cle::shape{2, 34, 37}, cle::shape{19, 1, 45}, cle::shape{1, 1, 45}}) {
    const auto pixels = support::random_pixels<std::uint8_t>(extents, 3);
    CHECK(first_difference(pulled(cle::gaussian_blur(cle::push(pixels), {2.3, 0.8, 1})),
                           gaussian(as_doubles(pixels), extents, {2.3, 0.8, 1}), 2e-4) == -1);
  }
  const auto wide = support::random_pixels<std::uint8_t>(cle::shape{1, 17, 131}, 3);
  CHECK(first_difference(pulled(cle::gaussian_blur(cle::push(wide), {0, 0, 33})),
                         gaussian(as_doubles(wide), wide.shape(), {0, 0, 33}), 2e-4) == -1);
  const auto cube = support::random_pixels<std::uint8_t>(cle::shape{9, 9, 9}, 3);
  for (const double sigma : {1.0, 2.0}) {
    CHECK(first_difference(pulled(cle::gaussian_blur(cle::push(cube), sigma)),
                           gaussian(as_doubles(cube), cube.shape(), {sigma, sigma, sigma}),
                           2e-4) == -1);
  }
}

void run_ridges() {
  const auto peak =
      cle::push(cle::mdspan(std::array<float, 9>{0, 0, 0, 0, 9, 0, 0, 0, 0}.data(), 3, 3));
  CHECK(cle::pull(cle::tubeness(peak))(1, 1) > 0);
}

void run_objects() {
  auto mask = support::random_pixels<std::uint8_t>(cle::shape{3, 35, 37}, 4, 0, 6);
  for (auto& value : mask) value = value == 0 ? 1 : 0;
  const auto expected = components(as_doubles(mask), mask.shape(), true);
  const auto labels = cle::connected_component_labeling(cle::push(mask));
  CHECK(pulled(labels) == expected);
  CHECK(pulled(cle::connected_component_labeling(labels, cle::connectivity::sphere)) ==
        components(as_doubles(mask), mask.shape(), false));

  const auto table = cle::labels_statistics(labels, cle::push(mask), {.include_background = true});
  REQUIRE(table.size() == std::ranges::max(expected) + 1);
  CHECK(table[1].sum_intensity == static_cast<double>(std::ranges::count(expected, 1U)));
  CHECK(cle::labels_statistics(labels, cle::push<float>(mask)).at(0) == table[1]);
}

/// The kernels that this device's tuning builds.
std::set<std::string> expected_kernels() {
  std::set<std::string> names;
  const std::string opening = "\nKERNEL ";
  for (const cle::kernel_source* file : cle::detail::kernels::registry) {
    const std::string source = file->text();
    for (auto at = source.find(opening); at != std::string::npos; at = source.find(opening, at)) {
      at += opening.size();
      names.insert(source.substr(at, source.find('(', at) - at));
    }
  }
  const auto& tuning = cle::detail::device_of(cle::default_device().default_stream()).tuning;
  std::erase_if(names, [&](const std::string& name) {
    return (tuning.for_cpu &&
            (name == "filter_plane" || name == "filter_row_tiles" || name == "box_rows")) ||
           (tuning.group < 64 &&
            (name == "sweep" || name == "convolve_tile" || name == "ball_tile"));
  });
  return names;
}

bool has_launched(const cle::profiler& profile, const std::string& name) {
  return std::ranges::count(profile.records(), name, &cle::profile_record::name) > 0;
}

}  // namespace

TEST_CASE("every kernel runs, and gives the reference's answer") {
  const cle::profiler profile(cle::default_device());
  run_pointwise();
  run_expressions();
  run_reductions();
  run_projections();
  run_filters();
  run_ridges();
  run_stencils();
  run_specialised();
  run_objects();
  run_distances();
  run_flood();
  run_measure();
  run_cells();
  run_neighbors();
  run_whole_volumes();
  run_features();
  run_linear();
  run_elements();
  run_registration();
  run_restoration();
  run_structure();
  geometry::run_geometry();
  geometry::run_warping();
  growth::run_growth();

  for (const std::string& name : expected_kernels()) {
    INFO(name);
    CHECK(has_launched(profile, name));
  }
}
