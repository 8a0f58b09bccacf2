#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <clespan/ops/morphology.hpp>
#include <clespan/runtime/device_state.hpp>

#include "neighborhood.hpp"

using namespace reference;
using cle::border;
using local::agree;
using support::random_pixels;
using support::values_of;

namespace {

using bytes = std::vector<std::uint8_t>;

/// Where the members of an element lie, with its centre at extent / 2; `sign` -1 mirrors it.
local::offsets offsets_of(const cle::structuring_element<3>& element, std::ptrdiff_t sign = 1) {
  const local::offsets all = local::covered_by(element.shape(), sign);
  const auto members = element.footprint();
  local::offsets chosen;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (members[i] != 0) chosen.push_back(all[i]);
  }
  return chosen;
}

/// Runs of many lengths, with about one gap in so many `pixels`.
cle::structuring_element<3> ragged(const cle::shape<3>& extents, std::uint8_t pixels) {
  return cle::structuring_element(random_pixels<std::uint8_t>(extents, 5, 0, pixels));
}

cle::host_array<std::uint8_t, 3> one_in(std::uint8_t pixels, const cle::shape<3>& extents) {
  auto dots = random_pixels<std::uint8_t>(extents, 3, 1, pixels);
  for (std::uint8_t& value : dots) value = value == 1 ? 1 : 0;
  return dots;
}

template <std::size_t Rank>
std::ptrdiff_t members_of(const cle::structuring_element<Rank>& element) {
  return std::ranges::count(element.footprint(), 1);
}

template <class Mask>
std::ptrdiff_t ones_in(const Mask& mask) {
  return std::ranges::count(pulled(mask), 1);
}

}  // namespace

TEST_CASE("the makers give the usual footprints") {
  CHECK(members_of(cle::disk(0)) == 1);
  CHECK(members_of(cle::disk(1.5)) == 9);
  CHECK(members_of(cle::disk(5)) == 81);
  CHECK(members_of(cle::ball(3)) == 123);
  CHECK(members_of(cle::diamond(3)) == 25);
  CHECK(members_of(cle::octahedron(2)) == 25);
  CHECK(members_of(cle::footprint_rectangle(cle::shape{2, 3, 4})) == 24);
  CHECK(members_of(cle::generate_binary_structure<3>(2).without_centre()) == 18);
  CHECK(values_of(cle::iterate_structure(cle::diamond(1), 3).footprint()) ==
        values_of(cle::diamond(3).footprint()));
}

TEST_CASE("a dilation turns a dot into the element, and a maximum into its mirror image") {
  const auto dot = row_of<std::uint8_t>({0, 0, 0, 1, 0, 0, 0});
  const cle::structuring_element hook(cle::shape{4}, {1, 1, 0, 1});
  CHECK(pulled(cle::binary_dilate(dot, hook)) == bytes{0, 1, 1, 0, 1, 0, 0});
  CHECK(pulled(cle::grayscale_dilate(dot, hook, {border::reflect})) == bytes{0, 1, 1, 0, 1, 0, 0});
  CHECK(pulled(cle::maximum_filter(dot, hook, {border::reflect})) == bytes{0, 0, 1, 0, 1, 1, 0});
  CHECK(pulled(cle::binary_dilate(dot, hook.with_origin(-2))) == bytes{0, 0, 0, 1, 1, 0, 1});
  CHECK(pulled(cle::binary_dilate(dot, hook, {.iterations = 2})) ==
        pulled(cle::binary_dilate(dot, cle::iterate_structure(hook, 2))));
}

TEST_CASE("long, ragged and oversized elements give what their lists of pixels give") {
  const auto pixels = random_pixels<std::uint8_t>(cle::shape{3, 6, 150}, 1, 0, 255);
  const auto src = cle::push(pixels);
  const auto in = local::image::of(pixels);
  const auto dots = one_in(250, in.extents);
  for (const auto& element :
       {ragged({2, 3, 90}, 30), ragged({9, 16, 2}, 1), ragged({1, 2, 400}, 99),
        cle::footprint_rectangle(cle::shape{2, 6, 4})}) {
    CAPTURE(element.shape());
    for (const cle::filter_options& edge :
         {cle::filter_options{border::reflect}, cle::filter_options{border::constant, 3}}) {
      CHECK(agree(cle::grayscale_erode(src, element, edge),
                  local::filter(in, offsets_of(element), local::least, edge)));
    }
    CHECK(agree(cle::binary_dilate(cle::push(dots), element),
                local::filter(local::image::of(dots), offsets_of(element, -1), local::greatest,
                              {border::constant})));
    if (support::sparing()) continue;
    CHECK(agree(cle::median(src, element, {border::reflect}),
                local::filter(in, offsets_of(element), local::median, {border::reflect})));
  }
}

