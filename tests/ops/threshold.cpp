#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <vector>

#include <clespan/engines/otsu.hpp>
#include <clespan/ops/threshold.hpp>
#include <clespan/tiles.hpp>

#include "reference.hpp"

using namespace reference;

namespace {

using values = std::vector<double>;
using mask = std::vector<std::uint8_t>;

constexpr float nan_value = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();

template <class T>
std::vector<T> as(const values& pixels, double scale = 1, T offset = 0) {
  std::vector<T> result;
  for (const double value : pixels) {
    result.push_back(static_cast<T>(static_cast<T>(value * scale) + offset));
  }
  return result;
}

mask above(const values& pixels, double level) {
  mask result;
  for (const double value : pixels) result.push_back(value > level ? 1 : 0);
  return result;
}

/// The share of the greatest variance between classes that a mask misses, by trying every split.
template <class T>
double otsu_loss(std::vector<T> pixels, const mask& found) {
  std::ranges::sort(pixels);
  values sums;
  for (const T pixel : pixels) {
    const auto rise = static_cast<double>(static_cast<long double>(pixel) - pixels[0]);
    sums.push_back(rise + (sums.empty() ? 0 : sums.back()));
  }
  values variances(pixels.size() + 1);
  for (std::size_t size = 1; size < pixels.size(); ++size) {
    const auto lower = static_cast<double>(size);
    const auto upper = static_cast<double>(pixels.size() - size);
    const double gap = ((sums.back() - sums[size - 1]) / upper) - (sums[size - 1] / lower);
    variances[size] = lower * upper * gap * gap;
  }
  const auto background = static_cast<std::size_t>(std::ranges::count(found, 0));
  return 1 - (variances[background] / std::ranges::max(variances));
}

/// A quarter of the pixels are from 150 to 170, the rest from 100 to 120, and the first is `hot`.
values dim_cells(double hot) {
  std::mt19937 engine(1);
  values pixels{hot};
  while (pixels.size() < 200'003) {
    pixels.push_back(static_cast<double>((engine() % 4 == 0 ? 150 : 100) + (engine() % 21)));
  }
  return pixels;
}

/// Positive values below 2^15, of several awkward distributions.
values drawn(unsigned seed) {
  std::mt19937 engine(seed);
  const auto uniform = [&] { return (static_cast<double>(engine()) + 0.5) * 0x1p-32; };
  values pixels(std::size_t{37} << (seed % 10));
  for (double& pixel : pixels) {
    const std::array choices{uniform() * 3e4, std::min(1 / uniform(), 3e4),
                             (std::floor(uniform() * 3) * 1e4) + uniform(),
                             (uniform() < 0.1 ? 300 : 0) + (100 * (uniform() + uniform()))};
    pixel = choices[seed % 4];
  }
  if (seed % 3 == 0) pixels[0] = 180 * std::sqrt(static_cast<double>(pixels.size()));
  return pixels;
}

/// The passes of Otsu's method after the one for the range.
template <class T>
int counting_passes(const std::vector<T>& pixels) {
  namespace detail = cle::detail;
  const auto array = cle::push(pixels);
  const detail::operation op("test", detail::ref_of(array));
  detail::counted_image image = detail::counted(op, detail::ref_of(array));
  int passes = 0;
  image.count = [&passes, count = image.count](std::size_t size, detail::pixel_counter counter) {
    ++passes;
    return count(size, counter);
  };
  detail::otsu_level(op.line(), image, detail::threshold_bins::adaptive);
  return passes;
}

cle::host_array<float, 2> bell() {
  cle::host_array<float, 2> pixels(cle::shape{11, 11});
  for (int y = 0; y < 11; ++y) {
    for (int x = 0; x < 11; ++x) {
      pixels(y, x) = std::exp(static_cast<float>(((y - 5) * (y - 5)) + ((x - 5) * (x - 5))) / -10);
    }
  }
  return pixels;
}

}  // namespace

TEST_CASE("the mask is the split that the criterion chose") {
  const values pixels{100, 101, 102, 103, 104, 105, 65535};
  for_pixel_types<std::uint16_t, float>([&]<class T>(T) {
    if constexpr (sizeof(T) > 1 && !std::is_same_v<T, std::int16_t>) {
      const auto src = cle::push(as<T>(pixels));
      CHECK(pulled(cle::threshold_otsu(src)) == mask{0, 0, 0, 0, 0, 0, 1});
      CHECK(above(pixels, cle::threshold_otsu_value(src)) == mask{0, 0, 0, 0, 0, 0, 1});
      // Three values on one side and four on the other tie, in Yen's criterion.
      const mask yen = pulled(cle::threshold_yen(src));
      CHECK((yen == above(pixels, 102) || yen == above(pixels, 103)));
      CHECK(above(pixels, cle::threshold_yen_value(src)) == yen);
    }
  });
}

