#include <cstdint>
#include <limits>
#include <random>
#include <vector>

#include <clespan/engines/scan.hpp>

#include "objects_reference.hpp"

using namespace reference;

namespace {

using ids = std::vector<std::uint32_t>;
constexpr cle::removal_options keep_ids{.ids = cle::label_ids::keep};
constexpr float nan_value = std::numeric_limits<float>::quiet_NaN();

/// The objects for which `stays(id, pixels)`, with their own ids or new ones.
template <class Rule>
std::vector<double> kept(const label_image& labels, const Rule& stays, bool renumber = true) {
  std::uint32_t count = 0;
  return painted(labels, [&](std::uint32_t id, const auto& pixels) {
    return !stays(id, pixels) ? 0 : renumber ? ++count : id;
  });
}

std::vector<double> renumbered(const label_image& labels) {
  return kept(labels, [](auto, const auto&) { return true; });
}

auto sized(std::size_t least, std::size_t greatest) {
  return
      [=](auto, const auto& pixels) { return pixels.size() >= least && pixels.size() <= greatest; };
}

auto inside(const grid& space, std::size_t first_axis) {
  return [=](auto, const auto& pixels) {
    for (const std::size_t i : pixels) {
      for (std::size_t axis = first_axis; axis < 3; ++axis) {
        const auto last = space.extent(axis) - 1;
        if (last > 0 && (space.at(i)[axis] == 0 || space.at(i)[axis] == last)) return false;
      }
    }
    return true;
  };
}

void check_edits(const label_image& labels, std::size_t size) {
  CAPTURE(labels.shape(), std::ranges::max(labels), size);
  const auto src = cle::push(labels);
  const grid space(labels.shape());
  const auto limit = static_cast<double>(size);
  CHECK(first_difference(pulled(cle::relabel_sequential(src)), renumbered(labels)) == -1);
  CHECK(first_difference(pulled(cle::remove_small_labels(src, limit)),
                         kept(labels, sized(size, SIZE_MAX))) == -1);
  CHECK(first_difference(pulled(cle::remove_large_labels(src, limit, keep_ids)),
                         kept(labels, sized(0, size), false)) == -1);
  CHECK(first_difference(pulled(cle::filter_label_by_size(src, 1.5, limit + 2)),
                         kept(labels, sized(2, size + 2))) == -1);
  CHECK(first_difference(pulled(cle::remove_labels_on_edges(src)),
                         kept(labels, inside(space, 0))) == -1);
  CHECK(first_difference(pulled(cle::remove_labels_on_edges(
                             src, {.axes = {false, true, true}, .ids = cle::label_ids::keep})),
                         kept(labels, inside(space, 1), false)) == -1);
}

/// Single pixels at every second index of each axis.
cle::device_array<std::uint8_t, 3> lattice(std::size_t side) {
  cle::host_array<std::uint8_t, 3> mask(cle::shape{2 * side, 2 * side, 2 * side});
  const grid space(mask.shape());
  for (std::size_t i = 0; i < mask.size(); ++i) {
    const point p = space.at(i);
    mask[i] = p[0] % 2 + p[1] % 2 + p[2] % 2 == 0 ? 1 : 0;
  }
  return cle::push(mask);
}

}  // namespace

TEST_CASE("property: edits match the reference for random shapes, patch sizes and ids") {
  std::mt19937 engine(5);
  for (unsigned round = 0; round < (support::full() ? 200 : 16); ++round) {
    const cle::shape extents{1 + (engine() % 12), 1 + (engine() % 60), 1 + (engine() % 60)};
    const std::size_t side = 1 + (engine() % 5);
    check_edits(patches(extents, static_cast<std::ptrdiff_t>(side), UINT32_MAX >> (2 * round % 32)),
                side * side * side);
  }
  for (const cle::shape<3> extents :
       {cle::shape{1, 5, 7}, cle::shape{5, 1, 7}, cle::shape{1, 1, 1}}) {
    check_edits(patches(extents, 1, 40), 1);
  }
}

