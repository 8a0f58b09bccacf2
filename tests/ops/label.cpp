#include <cstdint>
#include <random>
#include <vector>

#include "reference.hpp"

using namespace reference;

namespace {

using labels = std::vector<std::uint32_t>;

/// Foreground has varied values, which must not split objects.
template <class T>
cle::host_array<T, 3> random_mask(const cle::shape<3>& extents, unsigned percent, unsigned seed) {
  auto mask = support::random_pixels<T>(extents, seed, 1, 127);
  std::mt19937 engine(seed);
  for (T& value : mask) {
    if (engine() % 100 >= percent) value = 0;
  }
  return mask;
}

template <class T>
void check_labels(const cle::host_array<T, 3>& mask) {
  const auto src = cle::push(mask);
  for (const auto neighbours : {cle::connectivity::box, cle::connectivity::sphere}) {
    const bool diagonal = neighbours == cle::connectivity::box;
    CAPTURE(mask.shape(), diagonal);
    auto dst = junk<std::uint32_t>(mask.shape());
    cle::connected_component_labeling(src, dst, neighbours);
    CHECK(first_difference(pulled(dst), components(as_doubles(mask), mask.shape(), diagonal)) ==
          -1);
  }
}

template <class Rule>
cle::device_array<std::uint8_t, 2> drawn(const cle::shape<2>& extents, const Rule& is_set) {
  cle::host_array<std::uint8_t, 2> mask(extents);
  for (std::size_t i = 0; i < mask.size(); ++i) {
    mask[i] = is_set(i / extents[1], i % extents[1]) ? 128 : 0;
  }
  return cle::push(mask);
}

}  // namespace

TEST_CASE("labels do not depend on where words and blocks end") {
  for (const int width : {1, 2, 3, 15, 31, 32, 33, 63, 64, 65, 1031}) {
    for (const unsigned percent : {0U, 12U, 30U, 60U, 97U, 100U}) {
      CAPTURE(percent);
      check_labels(random_mask<std::uint8_t>({5, 7, width}, percent, 2));
    }
  }
  for (const cle::shape<3> extents :
       {cle::shape{1, 1, 1}, cle::shape{9, 1, 40}, cle::shape{999, 1, 1}, cle::shape{1, 1, 32767},
        cle::shape{1, 1, 32769}, cle::shape{1, 128, 256}, cle::shape{1, 601, 607}}) {
    check_labels(random_mask<std::uint8_t>(extents, 50, 3));
  }
}

TEST_CASE("property: random shapes and densities") {
  std::mt19937 engine(4);
  for (unsigned round = 0; round < (support::full() ? 400 : 40); ++round) {
    const cle::shape extents{1 + (engine() % 12), 1 + (engine() % 40), 1 + (engine() % 130)};
    check_labels(random_mask<std::uint8_t>(extents, static_cast<unsigned>(engine() % 55), round));
  }
}

TEST_CASE("the end of a row does not touch the start of the next") {
  const auto mask = drawn({2, 4}, [](auto y, auto x) { return x == (y == 0 ? 3 : 0); });
  CHECK(pulled(cle::connected_component_labeling(mask)) == labels{0, 0, 0, 1, 2, 0, 0, 0});
  CHECK(pulled(cle::connected_component_labeling(row_of<float>({-1, 0.5F, -0.0F, 3}))) ==
        labels{1, 1, 0, 2});
}

TEST_CASE("a spiral one pixel wide is one object") {
  constexpr std::size_t side = 1001;
  const auto spiral = drawn({side, side}, [](std::size_t y, std::size_t x) {
    const std::size_t ring = std::min({y, x, side - 1 - y, side - 1 - x});
    const bool at_gap = x == ring && y == ring + 1;  // opens each ring, and leads into the next
    return (ring % 2 == 0) != at_gap;
  });
  CHECK(cle::maximum_of_all_pixels(
            cle::connected_component_labeling(spiral, cle::connectivity::sphere)) == 1);
}

TEST_CASE("a 6000 by 6000 checkerboard has 18 million distinct objects") {
  const auto board = drawn({6000, 6000}, [](auto y, auto x) { return (x + y) % 2 == 0; });
  const auto found = cle::pull(cle::connected_component_labeling(board, cle::connectivity::sphere));
  std::uint32_t next = 1;
  for (const std::uint32_t label : found) next += label == next ? 1 : 0;
  CHECK(next == 18'000'001);
}

TEST_CASE("a label type too small for the count is an error, and the output is untouched") {
  const auto dots = [](std::size_t count) {
    return drawn({3, 2 * count}, [](auto /*y*/, auto x) { return x % 2 == 0; });
  };
  auto mask = dots(255);
  cle::connected_component_labeling(mask, mask);
  CHECK(cle::maximum_of_all_pixels(mask) == 255);
  mask = dots(256);
  REQUIRE_FAILS(cle::connected_component_labeling(mask, mask), cle::argument_error,
                "there are 256 objects, but a dst of uint8 holds labels up to 255");
  CHECK(cle::maximum_of_all_pixels(mask) == 128);
}

TEST_CASE("labelling takes images and empty arrays, and refuses another shape") {
  const auto mask = random_mask<std::uint8_t>({3, 9, 11}, 15, 5);
  if (cle::default_device().info().supports_images) {
    auto image = cle::create_like<std::uint32_t, cle::memory_type::image>(mask);
    cle::connected_component_labeling(cle::push<cle::memory_type::image>(mask), image);
    CHECK(pulled(image) == components(as_doubles(mask), mask.shape(), true));
  }
  CHECK(cle::connected_component_labeling(cle::create(cle::shape{0, 3})).empty());
  REQUIRE_FAILS(
      cle::connected_component_labeling(cle::push(mask), cle::create(cle::shape{3, 9, 9})),
      cle::shape_error, "connected_component_labeling: dst has shape (3, 9, 9)");
}