TEST_CASE("dim cells are found beside a hot pixel, at any offset and scale") {
  const values pixels = dim_cells(9000);
  const mask cells = above(pixels, 135);
  const auto check = [&](const auto& typed) {
    const auto src = cle::push(typed);
    CHECK(first_difference(pulled(cle::threshold_otsu(src)), cells) == -1);
    CHECK(first_difference(pulled(cle::threshold_yen(src)), cells) == -1);
  };
  check(as<std::uint16_t>(pixels));
  check(as<float>(pixels));
  check(as<float>(pixels, 1, 16e6F));
  check(as<float>(pixels, 1e34));
  check(as<float>(pixels, 1e-36));
  check(as<std::int32_t>(pixels, 1e5, INT32_MIN));
  if (support::full()) {
    check(as<std::uint64_t>(pixels, 1e12, UINT64_MAX / 2));
    if (cle::default_device().info().supports_double) check(as<double>(pixels, 1, 1e15));
  }
}

TEST_CASE("an outlier of any size leaves the bins fine") {
  for (const double hot : {1e30, -1e30, 3e38}) {
    const values pixels = dim_cells(hot);
    const auto src = cle::push(as<float>(pixels));
    CHECK(first_difference(pulled(cle::threshold_yen(src)), above(pixels, 135)) == -1);
    // It holds nearly all the variance, so Otsu's best split sets it apart.
    CHECK(otsu_loss(as<float>(pixels), pulled(cle::threshold_otsu(src))) == 0);
  }
}

