#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include <clespan/ops/threshold.hpp>

#include "reference.hpp"

using namespace reference;

namespace {

using values = std::vector<double>;
using mask = std::vector<std::uint8_t>;

mask above(const values& pixels, double level) {
  mask result;
  for (const double value : pixels) result.push_back(value > level ? 1 : 0);
  return result;
}

/// Yen's criterion as published, in probabilities.
double yen(const values& pixels) {
  const auto [least, greatest] = std::ranges::minmax(pixels);
  const auto counts = histogram(pixels, 256, least, greatest);
  values criteria;
  for (std::size_t split = 0; split < 255; ++split) {
    double share = 0;
    double lower = 0;
    double upper = 0;
    for (std::size_t bin = 0; bin < 256; ++bin) {
      const double p = static_cast<double>(counts[bin]) / static_cast<double>(pixels.size());
      share += bin <= split ? p : 0;
      (bin <= split ? lower : upper) += p * p;
    }
    criteria.push_back((2 * std::log(share * (1 - share))) - std::log(lower * upper));
  }
  const auto best = static_cast<double>(std::ranges::max_element(criteria) - criteria.begin());
  return least + (best * (greatest - least) / 255);
}

/// One step of the contour with one round of smoothing, in a plane.
mask chan_vese_step(const values& image, const mask& inside, int height, int width,
                    double inside_weight) {
  const auto at = [&](int y, int x) {
    const int place = (y * width) + x;
    return static_cast<std::size_t>(place);
  };
  const auto each = [&](const auto& rule) {
    mask next;
    for (int i = 0; i < height * width; ++i) next.push_back(rule(i / width, i % width) ? 1 : 0);
    return next;
  };
  values sums(2);
  values counts(2);
  for (std::size_t i = 0; i < image.size(); ++i) {
    sums[inside[i]] += image[i];
    ++counts[inside[i]];
  }
  mask result = each([&](int y, int x) {
    if (inside[at(y, std::max(x - 1, 0))] == inside[at(y, std::min(x + 1, width - 1))] &&
        inside[at(std::max(y - 1, 0), x)] == inside[at(std::min(y + 1, height - 1), x)]) {
      return inside[at(y, x)] == 1;
    }
    return inside_weight * std::pow(image[at(y, x)] - (sums[1] / counts[1]), 2) <
           std::pow(image[at(y, x)] - (sums[0] / counts[0]), 2);
  });
  for (const bool side : {true, false}) {
    result = each([&](int y, int x) {
      const auto has = [&](int v, int u) {
        return (v >= 0 && u >= 0 && v < height && u < width && result[at(v, u)] == 1) == side;
      };
      const auto line = [&](int dy, int dx) { return has(y - dy, x - dx) && has(y + dy, x + dx); };
      return (has(y, x) && (line(0, 1) || line(1, 0) || line(1, 1) || line(1, -1))) == side;
    });
  }
  return result;
}

}  // namespace

TEST_CASE("the mean's and Yen's thresholds are the reference's") {
  support::skip_if_sparing();
  for_pixel_types<std::uint8_t, float>([]<class T>(T) {
    auto pixels = support::random_pixels<T>(cle::shape{3, 31, 101}, 1, 2, 40);
    for (std::size_t i = 0; i < pixels.size(); i += 7) pixels.data()[i] *= 3;
    const values all = as_doubles(pixels);
    double sum = 0;
    for (const double value : all) sum += value;
    const auto src = cle::push(pixels);
    CHECK(pulled(cle::threshold_mean(src)) == above(all, sum / static_cast<double>(all.size())));
    CHECK(pulled(cle::threshold_yen(src)) == above(all, yen(all)));
    CHECK(std::abs(cle::threshold_yen_value(src) - yen(all)) < 1e-9);
  });
  const float next = std::nextafter(1.0F, 2.0F);
  CHECK(pulled(cle::threshold_mean(row_of<float>({1, next, next}))) == mask{0, 1, 1});
  CHECK(pulled(cle::threshold_mean(row_of<float>({0.1F, 0.1F, 0.1F}))) == mask{0, 0, 0});
  CHECK(pulled(cle::threshold_yen(row_of<float>({5, 5}))) == mask{0, 0});
  CHECK(pulled(cle::threshold_yen(row_of<std::uint8_t>({1, 2, 1}))) == mask{0, 1, 0});
}

TEST_CASE("Otsu's threshold can use scikit-image's bins") {
  support::skip_if_sparing();
  constexpr cle::otsu_options theirs{cle::otsu_binning::scikit_image};
  const auto whole = row_of<std::int32_t>({0, 1, 9, 1000, 1001});
  CHECK(cle::threshold_otsu_value(whole, theirs) == 9);
  CHECK(pulled(cle::threshold_otsu(whole, theirs)) == mask{0, 0, 0, 1, 1});
  CHECK(pulled(cle::threshold_otsu(whole)) == mask{0, 0, 1, 1, 1});  // the centre below 9 is 7.85
  CHECK(cle::threshold_otsu_value(row_of<float>({0, 9.9F, 250, 256}), theirs) == 9.5);
  CHECK(cle::threshold_otsu_value(row_of<float>({3, 3}), theirs) == 3);
  REQUIRE_FAILS(cle::threshold_otsu(row_of<std::int32_t>({0, INT32_MAX}), theirs),
                cle::argument_error, "span 2147483647");
}

TEST_CASE("a Chan-Vese contour moves as the reference's") {
  const auto pixels = support::random_pixels<float>(cle::shape{23, 1031}, 2);
  const auto src = cle::push(pixels);
  mask expected;
  for (int i = 0; i < 23 * 1031; ++i) {
    expected.push_back(static_cast<std::uint8_t>(((i / 1031 / 5) + (i % 1031 / 5)) % 2));
  }
  const auto board = cle::morphological_chan_vese(src, {.num_iter = 0});
  CHECK(pulled(board) == expected);
  expected = chan_vese_step(as_doubles(pixels), expected, 23, 1031, 1.5);
  auto first = cle::morphological_chan_vese(src, {.num_iter = 1, .lambda1 = 1.5});
  CHECK(first_difference(pulled(first), expected) == -1);
  cle::morphological_chan_vese(src, first, {.num_iter = 1, .lambda2 = 2, .initial = first.view()});
  CHECK(first_difference(pulled(first),
                         chan_vese_step(as_doubles(pixels), expected, 23, 1031, 0.5)) == -1);

  REQUIRE_FAILS(cle::morphological_chan_vese(src, {.smoothing = -1}), cle::argument_error,
                "smoothing is -1");
  REQUIRE_FAILS(cle::morphological_chan_vese(src, {.initial = board.region({0, 0}, {2, 2})}),
                cle::shape_error, "initial has shape (2, 2)");
}

TEST_CASE("a Chan-Vese contour finds a bright slab in a stack") {
  auto pixels = support::random_pixels<float>(cle::shape{12, 13, 14}, 3, 0, 10);
  std::fill_n(&pixels(4, 0, 0), 3 * 13 * 14, 100.0F);
  const auto found = cle::morphological_chan_vese(cle::push(pixels), {.smoothing = 0});
  const mask slab = above(as_doubles(pixels), 50);
  mask result = pulled(found);
  if (result[0] == 1) {
    for (auto& side : result) side ^= 1U;
  }
  CHECK(result == slab);
}