TEST_CASE("ids either side of the index's limits are told apart") {
  for (const std::uint32_t limit :
       {32U, 4096U, 1U << 17U, 1U << 22U, 1U << 24U, 1U << 27U, UINT32_MAX}) {
    CAPTURE(limit);
    CHECK(pulled(cle::relabel_sequential(row_of({limit, 0U, limit - 1, 1U}))) == ids{3, 0, 2, 1});
    CHECK(pulled(cle::relabel_sequential(row_of({limit - 1, limit - 2}))) == ids{2, 1});
  }
  CHECK(pulled(cle::relabel_sequential(row_of<std::int32_t>({16777217, 16777216}))) == ids{2, 1});
}

TEST_CASE("the same ids give the same answer in every integer type, and others are refused") {
  support::skip_if_sparing();
  const label_image labels = patches({3, 17, 41}, 2, 120);
  for_pixel_types<std::uint8_t, std::int64_t>([&]<class T>(T) {
    if constexpr (std::is_integral_v<T>) {
      auto dst = junk<T>(labels.shape());
      cle::remove_small_labels(cle::push<T>(labels), dst, 8);
      CHECK(first_difference(pulled(dst), kept(labels, sized(8, SIZE_MAX))) == -1);
    }
  });
  for (const std::int64_t wrong : {std::int64_t{-1}, std::int64_t{1} << 32U}) {
    REQUIRE_FAILS(cle::relabel_sequential(row_of<std::int64_t>({1, wrong})), cle::argument_error,
                  "relabel_sequential: labels must be from 0 to 4294967295");
  }
}