TEST_CASE("property: Otsu's split is the best for 16 bits, and else within 0.1% of it") {
  for (unsigned seed = 0; seed < (support::full() ? 240U : 24U); ++seed) {
    CAPTURE(seed);
    const auto loss = [](const auto& pixels) {
      return otsu_loss(pixels, pulled(cle::threshold_otsu(cle::push(pixels))));
    };
    const values pixels = drawn(seed);
    CHECK(loss(as<std::uint16_t>(pixels, 2)) < 0x1p-22);  // the rounding of scikit-image's sizes
    CHECK(loss(as<float>(pixels, 1, -77)) < 1e-3);
    CHECK(loss(as<std::int32_t>(pixels, 6e4, -2'000'000'000)) < 1e-3);
  }
}

TEST_CASE("only an image that needs finer bins takes another pass, in tiles too") {
  CHECK(counting_passes(as<float>(dim_cells(400))) == 1);
  CHECK(counting_passes(as<float>(drawn(19))) == 1);
  CHECK(counting_passes(as<std::uint16_t>(dim_cells(4000))) == 1);
  CHECK(counting_passes(as<std::uint16_t>(drawn(19), 100)) == 2);
  CHECK(counting_passes(as<float>(dim_cells(9000))) == 2);

  CHECK(counting_passes(std::vector{-1e38F, 3e37F, 1.1e38F, 3e38F}) == 1);

  const auto check = [](const auto& pixels) {
    const cle::mdspan view(pixels.data(), pixels.size());
    CHECK(cle::threshold_otsu_value(cle::tiled_volume(view, {.largest_tile = {70'001}})) ==
          cle::threshold_otsu_value(cle::push(pixels)));
  };
  check(as<float>(dim_cells(9000)));
  check(as<std::uint16_t>(dim_cells(9000)));
}

TEST_CASE("thresholds separate any two values, and find nothing in a flat image") {
  const auto check = [](const auto& src, const mask& expected) {
    CHECK(pulled(cle::threshold_otsu(src)) == expected);
    CHECK(pulled(cle::threshold_yen(src)) == expected);
    CHECK(pulled(cle::threshold_mean(src)) == expected);
  };
  check(row_of<std::uint8_t>({1, 2, 2, 1}), {0, 1, 1, 0});
  check(row_of<std::int32_t>({16777217, 16777216}), {1, 0});
  check(row_of<std::uint64_t>({UINT64_MAX - 1, UINT64_MAX}), {0, 1});
  const float next = std::nextafter(1.0F, 2.0F);
  check(row_of<float>({1, next, next}), {0, 1, 1});
  check(row_of<float>({-3e38F, 3e38F}), {0, 1});
  check(row_of<float>({-0.0F, 0, 1}), {0, 0, 1});
  check(row_of<float>({-1, -0.0F, 0}), {0, 1, 1});
  check(row_of<float>({0.1F, 0.1F, 0.1F}), {0, 0, 0});
  check(row_of<float>({0.1F, nan_value, 0.1F, 0.1F}), {0, 0, 0, 0});
  check(row_of<float>({nan_value}), {0});
  check(row_of<float>({1, 2, nan_value, 9, 10}), {0, 0, 0, 1, 1});
  check(row_of<float>({nan_value, 1, 9, infinity, -infinity}), {0, 0, 1, 1, 0});
  check(cle::create(cle::shape{2, 0}), {});
}

TEST_CASE("the bins of clEsperanto and of scikit-image can be chosen") {
  const cle::otsu_options scikit{cle::otsu_binning::scikit_image};
  const cle::otsu_options clesperanto{cle::otsu_binning::clesperanto};
  const auto whole = row_of<std::int32_t>({0, 1, 9, 1000, 1001});
  CHECK(cle::threshold_otsu_value(whole, scikit) == 9);
  CHECK(cle::threshold_otsu_value(whole, clesperanto) == 2 * 1001.0 / 255);
  CHECK(pulled(cle::threshold_otsu(whole, clesperanto)) == mask{0, 0, 1, 1, 1});
  CHECK(cle::threshold_otsu_value(row_of<float>({0, 9.9F, 250, 256}), scikit) == 9.5);
  CHECK(cle::threshold_otsu_value(row_of<float>({3, 3}), scikit) == 3);
  REQUIRE_FAILS(cle::threshold_otsu(row_of<std::int32_t>({0, INT32_MAX}), scikit),
                cle::argument_error, "span 2147483647");
}

TEST_CASE("a Chan-Vese contour smooths in turns, at any scale, and stops when it repeats") {
  const auto src = cle::push(bell());
  const auto disc = cle::evaluate<std::uint8_t>(src > std::exp(-3.55F));  // of radius 6
  const auto area = [&](const auto& image, int steps, int smoothing = 1) {
    return cle::sum_of_all_pixels(cle::morphological_chan_vese(
        image, {.num_iter = steps, .smoothing = smoothing, .initial = disc.view()}));
  };
  CHECK(area(src, 10) == 21);
  CHECK(area(src * 1e30F, 10) == 21);
  CHECK(area(src * 1e-30F, 10) == 21);
  CHECK(area(src, 1'000'000'000) == area(src, 20));
  CHECK(area(src, 1'000'000'001) == area(src, 21));
  CHECK(area(src, 1, 2'000'000'000) == area(src, 1, 100));

  REQUIRE_FAILS(cle::morphological_chan_vese(src, {.smoothing = -1}), cle::argument_error,
                "smoothing is -1");
  REQUIRE_FAILS(cle::morphological_chan_vese(src, {.initial = disc.region({0, 0}, {2, 2})}),
                cle::shape_error, "initial has shape (2, 2)");
}

TEST_CASE("a Chan-Vese contour finds a slab, whatever pixels are not finite") {
  auto pixels = support::random_pixels<float>(cle::shape{12, 3, 1031}, 3, 0, 10);
  std::fill_n(&pixels(4, 0, 0), 3 * 3 * 1031, 100.0F);
  pixels(5, 1, 7) = pixels(0, 0, 0) = nan_value;
  pixels(5, 1, 22) = infinity;
  pixels(9, 1, 9) = -infinity;
  mask first(pixels.size());
  std::fill_n(&first[std::size_t{5} * 3 * 1031], 5 * 3 * 1031, 1);
  auto found = cle::push(cle::mdspan(first.data(), 12, 3, 1031));
  cle::morphological_chan_vese(cle::push(pixels), found, {.smoothing = 0, .initial = found.view()});
  CHECK(first_difference(pulled(found), above(as_doubles(pixels), 50)) == -1);
}

TEST_CASE("a Chan-Vese contour on a line is not worn away") {
  const auto line = row_of<float>({0, 0, 0, 9, 9, 9, 9, 9, 9, 9});
  const mask bright{0, 0, 0, 1, 1, 1, 1, 1, 1, 1};
  CHECK(pulled(cle::morphological_chan_vese(line)) == bright);
  CHECK(pulled(cle::morphological_chan_vese(line.reshape(cle::shape{10, 1, 1}))) == bright);
}
