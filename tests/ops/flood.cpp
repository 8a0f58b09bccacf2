#include <cstdint>
#include <limits>
#include <vector>

#include <clespan/ops/flood.hpp>

#include "flood_reference.hpp"

using namespace reference;

namespace {

using flood::landscape;
using flood::values;
using bytes = std::vector<std::uint8_t>;
using labels = std::vector<std::uint32_t>;

constexpr auto box = cle::connectivity::box;
constexpr auto sphere = cle::connectivity::sphere;
constexpr auto dilation = cle::reconstruction_method::dilation;
constexpr auto erosion = cle::reconstruction_method::erosion;
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();

/// Either side of the tiles' sides, thin along each axis, and with enough tiles for a wide front.
const std::array<cle::shape<3>, 9> shapes{{{1, 1, 1},
                                           {1, 1, 300},
                                           {70, 1, 33},
                                           {1, 64, 65},
                                           {1, 139, 131},
                                           {2, 3, 67},
                                           {16, 17, 15},
                                           {35, 2, 5},
                                           {19, 35, 37}}};

template <class T>
cle::host_array<T, 3> random_image(const cle::shape<3>& extents, unsigned seed, int range) {
  const int lowest = std::is_signed_v<T> ? -range / 2 : 0;
  const int highest = lowest + range;
  return support::random_pixels<T>(extents, seed, static_cast<T>(lowest), static_cast<T>(highest));
}

template <class T>
void check_watershed(const cle::host_array<T, 3>& image, cle::connectivity neighbours,
                     std::uint32_t rarity, std::uint8_t open_for_each_wall) {
  const cle::shape<3> extents = image.shape();
  CAPTURE(extents, neighbours, rarity, open_for_each_wall);
  const auto markers = flood::random_markers(extents, rarity, 5);
  const auto mask = support::random_pixels<std::uint8_t>(extents, 6, 0, open_for_each_wall);
  auto dst = junk<std::uint32_t>(extents);
  cle::watershed(cle::push(image), cle::push(markers), dst,
                 {.mask = cle::push(mask), .connectivity = neighbours});
  CHECK(first_difference(pulled(dst), landscape(extents, neighbours)
                                          .watershed(as_doubles(image), as_doubles(markers),
                                                     as_doubles(mask))) == -1);
}

template <class T>
void check_reconstruction(const cle::host_array<T, 3>& mask, cle::connectivity neighbours) {
  const cle::shape<3> extents = mask.shape();
  const auto keeps = flood::random_markers(extents, 150, 7);
  const auto [least, greatest] = std::minmax_element(mask.begin(), mask.end());
  for (const auto method : {dilation, erosion}) {
    CAPTURE(extents, neighbours, method);
    cle::host_array<T, 3> seed(extents);
    const T weakest = method == dilation ? *least : *greatest;
    for (std::size_t i = 0; i < seed.size(); ++i) seed[i] = keeps[i] != 0 ? mask[i] : weakest;
    auto dst = junk<T>(extents);
    cle::reconstruction(cle::push(seed), cle::push(mask), dst, {method, neighbours});
    CHECK(first_difference(pulled(dst), landscape(extents, neighbours)
                                            .reconstruction(as_doubles(seed), as_doubles(mask),
                                                            method == dilation ? 1 : -1)) == -1);
  }
}

/// The pixels of a line, one pixel wide, that winds from a corner into the centre.
std::vector<std::size_t> spiral(std::size_t side) {
  std::vector<std::size_t> path{0};
  const std::array<std::size_t, 4> steps{1, side, 0 - std::size_t{1}, 0 - side};
  for (std::size_t turn = 0, length = side - 1; length > 1; ++turn) {
    for (std::size_t i = 0; i < length; ++i) path.push_back(path.back() + steps[turn % 4]);
    if (turn >= 2 && turn % 2 == 0) length -= 2;
  }
  return path;
}

}  // namespace

