// Origins, filters along one axis, a border for each axis, and a Gaussian's end.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <clespan/frame/filter_call.hpp>
#include <clespan/ops/morphology.hpp>
#include <clespan/runtime/device_state.hpp>

#include "neighborhood.hpp"

using namespace reference;
using support::random_pixels;
using enum cle::border;

namespace {

constexpr auto box = cle::connectivity::box;

/// The offsets of a window along one axis.
local::offsets line(std::size_t axis, std::ptrdiff_t size, std::ptrdiff_t origin) {
  local::offsets all(static_cast<std::size_t>(size));
  std::ptrdiff_t offset = -(size / 2) - origin;
  for (point& p : all) p.at(axis) = offset++;
  return all;
}

/// A box of radius 2, one axis after another, each with its own border.
local::image by_axes(local::image in, local::reducer reduce,
                     const std::array<cle::border, 3>& modes, double value) {
  for (std::size_t axis = 0; axis < 3; ++axis)
    in.pixels = local::filter(in, line(axis, 5, 0), reduce, {modes.at(axis), value});
  return in;
}

template <class Work>
void check_in_tiles(const Work& work) {
  const auto pixels = random_pixels<float>(cle::shape{90, 80}, 7);
  int tiles = 0;
  const auto counted = [&](const auto& tile) { return ++tiles, work(tile); };
  const auto tiled = cle::apply_tiled(pixels, counted, {.memory_budget = 130'000});
  CHECK(tiles > 2);
  CHECK(support::values_of(tiled) == pulled(work(cle::push(pixels))));
}

/// Bodies that know nothing of a border for each axis.
void add_to_other(const cle::detail::filter_call& call, const cle::detail::term& other,
                  const cle::filter_options& options) {
  call.user->reaches(1, options.border);
  cle::detail::store(call.op, cle::detail::term(call.src) + call.input("other", other), call.dst);
}

void copy_whole(const cle::detail::filter_call& call, const cle::filter_options& /*options*/) {
  call.user->needs_whole_image();
  cle::detail::store(call.op, call.src, call.dst);
}

}  // namespace

TEST_CASE("windows of any size and origin, along each axis and past both its ends") {
  const auto pixels = random_pixels<float>(cle::shape{3, 18, 37}, 1);
  const auto src = cle::push(pixels);
  const auto in = local::image::of(pixels);
  for (const cle::border mode : {reflect, constant, nearest, mirror, wrap}) {
    if (mode != reflect && !support::full()) continue;
    const cle::filter_options edge{mode, 40};
    for (const auto& [size, origin] : {std::pair{2, -1}, {6, 0}, {10, 4}, {46, -23}, {140, 69}}) {
      const auto weights = as_doubles(random_pixels<double>(cle::shape{size}, 2, -0.1, 0.1));
      for (std::size_t axis = 0; axis < 3; ++axis) {
        CAPTURE(mode, size, origin, axis);
        const auto around = line(axis, size, origin);
        CHECK(local::agree(cle::correlate1d(src, weights, axis, origin, edge),
                           local::weighted(in, around, weights, edge), 1e-3));
        CHECK(local::agree(cle::minimum_filter1d(src, size, axis, origin, edge),
                           local::filter(in, around, local::least, edge)));
      }
    }
  }
}

TEST_CASE("an origin moves the impulse response, and NaN stays within the window") {
  const auto impulse = row_of<float>({0, 0, 0, 1, 0, 0, 0});
  const auto kernel = row_of<float>({1, 2, 3, 4});
  using floats = std::vector<float>;
  CHECK(pulled(cle::convolve(impulse, kernel, 1)) == floats{1, 2, 3, 4, 0, 0, 0});
  CHECK(pulled(cle::convolve1d(impulse, {1, 2, 3, 4}, 0, 1)) == floats{1, 2, 3, 4, 0, 0, 0});
  CHECK(pulled(cle::correlate(impulse, kernel, 1)) == floats{0, 0, 0, 4, 3, 2, 1});
  CHECK(pulled(cle::correlate(impulse, kernel)) == floats{0, 0, 4, 3, 2, 1, 0});
  const auto gap = row_of<float>({1, 1, 1, NAN, 1, 1, 1});
  CHECK(local::agree(cle::uniform_filter(gap, 2), {1, 1, 1, local::nan, local::nan, 1, 1}));
}

TEST_CASE("the kernel for large images takes origins too") {
  auto& tuning = cle::detail::device_of(cle::default_device().default_stream()).tuning;
  const auto src = cle::push(random_pixels<float>(cle::shape{3, 20, 70}, 3));
  const auto kernel = cle::push(random_pixels<float>(cle::shape{2, 4, 3}, 4));
  const auto general = pulled(cle::correlate(src, kernel, {-1, 1, 1}));
  const std::size_t usual = std::exchange(tuning.specialised_pixels, 0);
  const auto special = pulled(cle::correlate(src, kernel, {-1, 1, 1}));
  tuning.specialised_pixels = usual;
  CHECK(special == general);
}

TEST_CASE("each axis has its own border, in every step of a filter") {
  support::skip_if_sparing();
  const auto pixels = random_pixels<float>(cle::shape{4, 7, 9}, 5);
  const auto src = cle::push(pixels);
  const auto in = local::image::of(pixels);
  for (const auto& modes : {std::array{nearest, constant, wrap}, {mirror, reflect, constant}}) {
    CAPTURE(modes);
    const cle::filter_options edge{.constant = 30, .borders = modes};
    const local::image eroded = by_axes(in, local::least, modes, 30);
    CHECK(local::agree(cle::minimum_filter(src, 2, box, edge), eroded.pixels));
    CHECK(local::agree(cle::grayscale_opening(src, 2, box, edge),
                       by_axes(eroded, local::greatest, modes, 30).pixels));
  }
  // Only the axes that a filter reads along matter.
  CHECK(pulled(cle::gradient_x(src, {.borders = {wrap, constant, nearest}})) ==
        pulled(cle::gradient_x(src)));
  const auto plane = src.region({1, 0, 0}, {1, 7, 9});
  const auto mixed = cle::hessian_eigenvalues(plane, {.borders = {constant, wrap, nearest}});
  const auto thrice = cle::concatenate_along_y(cle::concatenate_along_y(plane, plane), plane);
  const auto expected = cle::hessian_eigenvalues(thrice);
  for (std::size_t i = 0; i < 3; ++i)
    CHECK(pulled(mixed.at(i)) == pulled(cle::copy(expected.at(i).region({0, 7, 0}, {1, 7, 9}))));
}

TEST_CASE("the frame extends further images too, and refuses what it cannot extend") {
  using cle::detail::new_array;
  using cle::detail::returns;
  support::skip_if_sparing();
  const auto src = cle::push(random_pixels<float>(cle::shape{1, 4, 5}, 5));
  const cle::filter_options mixed{.borders = {wrap, wrap, nearest}};
  CHECK(pulled(run_operation("add", new_array(), returns<float>, add_to_other, src, src, mixed)) ==
        pulled(cle::copy(src + src)));
  REQUIRE_FAILS(run_operation("copy", new_array(), returns<float>, copy_whole, src, mixed),
                cle::argument_error, "borders differ");
  const cle::filter_options alike{.borders = {nearest, wrap, wrap}};
  CHECK(pulled(run_operation("copy", new_array(), returns<float>, copy_whole, src, alike)) ==
        pulled(src));
}

TEST_CASE("tiles know how far mixed borders, origins and truncate reach") {
  support::skip_if_sparing();
  check_in_tiles(
      [](const auto& a) { return cle::gaussian_blur(a, 1, {.borders = {wrap, nearest}}); });
  check_in_tiles(
      [](const auto& a) { return cle::gaussian_blur(a, 1, {.borders = {nearest, wrap}}); });
  check_in_tiles([](const auto& a) { return cle::gaussian_blur(a, 1, {.truncate = 7}); });
  check_in_tiles([](const auto& a) { return cle::uniform_filter(a, 6, {2, -3}); });
}

TEST_CASE("mixed borders give a corner the same steps, whatever the shape of its tile") {
  support::skip_if_sparing();
  const auto src = cle::push(random_pixels<float>(cle::shape{30, 30}, 5));
  const cle::structuring_element lopsided(cle::shape{3, 3}, {1, 0, 0, 0, 0, 1, 0, 1, 1});
  const auto corner_of = [&](const cle::shape<2>& tile) {
    const auto opened =
        cle::grayscale_opening(src.region({0, 0}, tile), lopsided, {.borders = {mirror, reflect}});
    return pulled(cle::copy(opened.region({0, 0}, {8, 8})));
  };
  CHECK(corner_of({10, 30}) == corner_of({30, 10}));
}

TEST_CASE("frames keep their own axes, borders and kernels") {
  support::skip_if_sparing();
  const auto frames = cle::as_frames(cle::push(random_pixels<float>(cle::shape{3, 8, 9}, 6)));
  const auto kernels = cle::as_frames(cle::push(random_pixels<float>(cle::shape{3, 3, 2}, 7)));
  const auto check = [&](const auto& work) {
    const auto together = work(frames, kernels);
    for (std::size_t i = 0; i < 3; ++i)
      CHECK(pulled(cle::copy(together[i])) == pulled(work(frames[i], kernels[i])));
  };
  check([](const auto& a, const auto& b) { return cle::convolve(a, b); });
  check([](const auto& a, const auto& b) { return cle::correlate(a, b, {1, -1}); });
  check([](const auto& a, const auto&) { return cle::correlate1d(a, {1, 2, 4}, 0); });
  check([](const auto& a, const auto&) { return cle::uniform_filter(a, {2, 4}); });
  check([](const auto& a, const auto&) { return cle::gaussian_laplace(a, 1); });
  check([](const auto& a, const auto&) { return cle::sobel(a, 0, {.borders = {wrap, nearest}}); });
}

TEST_CASE("an offset costs derivatives no precision") {
  const auto detail = cle::push(random_pixels<float>(cle::shape{2, 17, 21}, 8, 0, 3));
  const auto raised = cle::copy(detail + 65000.0F);
  const auto lowered = cle::copy(raised - 65000.0F);
  CHECK(pulled(cle::gaussian_laplace(raised, 1.5)) == pulled(cle::gaussian_laplace(lowered, 1.5)));
  CHECK(pulled(cle::correlate1d(raised, {0.1, -0.3, 0.2}, 1)) ==
        pulled(cle::correlate1d(lowered, {0.1, -0.3, 0.2}, 1)));
}

TEST_CASE("differences and whole sums of wide integers are exact") {
  support::skip_if_sparing();
  constexpr std::int64_t far_up = std::int64_t{1} << 60U;
  const auto wide = row_of<std::int64_t>({far_up, far_up + 1, far_up + 4});
  CHECK(pulled(cle::sobel(wide, 0)) == std::vector<float>{1, 4, 3});
  auto sums = junk<std::int64_t>(wide.shape());
  cle::convolve1d(wide, sums, {1, 2}, 0);
  CHECK(pulled(sums) == std::vector{(3 * far_up) + 1, (3 * far_up) + 6, (3 * far_up) + 12});
}

TEST_CASE("a Gaussian's derivative of each order is right for that power") {
  support::skip_if_sparing();
  for (const double sigma : {0.01, 0.7, 2.0}) {
    for (int order = 1; order <= 4; ++order) {
      CAPTURE(sigma, order);
      std::vector<float> powers;
      for (int x = -15; x <= 15; ++x) powers.push_back(static_cast<float>(std::pow(x, order) + 7));
      const auto derived = pulled(cle::gaussian_filter1d(cle::push(powers), sigma, 0, order));
      CHECK(std::abs(derived[16] - std::tgamma(order + 1)) < 1e-3);
    }
  }
}

TEST_CASE("truncate ends every Gaussian") {
  support::skip_if_sparing();
  std::vector<float> pixels(41, 1);
  pixels[20] = NAN;
  const auto gap = cle::push(pixels);
  const auto spoiled = [](const auto& result) {
    return std::ranges::count_if(pulled(result), [](float value) { return std::isnan(value); });
  };
  const cle::filter_options short_of{.truncate = 1.3};
  CHECK(spoiled(cle::gaussian_blur(gap, 2, short_of)) == 7);
  CHECK(spoiled(cle::gaussian_blur(gap, 100, {.truncate = 0.05})) == 11);
  CHECK(spoiled(cle::difference_of_gaussian(gap, 1, 2, short_of)) == 7);
  CHECK(spoiled(cle::subtract_gaussian_background(gap, 2, short_of)) == 7);
  CHECK(spoiled(cle::gaussian_derivative(gap, 2, 1, short_of)) == 7);
  CHECK(spoiled(cle::gaussian_gradient_magnitude(gap, 2, short_of)) == 7);
  CHECK(spoiled(cle::hessian_gaussian_eigenvalues(gap, 2, short_of)[0]) == 7);
  // From scipy.ndimage.gaussian_laplace([5., 5., 5.], 1, truncate=2).
  CHECK(local::agree(cle::gaussian_laplace(row_of<float>({5, 5, 5}), 1,
                                           {.scale = cle::derivative_scale::scipy, .truncate = 2}),
                     local::values(3, -0.37843920), 1e-6));
}

TEST_CASE("an axis of extent 1 has no derivative, and an empty image stays empty") {
  support::skip_if_sparing();
  const auto row = junk<float>(cle::shape{1, 5});
  CHECK(pulled(cle::sobel(row, 0)) == std::vector<float>(5));
  CHECK(pulled(cle::gaussian_filter1d(row, 1, 0, 1)) == std::vector<float>(5));
  CHECK(pulled(cle::correlate1d(row, {1, 2}, 0)) == pulled(cle::copy(row * 3)));
  const auto empty = cle::create<float>(cle::shape{0, 5});
  const cle::filter_options mixed{.borders = {wrap, nearest}};
  CHECK(cle::gaussian_laplace(empty, 1, mixed).shape() == empty.shape());
  CHECK(cle::correlate1d(empty, {1, -2, 1}, 0, mixed).shape() == empty.shape());
  CHECK(cle::uniform_filter(empty, 2, mixed).shape() == empty.shape());
}

TEST_CASE("bad axes, sizes, origins, weights and options are refused by name") {
  support::skip_if_sparing();
  using cle::argument_error;
  const auto src = junk<float>(cle::shape{4, 5});
  REQUIRE_FAILS(cle::sobel(src, 2), argument_error, "axis is 2");
  REQUIRE_FAILS(cle::correlate1d(src, {1, 2}, -3), argument_error, "axis is -3");
  REQUIRE_FAILS(cle::correlate1d(src, {}, 0), argument_error, "weights is empty");
  REQUIRE_FAILS(cle::convolve1d(src, {1, local::nan}, 0), argument_error, "weights holds");
  REQUIRE_FAILS(cle::convolve1d(src, {1, 2}, 0, 1), argument_error, "origin is 1");
  REQUIRE_FAILS(cle::correlate(src, src, {0, -3}), argument_error, "origin is -3");
  REQUIRE_FAILS(cle::uniform_filter(src, 0), argument_error, "size is 0");
  REQUIRE_FAILS(cle::maximum_filter1d(src, 1e9, 0), argument_error, "size is 1000000000");
  REQUIRE_FAILS(cle::gaussian_filter1d(src, 1, 0, 5), argument_error, "order is 5");
  REQUIRE_FAILS(cle::gaussian_filter1d(src, 0, 0, 1), argument_error, "sigma is 0");
  REQUIRE_FAILS(cle::gaussian_laplace(src, -1), argument_error, "sigma is -1");
  for (const double truncate : {-1.0, local::nan, 1e12})
    REQUIRE_FAILS(cle::gaussian_blur(src, 1, {.truncate = truncate}), argument_error,
                  "truncate is");
  REQUIRE_FAILS(cle::sobel(src, {.borders = {wrap, wrap, wrap}}), argument_error, "borders has 3");
  REQUIRE_FAILS(cle::minimum_filter(junk<float>(cle::shape{9, 9, 9}), 1e6, box,
                                    {.borders = {wrap, nearest, nearest}}),
                argument_error, "too far");
}