TEST_CASE("a large image's rank under an element is a small one's") {
  support::skip_if_sparing();
  const auto src = cle::push(random_pixels<std::uint8_t>(cle::shape{3, 6, 50}, 2, 0, 255));
  const auto element = ragged({2, 3, 6}, 2).with_origin({0, 1, -3});
  const bytes counted = pulled(cle::median(src, element, {border::reflect}));
  auto& least = cle::detail::device_of(src.stream()).tuning.specialised_pixels;
  const std::size_t usual = std::exchange(least, 0);
  CHECK(pulled(cle::median(src, element, {border::reflect})) == counted);
  least = usual;
}

TEST_CASE("heights neither wrap nor round, and NaN is skipped") {
  support::skip_if_sparing();
  const auto tent = cle::footprint_rectangle(cle::shape{3}).with_heights({10, 20, 10});
  const auto dark = row_of<std::uint8_t>({5, 5, 250, 5, 5});
  CHECK(pulled(cle::grayscale_erode(dark, tent)) == bytes{0, 0, 0, 0, 0});
  CHECK(pulled(cle::grayscale_opening(dark, tent)) == bytes{5, 5, 15, 5, 5});
  constexpr std::int64_t wide = (std::int64_t{1} << 60U) + 1;
  CHECK(pulled(cle::grayscale_dilate(row_of<std::int64_t>({wide, 0}), tent)) ==
        std::vector{wide + 20, wide + 10});
  const auto nan = static_cast<float>(local::nan);
  CHECK(agree(cle::grayscale_erode(row_of<float>({nan, nan, 30}), tent), {local::nan, 20, 10}));
}

TEST_CASE("the edge erodes a mask only if told to") {
  const auto full = cle::push(random_pixels<std::uint8_t>(cle::shape{5, 40}, 0, 1, 1));
  CHECK(ones_in(cle::binary_closing(full, cle::disk(1))) == 200);
  CHECK(ones_in(cle::binary_closing(full, cle::disk(1), {.border_value = false})) ==
        114);  // 3 by 38
}

TEST_CASE("propagation follows a winding path, and reports its progress") {
  support::skip_if_sparing();
  cle::host_array<std::uint8_t, 2> path(cle::shape{21, 70});
  cle::host_array<std::uint8_t, 2> start(path.shape());
  for (std::size_t i = 0; i < path.size(); ++i) {
    const std::size_t y = i / 70;
    path[i] = y != 19 && (y % 2 == 0 || i % 70 == (y % 4 == 1 ? 69 : 0)) ? 1 : 0;
    start[i] = i == 0 ? 1 : 0;
  }
  const auto seed = cle::push(start);
  const auto open = cle::push(path);
  std::vector<double> shares;
  const auto note = [&](double done) { shares.push_back(done); };
  CHECK(ones_in(cle::binary_propagation(seed, open, cle::disk(1), {.progress = note})) == 709);
  CHECK(std::ranges::is_sorted(shares));
  CHECK(shares.back() == 1);
  CHECK(ones_in(cle::binary_propagation(seed, open, cle::disk(2))) == 779);  // jumps the last gap
  CHECK(ones_in(cle::binary_dilate(seed, cle::disk(1), {.iterations = 100, .mask = open})) == 101);
  const cle::structuring_element right_or_down(cle::shape{3, 3}, {0, 0, 0, 0, 1, 1, 0, 1, 0});
  CHECK(ones_in(cle::binary_propagation(seed, open, right_or_down)) == 72);

  const std::atomic<bool> stop = true;
  REQUIRE_FAILS(cle::binary_propagation(seed, open, cle::disk(1), {.cancel = &stop}),
                cle::cancelled, "binary_propagation");
}