TEST_CASE("watershed equals a flood from a queue, whatever the shape") {
  for (const cle::shape<3>& extents : shapes) {
    for (const auto neighbours : {sphere, box}) {
      check_watershed(random_image<std::uint8_t>(extents, 1, 255), neighbours, 100, 255);
      check_watershed(random_image<std::uint8_t>(extents, 2, 2), neighbours, 1500, 2);
    }
  }
}

TEST_CASE("reconstruction equals a flood from a queue, whatever the shape") {
  for (const cle::shape<3>& extents : shapes) {
    for (const auto neighbours : {sphere, box}) {
      check_reconstruction(random_image<std::uint8_t>(extents, 3, 255), neighbours);
    }
  }
}

TEST_CASE("lists of pixels and merged regions flood alike") {
  flood::with_each_method([] {
    for (const cle::shape<3>& extents : shapes) {
      for (const auto neighbours : {sphere, box}) {
        check_reconstruction(random_image<float>(extents, 3, 255), neighbours);
        check_reconstruction(random_image<std::uint8_t>(extents, 3, 3), neighbours);
        check_watershed(random_image<float>(extents, 1, 255), neighbours, 100, 4);
        check_watershed(random_image<std::uint8_t>(extents, 2, 2), neighbours, 1500, 2);
      }
    }
  });
}

TEST_CASE("a corner leads into the tile that only touches there") {
  const cle::shape extents{40, 40, 40};
  for (const std::size_t start : {0U, 39U}) {
    cle::host_array<std::uint8_t, 3> line(extents);
    cle::host_array<std::uint8_t, 3> seed(extents);
    std::ranges::fill(line, 0);
    std::ranges::fill(seed, 0);
    for (std::size_t i = 0; i < 40; ++i) line(i, i, i) = 9;
    seed(start, start, start) = 9;
    CHECK(first_difference(pulled(cle::reconstruction(cle::push(seed), cle::push(line))), line) ==
          -1);
  }
}

TEST_CASE("each pixel type floods in its own order") {
  support::skip_if_sparing();
  for_pixel_types<std::int64_t, float>([]<class T>(T) {
    const auto image = random_image<T>({9, 21, 19}, 4, 120);
    check_watershed(image, sphere, 100, 9);
    check_reconstruction(image, box);
  });
}

TEST_CASE("extrema equal a search from each pixel") {
  support::skip_if_sparing();
  for_pixel_types<std::uint8_t, float>([]<class T>(T) {
    auto image = random_image<T>({3, 18, 21}, 8, 40);
    for (T& value : image) value = static_cast<T>(std::floor(value));
    const auto src = cle::push(image);
    for (const auto neighbours : {sphere, box}) {
      const auto expected = [&](double h, double sign) {
        return landscape(image.shape(), neighbours).extrema(as_doubles(image), h, sign);
      };
      for (const double h : {1e-30, 2.0, 2.5, 9.0, 39.0, 41.0, 1e30}) {
        CAPTURE(h, neighbours);
        CHECK(first_difference(pulled(cle::h_maxima(src, h, neighbours)), expected(h, 1)) == -1);
        CHECK(first_difference(pulled(cle::h_minima(src, h, neighbours)), expected(h, -1)) == -1);
      }
      CHECK(first_difference(pulled(cle::local_maxima(src, neighbours)), expected(1, 1)) == -1);
      CHECK(first_difference(pulled(cle::local_minima(src, neighbours)), expected(1, -1)) == -1);
    }
  });
}