TEST_CASE("editing keeps the ids on request, and the edges of z can be left out") {
  support::skip_if_sparing();
  auto labels = cle::create<std::uint32_t>(cle::shape{2, 3, 5});
  cle::set(labels, 0);
  cle::set(labels.region({0, 1, 0}, {1, 1, 1}), 2);
  cle::set(labels.region({0, 1, 1}, {2, 1, 1}), 9);
  cle::set(labels.region({0, 1, 3}, {1, 1, 1}), 4'000'000'000);
  const auto middle_row = [](const auto& result) {
    return support::values_of(cle::pull(result.region({0, 1, 0}, {1, 1, 5})));
  };
  CHECK(middle_row(cle::remove_labels_on_edges(labels)) == ids{0, 0, 0, 0, 0});
  const auto inner = cle::remove_labels_on_edges(labels, {.axes = {false, true, true}});
  CHECK(middle_row(inner) == ids{0, 1, 0, 2, 0});
  const auto specks = cle::remove_large_labels(labels, 1, {.ids = cle::label_ids::keep});
  CHECK(middle_row(specks) == ids{2, 0, 0, 4'000'000'000, 0});
}

TEST_CASE("objects are removed by a vector with an entry for each id") {
  support::skip_if_sparing();
  const auto labels = row_of<std::uint32_t>({4, 0, 1, 2, 5});
  const auto values = row_of<float>({0.2F, 0.1F, 0.5F, 0.3F, nan_value, 0.6F});
  CHECK(pulled(cle::remove_labels_with_map_values_out_of_range(labels, values, 0.1, 0.5)) ==
        ids{0, 0, 1, 2, 0});
  CHECK(pulled(cle::remove_labels_with_map_values_within_range(labels, values, 0.1, 0.5,
                                                               keep_ids)) == ids{4, 0, 0, 0, 5});
  CHECK(pulled(cle::remove_labels(labels, row_of<float>({0, 0, -1, 0, 0, 0}))) ==
        ids{2, 0, 1, 0, 3});
  REQUIRE_FAILS(cle::remove_labels(labels, row_of<float>({0, 0, 0, 0, 0})), cle::shape_error,
                "list has 5 entries, but needs one for each id from 0 to 5");
  REQUIRE_FAILS(cle::filter_label_by_size(labels, 3, 2), cle::argument_error, "bounds 3 and 2");
  REQUIRE_FAILS(cle::remove_small_labels(labels, nan_value), cle::argument_error,
                "must be numbers");
}

TEST_CASE("combined labels have no gaps, and the second image wins") {
  support::skip_if_sparing();
  CHECK(pulled(cle::combine_labels(
            row_of<std::uint32_t>({4'000'000'000, 4'000'000'000, 2, 9, 0, 0}),
            row_of<std::uint8_t>({0, 255, 9, 0, 9, 0}))) == ids{2, 4, 3, 1, 3, 0});
  REQUIRE_FAILS(cle::combine_labels(row_of({1U}), row_of({1U, 2U})), cle::shape_error,
                "src1 has shape (2)");
}

TEST_CASE("an array with an entry for each id is refused, with its size, for a huge id") {
  support::skip_if_sparing();
  using flags = std::vector<std::uint8_t>;
  CHECK(pulled(cle::flag_existing_labels(row_of({4U, 0U, 1U}))) == flags{1, 1, 0, 0, 1});
  auto dst = junk<std::uint8_t>(cle::shape{3});
  cle::flag_existing_labels(row_of({2U}), dst);
  CHECK(pulled(dst) == flags{0, 0, 1});
  REQUIRE_FAILS(cle::flag_existing_labels(row_of({1U}), dst), cle::shape_error, "must have (2)");
  const auto sparse = row_of({2U, 9U, 4'000'000'000U});
  REQUIRE_FAILS(cle::flag_existing_labels(sparse), cle::argument_error, "needs 4000000001 bytes");
  REQUIRE_FAILS(cle::labelled_spots_to_pointlist(sparse), cle::argument_error,
                "needs 16000000000 bytes");
}

TEST_CASE("spots become labels and points, and points become spots again") {
  auto mask = support::random_pixels<std::uint8_t>(cle::shape{5, 31, 67}, 6, 0, 9);
  for (auto& value : mask) value = value < 8 ? 0 : value;
  mask[mask.size() - 1] = 200;
  ids numbers(mask.size());
  ids points;
  for (std::size_t i = 0; i < mask.size(); ++i) {
    if (mask[i] == 0) continue;
    for (const auto index : grid(mask.shape()).at(i))
      points.push_back(static_cast<std::uint32_t>(index));
    numbers[i] = static_cast<std::uint32_t>(points.size() / 3);
  }
  const auto spots = cle::push(mask);
  CHECK(pulled(cle::label_spots(spots)) == numbers);
  const auto list = cle::spots_to_pointlist(spots);
  CHECK(list.shape() == cle::shape{points.size() / 3, 3});
  CHECK(pulled(list) == points);
  CHECK(pulled(cle::pointlist_to_labelled_spots<3>(list)) == numbers);

  const auto labels = row_of({0U, 0U, 3U, 1U, 3U, 1U});
  CHECK(pulled(cle::labelled_spots_to_pointlist(labels.reshape(cle::shape{2, 3}))) ==
        ids{1, 0, 0, 0, 0, 2});
  auto plane = junk<std::uint32_t>(cle::shape{2, 3});
  const auto odd = row_of<float>({1, 2.9F, 0, 3, -1, 0, nan_value, 1, 1.5F, 2, 0, 1});
  cle::pointlist_to_labelled_spots(odd.reshape(cle::shape{6, 2}), plane);
  CHECK(pulled(plane) == ids{0, 6, 0, 0, 0, 5});
  REQUIRE_FAILS(cle::pointlist_to_labelled_spots<3>(odd.reshape(cle::shape{6, 2})),
                cle::shape_error, "must have (6, 3)");
}

TEST_CASE("a label type too small is an error, and the output is untouched") {
  support::skip_if_sparing();
  const auto labels = cle::label_spots(cle::push(std::vector<std::uint8_t>(256, 1)));
  auto dst = junk<std::uint8_t>(labels.shape());
  const auto before = pulled(dst);
  const std::string words = "the labels reach 256, but a dst of uint8 holds labels up to 255";
  REQUIRE_FAILS(cle::relabel_sequential(labels, dst), cle::argument_error, words);
  REQUIRE_FAILS(cle::remove_small_labels(labels, dst, 1), cle::argument_error, words);
  REQUIRE_FAILS(cle::remove_small_labels(labels, dst, 1, keep_ids), cle::argument_error, words);
  REQUIRE_FAILS(cle::label_spots(labels, dst), cle::argument_error, words);
  REQUIRE_FAILS(cle::reduce_labels_to_label_edges(labels, dst), cle::argument_error, words);
  REQUIRE_FAILS(cle::reduce_labels_to_centroids(labels, dst), cle::argument_error, words);
  CHECK(pulled(dst) == before);
  cle::remove_labels_on_edges(labels, dst);
  CHECK(pulled(dst).at(254) == 254);
  cle::remove_labels_on_edges(labels, dst, {.ids = cle::label_ids::keep});
  CHECK(pulled(dst).at(254) == 255);
}

TEST_CASE("edits work on images, and on nothing") {
  support::skip_if_sparing();
  const label_image labels = patches({4, 9, 11}, 2, 5000);
  if (cle::default_device().info().supports_images) {
    auto image = cle::push<cle::memory_type::image>(labels);
    cle::remove_large_labels(image, image, 4);
    CHECK(first_difference(pulled(image), kept(labels, sized(0, 4))) == -1);
  }
  auto row = row_of({9U, 0U, 7U, 7U, 8U});
  REQUIRE_FAILS(cle::relabel_sequential(row, row.region({0}, {4})), cle::shape_error,
                "dst has shape (4)");

  const auto empty = cle::create<std::uint32_t>(cle::shape{0, 3});
  CHECK(cle::remove_labels_on_edges(empty).shape() == empty.shape());
  CHECK(cle::combine_labels(empty, empty).empty());
  CHECK(cle::detect_label_edges(empty).empty());
  CHECK(cle::spots_to_pointlist(empty).shape() == cle::shape{0, 2});
  CHECK(cle::pointlist_to_labelled_spots<3>(empty).empty());
  CHECK(cle::relabel_sequential(cle::device_array<std::uint32_t, 2>()).empty());
  CHECK(pulled(cle::remove_small_labels(row_of({0U, 0U}), 0)) == ids{0, 0});
}

TEST_CASE("prefix sums are right either side of a block, and saturate") {
  namespace detail = cle::detail;
  for (const std::size_t count : {1U, 4095U, 4096U, 4097U, 1'100'000U}) {
    const auto values = support::random_pixels<std::uint32_t>(cle::shape{count}, 7, 0, 5000);
    std::vector<std::uint64_t> sums{0};
    for (const auto value : values) sums.push_back(sums.back() + value);
    sums.back() = UINT32_MAX;
    auto array = cle::push(values);
    cle::set(array.region({count - 1}, {1}), UINT32_MAX);
    const detail::operation op("scan", detail::ref_of(array));
    const auto offsets = op.temporary(cle::pixel_type::uint32, {count + 1});
    detail::prefix_sums(op, detail::ref_of(array)).write_offsets(offsets);
    CHECK(first_difference(detail::download<std::uint32_t>(op.line(), offsets), sums) == -1);
  }
}

TEST_CASE("a million objects with huge ids are measured and filtered in linear memory") {
  support::skip_if_sparing();
  const cle::device device = cle::default_device();
  std::vector<std::size_t> peaks;
  for (const std::size_t side : {50U, 100U}) {
    const std::size_t count = side * side * side;
    const auto mask = lattice(side);
    const auto labels =
        cle::evaluate<std::uint32_t>(cle::connected_component_labeling(mask) * 4001);
    const std::size_t before = device.memory().used_bytes;
    device.reset_peak_memory();
    const auto table = cle::labels_statistics(labels, mask);
    REQUIRE(table.size() == count);
    std::size_t right = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const auto& row = table[i];
      right += row.label == 4001 * (i + 1) && row.area == 1 && row.bbox_min[2] == 2 * (i % side)
                   ? 1U
                   : 0U;
    }
    CHECK(right == count);
    CHECK(pulled(cle::filter_label_by_size(labels, 1, 1)) == pulled(cle::label_spots(mask)));
    peaks.push_back(device.memory().peak_bytes - before);
    CHECK(peaks.back() < 300 * count);
  }
  CHECK(peaks[1] < 10 * peaks[0]);
}
