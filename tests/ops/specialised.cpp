// Large images get kernels that are compiled for their radii. Here small ones do, and must come out
// exactly as from the general kernels, or a tile would differ from the whole.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include <clespan/ops/morphology.hpp>
#include <clespan/runtime/device_state.hpp>

#include "neighborhood.hpp"

using namespace reference;

namespace {

constexpr auto box = cle::connectivity::box;
constexpr auto sphere = cle::connectivity::sphere;

cle::detail::kernel_tuning& tuning() {
  return cle::detail::device_of(cle::default_device().default_stream()).tuning;
}

bool has_tiles() { return tuning().group >= 64; }

/// Over all of the type's range, and with a few values that are not finite.
template <class T>
cle::device_array<T, 3> scattered(const cle::shape<3>& extents) {
  constexpr bool is_real = std::numeric_limits<T>::has_infinity;
  auto pixels =
      support::random_pixels<T>(extents, 5, is_real ? T{0} : std::numeric_limits<T>::lowest(),
                                is_real ? T{100} : std::numeric_limits<T>::max());
  if constexpr (is_real) {
    for (T& value : pixels) value -= 50;
    pixels(0, 1, 2) = std::numeric_limits<T>::quiet_NaN();
    pixels(0, extents[1] - 1, extents[2] - 1) = -std::numeric_limits<T>::infinity();
  }
  return cle::push(pixels);
}

void check_same(const std::string& kernel,
                cle::detail::function_ref<std::vector<double>()> filter) {
  const auto run = [&](std::size_t least_pixels) {
    const std::size_t usual = std::exchange(tuning().specialised_pixels, least_pixels);
    const cle::profiler profile(cle::default_device());
    auto result = filter();
    tuning().specialised_pixels = usual;
    std::ranges::replace_if(result, [](double value) { return std::isnan(value); }, 0.125);
    return std::pair(result,
                     std::ranges::count(profile.records(), kernel, &cle::profile_record::name) > 0);
  };
  const auto [general, by_mistake] = run(SIZE_MAX);
  const auto [special, as_meant] = run(0);
  CHECK(!by_mistake);
  CHECK(as_meant);
  CHECK(first_difference(special, general) == -1);
}

template <class Array>
std::vector<double> values_of(const Array& array) {
  return as_doubles(cle::pull(array));
}

struct setting {
  cle::shape<3> extents;
  point radius;
  cle::filter_options edge;
};

/// The first few, unless the test is full.
std::vector<setting> settings(std::size_t few) {
  std::vector<setting> all{{{7, 61, 125}, {1, 3, 2}, {cle::border::reflect}},
                           {{1, 128, 192}, {0, 7, 9}, {cle::border::wrap}},
                           {{9, 62, 64}, {1, 1, 1}, {}},
                           {{3, 59, 127}, {4, 2, 0}, {cle::border::mirror}},
                           {{1, 127, 121}, {0, 12, 12}, {}},
                           {{21, 63, 124}, {3, 3, 3}, {}}};
  if (!support::full()) all.resize(few);
  return all;
}

template <class T>
void check_ranks(const setting& at) {
  CAPTURE(at.radius, sizeof(T));
  const auto src = scattered<T>(at.extents);
  const point kept{at.extents[0] > 1 ? at.radius[0] : 0, at.radius[1], at.radius[2]};
  const auto kernel_for = [&](cle::connectivity shape) {
    return local::footprint(kept, shape).size() <= tuning().most_sorted_pixels ? "rank_by_sorting"
                                                                               : "rank_by_planes";
  };
  check_same(kernel_for(sphere), [&] {
    return values_of(cle::percentile_filter(src, 30, at.radius, sphere, at.edge));
  });
  check_same(kernel_for(box), [&] {
    return values_of(cle::rank_filter(src, -2, at.radius, box, {cle::border::constant, 9}));
  });
}

template <class T>
void check_extremes(const setting& at) {
  CAPTURE(at.radius, sizeof(T));
  const auto src = scattered<T>(at.extents);
  if (at.radius[2] <= tuning().box_sweep_radius) {
    check_same("sweep",
               [&] { return values_of(cle::minimum_filter(src, at.radius, box, at.edge)); });
  }
  if (at.radius[2] < 2) return;
  check_same("ball_tile",
             [&] { return values_of(cle::maximum_filter(src, at.radius, sphere, at.edge)); });
}

template <class T>
void check_sums(const setting& at) {
  CAPTURE(at.radius, sizeof(T));
  const auto src = scattered<T>(at.extents);
  const auto part = [&](std::size_t axis) { return static_cast<std::size_t>(at.radius.at(axis)); };
  const auto quarter = [&](std::size_t axis) { return static_cast<double>(part(axis)) / 4; };
  check_same("sweep", [&] {
    return values_of(
        cle::gaussian_blur(src, {quarter(0), quarter(1), quarter(2)}, {at.edge.border}));
  });
  if (std::is_integral_v<T> && at.radius[2] > 1) {
    check_same("ball_tile",
               [&] { return values_of(cle::mean_filter(src, at.radius, sphere, at.edge)); });
  }
  const auto weights = cle::push(support::random_pixels<float>(
      cle::shape{part(0) + 1, (2 * part(1)) + 1, part(2) + 2}, 6, -1, 1));
  check_same("convolve_tile", [&] { return values_of(cle::convolve(src, weights, at.edge)); });
}

}  // namespace

TEST_CASE("ranks by planes of bits or by sorting are those by counting") {
  support::skip_if_sparing();
  for (const setting& at : settings(3)) {
    check_ranks<std::int16_t>(at);
    if (at.radius[1] != 3 && !support::full()) continue;
    check_ranks<float>(at);
    if (!support::full()) continue;
    check_ranks<std::uint8_t>(at);
    check_ranks<std::int64_t>(at);
  }
}

TEST_CASE("ranks are the same when their candidates outgrow the registers") {
  support::skip_if_sparing();
  const std::size_t usual = std::exchange(tuning().rank_registers, 0);
  check_ranks<float>(settings(1).front());
  // Some bits in the middle are the same everywhere.
  const auto gapped = cle::copy<std::uint16_t>(scattered<std::uint8_t>({5, 31, 45}) / 16 * 257);
  check_same("rank_by_planes", [&] { return values_of(cle::median(gapped, {1, 2, 3})); });
  tuning().rank_registers = 12;
  check_same("rank_by_planes", [&] { return values_of(cle::median(gapped, {1, 3, 3})); });
  tuning().rank_registers = usual;
}

TEST_CASE("extremes in tiles are those by lines") {
  if (!has_tiles()) SKIP("a CPU takes no tiles");
  for (const setting& at : settings(1)) {
    check_extremes<float>(at);
    if (!support::full()) continue;
    check_extremes<std::uint8_t>(at);
    check_extremes<std::int16_t>(at);
  }
}

TEST_CASE("weighted sums in tiles round as the others do") {
  if (!has_tiles()) SKIP("a CPU takes no tiles");
  for (const setting& at : settings(1)) {
    check_sums<std::uint16_t>(at);
    if (support::full()) check_sums<float>(at);
  }
}