TEST_CASE("extrema at the ends of a type, on plateaus and beside NaN") {
  support::skip_if_sparing();
  const auto ends = row_of<std::uint8_t>({255, 255, 0, 254, 253, 253, 1, 0});
  CHECK(pulled(cle::h_maxima(ends, 255)) == bytes{1, 1, 0, 0, 0, 0, 0, 0});
  CHECK(pulled(cle::h_maxima(ends, 254)) == bytes{1, 1, 0, 1, 0, 0, 0, 0});
  CHECK(pulled(cle::h_maxima(ends, 256)) == bytes(8));
  CHECK(pulled(cle::h_minima(ends, 255)) == bytes{0, 0, 1, 0, 0, 0, 0, 1});
  CHECK(pulled(cle::local_minima(row_of<std::uint8_t>({0, 0, 0}))) == bytes(3));
  CHECK(pulled(cle::local_maxima(row_of<float>({7, 7, 7}))) == bytes(3));
  const auto odd = row_of<float>({1, not_a_number, 5, -infinity, -0.0F, 0, -1, infinity});
  CHECK(pulled(cle::local_maxima(odd)) == bytes{1, 0, 1, 0, 1, 1, 0, 1});
  CHECK(pulled(cle::h_maxima(odd, 2)) == bytes{1, 0, 1, 0, 0, 0, 0, 1});
  // Both peaks would round to one number if h were taken from them.
  CHECK(pulled(cle::h_maxima(row_of<float>({1e-9F, -1, 2e-9F, -9}), 5)) == bytes{0, 0, 1, 0});
}

TEST_CASE("holes are the zeros that cannot reach the edge") {
  support::skip_if_sparing();
  const auto ring = row_of<std::uint8_t>({0, 1, 0, 1, 0, 1, 0, 1, 0});
  CHECK(pulled(cle::binary_fill_holes(ring.reshape(cle::shape{3, 3})))[4] == 1);
  CHECK(pulled(cle::binary_fill_holes(ring.reshape(cle::shape{3, 3}), box))[4] == 0);
  for (const cle::shape<3> lone : {cle::shape{1, 3, 3}, cle::shape{3, 1, 3}, cle::shape{3, 3, 1}}) {
    CHECK(pulled(cle::binary_fill_holes(ring.reshape(lone))) == bytes{0, 1, 0, 1, 1, 1, 0, 1, 0});
  }
  CHECK(pulled(cle::binary_fill_holes(row_of<std::uint8_t>({0}))) == bytes{0});
  CHECK(pulled(cle::binary_fill_holes(row_of<std::uint8_t>({3, 4}))) == bytes{1, 1});
}

TEST_CASE("a spiral is flooded to its end with few launches") {
  const std::size_t side = support::sparing() ? 256 : 1024;
  const std::vector<std::size_t> path = spiral(side);
  bytes line(side * side);
  labels markers(line.size());
  labels expected(line.size());
  for (std::size_t i = 0; i < path.size(); ++i) {
    line[path[i]] = 1;
    expected[path[i]] = 2 * i < path.size() ? 1 : 2;
  }
  markers[path.front()] = 1;
  markers[path.back()] = 2;
  const auto mask = cle::push(cle::mdspan(line.data(), side, side));
  const auto seeds = cle::push(cle::mdspan(markers.data(), side, side));
  const cle::profiler profile(cle::default_device());
  CHECK(first_difference(pulled(cle::watershed(mask, seeds, {.mask = mask})), expected) == -1);
  CHECK(profile.records().size() < path.size() / 100);
}

TEST_CASE("watershed's rules for lakes, ties and NaN") {
  support::skip_if_sparing();
  const auto flooded = [](std::initializer_list<float> image,
                          std::initializer_list<std::uint32_t> markers) {
    return pulled(cle::watershed(row_of(image), row_of(markers)));
  };
  CHECK(flooded({0, 5, 1, 1, 1, 1, 5, 0}, {7, 0, 0, 0, 0, 0, 0, 3}) ==
        labels{7, 7, 7, 7, 3, 3, 3, 3});
  CHECK(flooded({0, 4, 1, 1, 1, 1, 5, 0}, {7, 0, 0, 0, 0, 0, 0, 3}) ==
        labels{7, 7, 7, 7, 7, 7, 3, 3});
  CHECK(flooded({0, 1, -0.0F}, {7, 0, 3}) == labels{7, 3, 3});
  CHECK(flooded({-0.0F, 1, 0}, {7, 0, 3}) == labels{7, 3, 3});
  CHECK(flooded({0, not_a_number, 0, 0, infinity, 0}, {1, 0, 0, 0, 0, 2}) ==
        labels{1, 1, 2, 2, 2, 2});
  CHECK(flooded({not_a_number, not_a_number, 0}, {4, 0, 0}) == labels{4, 4, 4});
  CHECK(flooded({not_a_number, 1, 5, 2, 0}, {7, 0, 0, 0, 3}) == labels{7, 7, 7, 3, 3});
  CHECK(flooded({1, 2}, {0, 0}) == labels{0, 0});
}