TEST_CASE("a mask that blinks for ever is refused, unless its steps are counted") {
  const auto dot = row_of<std::uint8_t>({1, 0, 0});
  const auto sides = cle::generate_binary_structure<1>().without_centre();
  REQUIRE_FAILS(cle::binary_dilate(dot, sides, {.iterations = cle::until_stable}),
                cle::argument_error, "cycle");
  CHECK(pulled(cle::binary_dilate(dot, sides, {.iterations = 1'000'000'000})) == bytes{1, 0, 1});
  CHECK(pulled(cle::binary_dilate(dot, sides, {.iterations = 1'000'000'001})) == bytes{0, 1, 0});
}

TEST_CASE("hit-or-miss finds a pattern, whatever the pixels that neither element has") {
  const auto row = row_of<std::uint8_t>({1, 0, 1, 1, 0, 1});
  const cle::structuring_element self(cle::shape{3}, {0, 1, 0});
  const cle::structuring_element left(cle::shape{3}, {1, 0, 0});
  CHECK(pulled(cle::binary_hit_or_miss(row, self)) == bytes{1, 0, 0, 0, 0, 1});
  CHECK(pulled(cle::binary_hit_or_miss(row, self, left)) == bytes{1, 0, 1, 0, 0, 1});
  CHECK(ones_in(cle::binary_hit_or_miss(row, cle::footprint_rectangle(cle::shape{2}))) == 1);
}

TEST_CASE("frames under an element do not mix") {
  support::skip_if_sparing();
  const auto stack = cle::push(random_pixels<std::uint8_t>(cle::shape{3, 6, 35}, 4, 0, 9));
  const auto dots = cle::push(one_in(10, stack.shape()));
  const auto open = cle::push(random_pixels<std::uint8_t>(cle::shape{6, 35}, 7, 0, 1));
  const auto element = cle::diamond(2).with_origin({1, 0});
  const cle::binary_options within{.iterations = cle::until_stable, .mask = open};
  const auto opened = cle::grayscale_opening(cle::as_frames(stack), element, {border::reflect});
  const auto grown = cle::binary_dilate(cle::as_frames(dots), cle::disk(1), within);
  for (int frame = 0; frame < 3; ++frame) {
    CHECK(pulled(opened[frame]) ==
          pulled(cle::grayscale_opening(stack.slice(0, frame), element, {border::reflect})));
    CHECK(pulled(grown[frame]) == pulled(cle::binary_propagation(dots.slice(0, frame), open)));
  }
}

TEST_CASE("bad elements and options are refused, and empty arrays pass through") {
  using cle::argument_error;
  using cle::shape_error;
  REQUIRE_FAILS(cle::structuring_element(cle::shape{2}, {0, 0}), argument_error, "is empty");
  REQUIRE_FAILS(cle::structuring_element(cle::shape{3}, {1, 1}), shape_error, "2 values");
  REQUIRE_FAILS(cle::footprint_rectangle(cle::shape{0, 3}), shape_error, "no pixels");
  REQUIRE_FAILS(cle::footprint_rectangle(cle::shape{3000, 3000}), argument_error, "at most");
  REQUIRE_FAILS(cle::disk(0).without_centre(), argument_error, "is empty");
  REQUIRE_FAILS(cle::disk(local::nan), argument_error, "disk: radius");
  REQUIRE_FAILS(cle::ball(81), argument_error, "from 0 to 80");
  REQUIRE_FAILS(cle::disk(1).with_origin({0, 2}), argument_error, "origin is 2");
  REQUIRE_FAILS(cle::disk(0).with_heights({local::nan}), argument_error, "finite");
  REQUIRE_FAILS(cle::disk(1).with_heights(cle::disk(2).footprint()), shape_error, "heights");
  REQUIRE_FAILS(cle::generate_binary_structure<2>(3), argument_error, "axes is 3");
  REQUIRE_FAILS(cle::iterate_structure(cle::disk(1), 0), argument_error, "iterations is 0");

  const auto src = junk<std::uint8_t>(cle::shape{3, 4});
  const auto none = cle::create<std::uint8_t>(cle::shape{0, 4});
  const auto raised = cle::disk(0).with_heights({1});
  REQUIRE_FAILS(cle::median(src, raised), argument_error, "median: the element has heights");
  REQUIRE_FAILS(cle::binary_erode(src, raised), argument_error, "heights");
  REQUIRE_FAILS(cle::rank_filter(src, 5, cle::disk(1)), argument_error, "has 5 pixels");
  REQUIRE_FAILS(cle::binary_erode(src, cle::disk(1), {.iterations = 0}), argument_error,
                "iterations is 0");
  REQUIRE_FAILS(cle::binary_propagation(src, none), shape_error, "mask");
  CHECK(cle::morphological_laplace(none, raised).shape() == none.shape());
  CHECK(cle::median(none, cle::disk(1)).shape() == none.shape());
  CHECK(cle::binary_fill_holes(none, cle::disk(1)).shape() == none.shape());
  CHECK(cle::binary_hit_or_miss(none, cle::disk(1)).shape() == none.shape());
  CHECK(cle::binary_propagation(none, none).shape() == none.shape());
}
