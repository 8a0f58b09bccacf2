// Objects in tiles are removed and described as in one array.

#include <cstdint>
#include <vector>

#include "comparison.hpp"

using whole::twin;
using enum cle::property;

namespace {

/// Cells that touch, with sparse ids, and one sheet that spans all tiles.
cle::host_array<std::uint32_t, 3> cells(const cle::shape<3>& extents, unsigned seed) {
  const auto heights = cle::push(whole::hills(extents, seed));
  auto ids = cle::pull(cle::watershed(-heights,
                                      cle::connected_component_labeling(cle::local_maxima(heights)),
                                      {.mask = heights > 47}));
  for (std::size_t i = 0; i < ids.size(); ++i)
    ids[i] = (i + (i / extents[2])) % 19 == 0 ? 2 : 3 * ids[i];
  return ids;
}

std::vector<cle::property> properties_of(std::size_t dimensions) {
  std::vector<cle::property> all;
  for (int k = 0; k <= static_cast<int>(manders); ++k) all.push_back(static_cast<cle::property>(k));
  for (const cle::property unfit :
       dimensions == 2 ? std::vector{surface_area, sphericity}
                       : std::vector{orientation, moments_hu, perimeter, perimeter_crofton,
                                     circularity, feret_diameter_min}) {
    std::erase(all, unfit);
  }
  return all;
}

}  // namespace

TEST_CASE("removal, renumbering and neighbours", "[threads]") {
  for (unsigned seed = 0; seed < whole::seeds(3); ++seed) {
    whole::dice roll(seed + 30);
    const cle::shape<3> extents = roll.shape();
    const twin labels(cells(extents, seed), whole::cut(roll, extents));
    CAPTURE(seed, extents);
    const cle::label_ids ids = seed % 2 == 0 ? cle::label_ids::keep : cle::label_ids::renumber;
    const auto list = cle::push(support::random_pixels<std::uint8_t>(cle::shape{2000}, seed, 0, 2));
    CHECK_TILED(cle::relabel_sequential(a), labels);
    CHECK_TILED(cle::filter_label_by_size(a, 9, 60, {ids}), labels);
    CHECK_TILED(cle::remove_large_labels(cle::remove_small_labels(a, 5, {ids}), 90), labels);
    CHECK_TILED(cle::remove_labels_on_edges(a, {.axes = {seed % 2 == 0, false, true}, .ids = ids}),
                labels);
    CHECK_TILED(cle::remove_labels(a, list, {ids}), labels);
    CHECK_TILED(cle::remove_labels_with_map_values_within_range(a, list, 1, 1), labels);
    CHECK_TILED(cle::touching_neighbors(a, {.spacing = {2, 0.5, 0.25}}), labels);
  }
}

TEST_CASE("every property, of planes and of volumes") {
  for (unsigned seed = 0; seed < whole::seeds(2); ++seed) {
    whole::dice roll(seed + 40);
    const cle::shape<3> extents{seed % 2 == 0 ? roll.from(4, 9) : 1, roll.from(14, 23),
                                roll.from(20, 41)};
    const cle::tile_options options = whole::cut(roll, extents);
    CAPTURE(seed, extents, options.largest_tile);
    const twin labels(cells(extents, seed), options);
    const twin green(support::random_pixels<std::uint16_t>(extents, seed), options);
    const twin red(support::random_pixels<std::uint16_t>(extents, seed + 1), {});
    const auto wanted = properties_of(extents[0] == 1 ? 2 : 3);
    CHECK_TILED_TO(
        1e-9,
        cle::measure_objects(a, {{"green", b}, {"red", c}}, wanted, {.spacing = {2, 0.5, 0.75}}),
        labels, green, red);
    const cle::statistics_options how{.include_background = seed % 4 < 2,
                                      .spacing = {2, 0.5, 0.75}};
    const auto rows = cle::extended_labels_statistics(labels.tiles, green.tiles, how);
    CHECK((rows == cle::extended_labels_statistics(labels.array, green.array, how)));
  }
}

TEST_CASE("only what needs an object at once refuses one that exceeds the budget") {
  const cle::shape<3> extents{40, 60, 70};
  const cle::tile_options options{.memory_budget = 500'000};
  const twin labels(cells(extents, 1), options);
  const twin green(support::random_pixels<std::uint16_t>(extents, 1), options);
  CHECK_TILED_TO(0, cle::measure_objects(a, b, {surface_area, axis_lengths, mean_intensity}),
                 labels, green, green);
  REQUIRE_FAILS(cle::measure_objects(labels.tiles, green.tiles, {median_intensity}),
                cle::out_of_memory,
                "median_intensity needs each object at once, but label 2 lies in a box of shape "
                "(40, 60, 70)");
  CHECK_TILED_TO(
      0, cle::measure_objects(cle::remove_large_labels(a, 5000), b, {median_intensity, solidity}),
      labels, green, green);
}

TEST_CASE("labels that were found in tiles serve as any other volume") {
  const twin mask(whole::speckles({5, 21, 23}, 3, 6), {.largest_tile = {2, 9, 8}});
  const auto labels = cle::connected_component_labeling(mask.tiles);
  const auto expected = cle::connected_component_labeling(mask.array);
  const auto grow = [](const auto& ids) { return cle::maximum_filter(ids, 1); };
  whole::check_same(labels.map(grow), grow(expected));
  whole::check_same<std::uint32_t, 3>(
      cle::connected_component_labeling(labels, cle::connectivity::sphere),
      cle::connected_component_labeling(expected, cle::connectivity::sphere));
  whole::check_table(cle::labels_statistics(labels.map(grow), labels),
                     cle::labels_statistics(grow(expected), expected));
  REQUIRE_FAILS(cle::remove_labels(labels, cle::push(std::vector<std::uint8_t>(3))),
                cle::shape_error, "has 3 entries");
}