TEST_CASE("reconstruction's rules for NaN, and for two pixel types") {
  support::skip_if_sparing();
  const auto mask = row_of<float>({5, 4, not_a_number, 6, 7});
  CHECK(
      first_difference(pulled(cle::reconstruction(row_of<float>({5, not_a_number, 9, 0, 1}), mask)),
                       values{5, 4, not_a_number, 1, 1}) == -1);
  const auto image = row_of<std::uint8_t>({1, 9, 2, 0});
  CHECK(pulled(cle::reconstruction(image - 10, image)) ==
        std::vector<std::int32_t>{-1, -1, -1, -1});
}

TEST_CASE("a watershed may overwrite its mask") {
  support::skip_if_sparing();
  auto mask = row_of<std::uint32_t>({1, 1, 1, 1, 0, 1});
  const auto markers = row_of<std::uint32_t>({8, 0, 0, 0, 0});
  cle::watershed(markers, markers, mask.region({1}, {5}), {.mask = mask.region({0}, {5})});
  CHECK(pulled(mask) == labels{1, 8, 8, 8, 8, 0});
}

TEST_CASE("marker ids are kept, or refused") {
  support::skip_if_sparing();
  const auto image = row_of<std::uint8_t>({0, 1, 2, 0});
  const auto markers = row_of<std::int64_t>({-3, 0, 0, INT64_MAX});
  auto wide = junk<std::int64_t>(image.shape());
  cle::watershed(image, markers, wide);
  CHECK(pulled(wide) == std::vector<std::int64_t>{-3, -3, INT64_MAX, INT64_MAX});
  REQUIRE_FAILS(cle::watershed(image, markers), cle::argument_error,
                "watershed: a dst of uint32 holds labels from 0 to 4294967295, but markers has 2");
  CHECK(pulled(cle::watershed(image, row_of<std::int64_t>({4, 0, 0, 5}))) == labels{4, 4, 5, 5});
}

TEST_CASE("floods refuse bad arguments, and take empty arrays") {
  const auto three = row_of<std::uint8_t>({1, 2, 3});
  auto two = row_of<std::uint8_t>({1, 2});
  REQUIRE_FAILS(cle::watershed(three, two), cle::shape_error, "watershed: markers has shape");
  REQUIRE_FAILS(cle::watershed(three, three, two), cle::shape_error, "watershed: dst has shape");
  REQUIRE_FAILS(cle::watershed(three, three, {.mask = two}), cle::shape_error, "mask has shape");
  REQUIRE_FAILS(cle::reconstruction(three, two), cle::shape_error, "reconstruction: mask has");
  REQUIRE_FAILS(cle::binary_fill_holes(three, two), cle::shape_error, "binary_fill_holes: dst");
  REQUIRE_FAILS(cle::local_minima(three, two), cle::shape_error, "local_minima: dst");
  const auto flat = row_of<std::uint8_t>({2, 2, 2});
  REQUIRE_FAILS(cle::reconstruction(three, flat), cle::argument_error, "cannot be above mask");
  REQUIRE_FAILS(cle::reconstruction(three, flat, {erosion}), cle::argument_error, "below mask");
  for (const float h : {0.0F, -1.0F, not_a_number, infinity}) {
    REQUIRE_FAILS(cle::h_maxima(three, h), cle::argument_error, "h_maxima: h is");
  }

  const auto none = cle::create<std::uint8_t>(cle::shape{3, 0});
  CHECK(cle::watershed(none, none).shape() == none.shape());
  CHECK(cle::reconstruction(none, none).shape() == none.shape());
  CHECK(cle::h_minima(none, 1).shape() == none.shape());
  CHECK(cle::binary_fill_holes(none).shape() == none.shape());
}
