// What a tiled_volume keeps on the host between its passes.

#include <algorithm>
#include <cstdint>

#include "volumes.hpp"
#include "whole_volumes.hpp"

using support::values_of;

namespace {

struct unchanging_source : volumes::recorded<std::uint16_t> {
  using recorded::recorded;
  static constexpr bool unchanging = true;
};

}  // namespace

TEST_CASE("the main job reads an unchanging source once, and is right with any cache") {
  const auto pixels = support::random_pixels<std::uint16_t>(cle::shape{9, 14, 23}, 5);
  const auto blur = [](const auto& tile) { return cle::gaussian_blur(tile, 0.7F); };
  const auto whole_labels =
      cle::connected_component_labeling(cle::threshold_otsu(blur(cle::push(pixels))));
  const auto expected = cle::pull(whole_labels);
  const std::size_t bytes = 2 * pixels.size();
  std::size_t most_read = 0;
  for (const std::size_t budget : {std::size_t{0}, bytes / 2, 2 * bytes, 9 * bytes}) {
    CAPTURE(budget);
    unchanging_source source(pixels.clone());
    const cle::tiled_volume volume(source, {.largest_tile = {4, 14, 12}, .cache_budget = budget});
    const auto labels = cle::connected_component_labeling(cle::threshold_otsu(volume.map(blur)));
    CHECK(cle::labels_statistics(labels, volume).size() == labels.count());
    CHECK(values_of(cle::pull(labels)) == values_of(expected));
    if (budget == 0) most_read = source.pixels_read;
    CHECK((source.pixels_read == pixels.size()) == (budget >= bytes));
    CHECK((source.pixels_read < most_read) == (budget > 0));
    for (std::size_t z = 0; z < 9; ++z) {
      const auto* slice = &expected(z, 0, 0);
      const auto area =
          std::count_if(slice, &expected(z, 13, 22) + 1, [](auto id) { return id != 0; });
      CHECK(labels.slice_areas().at(z) == static_cast<std::uint64_t>(area));
    }
  }
}

TEST_CASE("a source that may change is read anew by each operation") {
  volumes::recorded<std::uint16_t> source(
      support::random_pixels<std::uint16_t>(cle::shape{4, 5, 6}, 6));
  const cle::tiled_volume volume(source, {.largest_tile = {2, 5, 6}});
  const auto before = cle::histogram(volume, 4);
  CHECK(source.pixels_read == source.pixels.size());
  std::fill(source.pixels.begin() + 1, source.pixels.end(), 3);
  CHECK(cle::histogram(volume, 4) ==
        values_of(cle::pull(cle::histogram(cle::push(source.pixels), 4))));
  CHECK(cle::histogram(volume, 4) != before);
}
