#include <cmath>
#include <cstdint>
#include <limits>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#include <clespan/io/neighbor_csv.hpp>
#include <clespan/ops/label/growth.hpp>

#include "neighbors_reference.hpp"

using namespace reference;

namespace {

using words = std::vector<std::uint32_t>;
using longs = std::vector<std::uint64_t>;
using reals = std::vector<double>;

constexpr std::array<double, 3> spacing{4, 0.5, 0.25};
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

template <class T>
cle::device_array<T, 2> plane_of(std::size_t width, const std::vector<T>& pixels) {
  return cle::push(cle::mdspan(pixels.data(), pixels.size() / width, width));
}

/// Id 5 is unused, and 6 touches nothing.
cle::device_array<std::uint32_t, 2> cells() {
  return plane_of<std::uint32_t>(8, {1, 1, 0, 3, 3, 0, 0, 0,  //
                                     1, 2, 2, 3, 3, 0, 6, 0,  //
                                     0, 2, 2, 4, 4, 0, 0, 0,  //
                                     0, 0, 0, 4, 4, 7, 7, 7});
}

template <class T, std::size_t Rank>
reals numbers(const cle::device_array<T, Rank>& array) {
  return as_doubles(cle::pull(array));
}

template <class Label = std::uint32_t>
void check_graph(const label_volume& labels) {
  CAPTURE(labels.shape());
  const auto graph = cle::touching_neighbors(cle::push<Label>(labels), {.spacing = spacing});
  auto contacts = contacts_by_trial(labels, spacing);
  contacts.erase(0);
  std::vector<cle::neighbor_edge> edges;
  longs counts;
  std::size_t wrong_backgrounds = 0;
  for (auto& [id, partners] : contacts) {
    if (graph.background_contact(id) != partners[0]) ++wrong_backgrounds;
    counts.push_back(partners.size() - 1);
    for (const auto& [other, contact] : partners) {
      if (other > id) edges.push_back({id, other, contact});
    }
  }
  CHECK(wrong_backgrounds == 0);
  CHECK(graph.counts() == counts);
  CHECK((graph.edges() == edges));
  CHECK((ids_in(graph) == reach_by_trial(labels, 1)));
}

template <class Values, class Neighbors>
std::array<reals, 6> summaries(const Values& values, const Neighbors& neighbors) {
  return {numbers(cle::minimum_of_touching_neighbors(values, neighbors)),
          numbers(cle::maximum_of_touching_neighbors(values, neighbors)),
          numbers(cle::median_of_touching_neighbors(values, neighbors)),
          numbers(cle::mode_of_touching_neighbors(values, neighbors)),
          numbers(cle::mean_of_touching_neighbors(values, neighbors)),
          numbers(cle::standard_deviation_of_touching_neighbors(values, neighbors))};
}

void check_summaries(const std::array<reals, 6>& got,
                     const std::vector<std::array<double, 6>>& expected) {
  for (std::size_t kind = 0; kind < got.size(); ++kind) {
    CAPTURE(kind);
    reals column(expected.size());
    for (std::size_t i = 0; i < column.size(); ++i) column[i] = expected[i][kind];
    CHECK(first_difference(got[kind], column, kind < 4 ? 0 : 1e-4) == -1);
  }
}

/// Single pixels: a tight cluster, and a few far away.
label_volume clustered() {
  label_volume labels(cle::shape{9, 40, 301});
  const auto draws = support::random_pixels<int>(labels.shape(), 3, 0, 9999);
  std::uint32_t id = 0;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const bool in_cluster = i % 301 < 9 && i / 301 % 40 < 9;
    labels[i] = draws[i] < (in_cluster ? 5000 : 4) ? id += 1000 : 0;
  }
  return labels;
}

}  // namespace

TEST_CASE("a graph lists each object's neighbours and contacts") {
  const auto labels = cells();
  const cle::neighbor_graph graph = cle::touching_neighbors(labels, {.spacing = {2.0, 0.5}});
  double shared_length = 0;
  for (const cle::neighbor& other : graph.neighbors(2)) shared_length += other.contact.area;
  CHECK(shared_length == 6.5);
  CHECK(graph.labels() == longs{1, 2, 3, 4, 6, 7});
  CHECK(graph.counts() == longs{1, 3, 2, 3, 0, 1});
  CHECK(graph.neighbors(7) == std::vector<cle::neighbor>{{4, 3, {1, 2}}});
  CHECK((graph.contains(6) && !graph.contains(5) && !graph.contains(0) && !graph.is_directed()));
  REQUIRE_FAILS(graph.neighbors(5), cle::argument_error, "no object has the label 5");

  const auto centroids = cle::centroids_of_labels(cle::relabel_sequential(labels));
  const auto nearest = cle::nearest_neighbors(labels, 2);
  const auto spread = cle::mean_distance_touching_neighbors(centroids, nearest);
  CHECK(first_difference(pulled(spread), reals{2.4105, 1.943, 2.118, 2.118, 2.2748, 2.2748},
                         1e-4) == -1);

  const support::scratch_folder folder;
  cle::write_csv(folder / "edges.csv", graph);
  CHECK(cle::detail::read_file(folder / "edges.csv") ==
        "label,neighbor_label,contact_faces,contact_area\n"
        "1,2,2,2.5\n2,3,1,2\n2,4,1,2\n3,4,2,1\n4,7,1,2\n");
}

TEST_CASE("contacts equal those of every face, whatever the shape and the ids") {
  for (const cle::shape<3> extents : {cle::shape{17, 19, 35}, cle::shape{1, 67, 131},
                                      cle::shape{1, 1, 8209}, cle::shape{301, 29, 1}}) {
    check_graph(patchwork(extents, 3, 400));
  }
  check_graph(patchwork({5, 7, 33}, 2, 42, 100'000'000));
  check_graph(patchwork({19, 21, 23}, 1, 150));  // more contacts than the table first has room for
  for_pixel_types<std::int16_t>([]<class T>(T) {
    if constexpr (std::is_integral_v<T>) check_graph<T>(patchwork({3, 9, 11}, 2, 100));
  });
}

TEST_CASE("the ends of rows, corners and the background make no neighbours") {
  CHECK(cle::touching_neighbors(plane_of<std::uint32_t>(2, {0, 1, 2, 0})).counts() == longs{0, 0});
  CHECK(cle::touching_neighbors(row_of<std::uint32_t>({2, 0, 9, 4'294'967'295})).edges() ==
        std::vector<cle::neighbor_edge>{{9, 4'294'967'295, {1, 1}}});
  CHECK(cle::touching_neighbors(row_of<std::uint32_t>({8, 8})).labels() == longs{8});
}

TEST_CASE("images without objects or pixels give empty results") {
  for (const auto& pixels : {words{}, words{0, 0}}) {
    const auto labels = cle::push(pixels);
    const auto graph = cle::touching_neighbors(labels);
    CHECK((graph.empty() && graph.edges().empty() && graph.labels().empty()));
    CHECK(cle::median_of_touching_neighbors(cle::create(cle::shape{0}), graph).empty());
    CHECK(cle::nearest_neighbors(labels, 3).empty());
    CHECK(cle::proximal_neighbors(labels, {}).empty());
    CHECK(cle::labels_neighbors_statistics(labels).size() == 0);
    CHECK(pulled(cle::generate_touch_matrix(labels)) == words{0});
    CHECK(pulled(cle::merge_touching_labels(labels)) == pixels);
    CHECK(pulled(cle::proximal_neighbor_count_map(labels)) == pixels);
    CHECK(pulled(cle::maximum_of_touching_neighbors_map(labels, labels)) == pixels);
  }
}

TEST_CASE("summaries of neighbours agree for a graph and for a matrix") {
  const label_volume host = patchwork({4, 15, 17}, 2, 60);
  const auto labels = cle::push(host);
  const auto graph = cle::touching_neighbors(labels);
  const auto matrix = cle::generate_touch_matrix(labels);
  auto contacts = contacts_by_trial(host);
  for_pixel_types<std::int16_t, float>([&]<class T>(T) {
    auto by_id = support::random_pixels<T>(cle::shape{matrix.extent(0)}, 5, 0, 12);
    for (T& value : by_id)
      value = static_cast<T>(std::floor(value) - (std::is_signed_v<T> ? 6 : 0));
    std::vector<T> by_object;
    std::vector<std::array<double, 6>> of_graph;
    std::vector<std::array<double, 6>> of_matrix;
    for (std::size_t id = 0; id < by_id.size(); ++id) {
      reals around;
      for (const auto& other : contacts[id])
        around.push_back(static_cast<double>(by_id[other.first]));
      of_matrix.push_back(summaries_by_trial(static_cast<double>(by_id[id]), around));
      if (!graph.contains(id)) continue;
      if (contacts[id].contains(0)) around.erase(around.begin());
      of_graph.push_back(summaries_by_trial(static_cast<double>(by_id[id]), around));
      by_object.push_back(by_id[id]);
    }
    check_summaries(summaries(cle::push(by_id), matrix), of_matrix);
    check_summaries(summaries(cle::push(by_object), graph), of_graph);
  });
}

TEST_CASE("summaries have no limit on neighbours or values, and a rule for NaN") {
  words comb(2000, 1001);  // one object above a thousand
  std::iota(comb.begin() + 1000, comb.end(), 1);
  const auto graph = cle::touching_neighbors(plane_of(1000, comb));
  words values(1001);
  for (std::uint32_t i = 0; i < values.size(); ++i) values[i] = 4'000'000'001 + (i * 7 % 1001);
  values[3] = values[900];
  const auto got = summaries(cle::push(values), graph);
  const auto expected = summaries_by_trial(values.back(), {values.begin(), values.end() - 1});
  for (std::size_t kind = 0; kind < 4; ++kind) CHECK(got[kind].back() == expected[kind]);
  CHECK(std::abs((got[4].back() / expected[4]) - 1) < 2e-7);
  CHECK(std::abs(got[5].back() - expected[5]) < 1e-3);

  const auto star = cle::touching_neighbors(plane_of<std::uint32_t>(3, {1, 1, 1, 2, 3, 4}));
  const auto with_nan = summaries(row_of<float>({1, not_a_number, 9, 4}), star);
  CHECK(reals{with_nan[0][0], with_nan[1][0], with_nan[2][0], with_nan[3][0]} == reals{1, 9, 4, 4});
  CHECK((std::isnan(with_nan[4][0]) && std::isnan(with_nan[5][0])));
}

TEST_CASE("maps reach as many steps as the radius") {
  const label_volume host = patchwork({2, 23, 29}, 2, 300, 9'000'000);
  const auto labels = cle::push(host);
  auto contacts = contacts_by_trial(host);
  const auto value_of = [](std::uint64_t id) { return static_cast<double>((id % 13) + 2); };
  cle::host_array<float, 3> painted(host.shape());
  for (std::size_t i = 0; i < host.size(); ++i) painted[i] = static_cast<float>(value_of(host[i]));
  const auto map = cle::push(painted);
  for (const cle::neighbor_map_options options : {cle::neighbor_map_options{},
                                                  {1, false},
                                                  {2, true},
                                                  {3, false},
                                                  {9, true},
                                                  {1000, true},
                                                  {1000, false}}) {
    CAPTURE(options.radius, options.ignore_background);
    std::map<std::uint64_t, std::array<double, 6>> by_id;
    for (const auto& [id, others] : reach_by_trial(host, options.radius)) {
      reals around;
      for (const auto other : others) around.push_back(value_of(other));
      if (!options.ignore_background && contacts[id].contains(0)) around.push_back(value_of(0));
      by_id[id] = summaries_by_trial(value_of(id), around);
    }
    std::vector<std::array<double, 6>> expected;
    for (const auto id : host) expected.push_back(by_id[id]);
    auto in_place = map.clone();
    cle::mean_of_touching_neighbors_map(in_place, labels, in_place, options);
    check_summaries(
        {numbers(cle::minimum_of_touching_neighbors_map(map, labels, options)),
         numbers(cle::maximum_of_touching_neighbors_map(map, labels, options)),
         numbers(cle::median_of_touching_neighbors_map(map, labels, options)),
         numbers(cle::mode_of_touching_neighbors_map(map, labels, options)), numbers(in_place),
         numbers(cle::standard_deviation_of_touching_neighbors_map(map, labels, options))},
        expected);
  }
  CHECK(pulled(cle::mode_of_touching_neighbors_map(map, labels, {.radius = 0})) == pulled(map));
  CHECK(numbers(cle::standard_deviation_of_touching_neighbors_map(map, labels, {.radius = 0})) ==
        reals(map.size()));
}

TEST_CASE("a radius beyond all objects lists no pairs, or is refused at once") {
  words chain(100'000);
  std::iota(chain.begin(), chain.end(), 1);
  chain[3] = 0;
  const auto labels = cle::push(chain);
  words expected(chain.size(), 5);
  std::ranges::copy(words{1, 1, 1, 0}, expected.begin());
  CHECK((pulled(cle::minimum_of_touching_neighbors_map(labels, labels, {.radius = INT64_MAX})) ==
         expected));
  REQUIRE_FAILS(cle::mode_of_touching_neighbors_map(labels, labels, {.radius = INT64_MAX}),
                cle::out_of_memory, "neighbours number");
}

TEST_CASE("among objects with one centroid, the least ids are the nearest") {
  constexpr std::uint32_t count = 20'402;
  words nested(std::size_t{2} * count);
  for (std::uint32_t i = 0; i < count; ++i)
    nested[i] = nested[nested.size() - 1 - i] = (i * 7 % count) + 1;
  const auto labels = cle::push(nested);
  std::vector<cle::neighbor_edge> expected;
  for (std::uint64_t id = 1; id <= count; ++id) {
    expected.push_back({id, id == 1 ? 2U : 1U});
    expected.push_back({id, id <= 2 ? 3U : 2U});
  }
  CHECK((cle::nearest_neighbors(labels, 2).edges() == expected));
  CHECK((pulled(cle::proximal_neighbor_count_map(labels, {0, 0})) ==
         words(nested.size(), count - 1)));
}

TEST_CASE("the spacing across a lone plane changes no contact or distance") {
  const auto plane = cells();
  const auto flat = cle::labels_neighbors_statistics(plane, {.spacing = {2, 0.5}});
  const auto table = cle::labels_neighbors_statistics(plane.reshape(cle::shape{4, 1, 8}),
                                                      {.spacing = {2, 1e300, 0.5}});
  for (const std::string& name : flat.names()) {
    CAPTURE(name);
    CHECK(first_difference(table[name], flat[name]) == -1);
  }
}

TEST_CASE("touching objects are counted and merged") {
  auto labels = row_of<std::uint32_t>({70, 9, 0, 4, 0, 70, 4'000'000'000, 0, 5, 6});
  CHECK(pulled(cle::touching_neighbor_count_map(labels)) == words{2, 1, 0, 0, 0, 2, 1, 0, 1, 1});
  cle::merge_touching_labels(labels, labels);
  CHECK(pulled(labels) == words{3, 3, 0, 1, 0, 3, 3, 0, 2, 2});

  const auto matrix = cle::generate_touch_matrix(cells());
  const auto graph = cle::touching_neighbors(cells());
  const cle::neighbor_count_options all{.ignore_background = false};
  CHECK(pulled(cle::count_touching_neighbors(matrix)) == words{0, 1, 3, 2, 3, 0, 0, 1});
  CHECK(pulled(cle::count_touching_neighbors(matrix, all)) == words{6, 2, 4, 3, 4, 0, 1, 2});
  CHECK(pulled(cle::count_touching_neighbors(graph, all)) == words{2, 4, 3, 4, 1, 2});
  auto counts = junk<float>(cle::shape{6});
  cle::count_touching_neighbors(graph, counts);
  CHECK(numbers(counts) == reals{1, 3, 2, 3, 0, 1});
}

TEST_CASE("proximity equals that of all pairs, for clustered objects too") {
  const label_volume host = clustered();
  const auto labels = cle::push(host);
  const located_ids centroids = centroids_by_trial(host);
  std::map<std::uint64_t, std::vector<std::pair<double, std::uint64_t>>> others;
  for (const auto& own : centroids)
    others[own.first] = others_by_distance(centroids, own.first, spacing);

  for (const auto& [least, most] : {std::pair{0.0, 1.0}, {2.5, 5.0}, {30.0, 1e300}, {0.0, 0.0}}) {
    CAPTURE(least, most);
    id_graph expected;
    for (const auto& [id, list] : others) {
      id_set& within = expected[id];
      for (const auto& [distance, other] : list) {
        if (distance >= least && distance <= most) within.insert(other);
      }
    }
    CHECK((ids_in(cle::proximal_neighbors(labels, {least, most, spacing})) == expected));
    words counts;
    for (const auto id : host) counts.push_back(static_cast<std::uint32_t>(expected[id].size()));
    CHECK((pulled(cle::proximal_neighbor_count_map(labels, {least, most, spacing})) == counts));
  }
  for (const std::size_t n : {1U, 7U, 40U, 100'000U}) {
    CAPTURE(n);
    id_graph expected;
    for (const auto& [id, list] : others) {
      for (std::size_t i = 0; i < n && i < list.size(); ++i) expected[id].insert(list[i].second);
    }
    const auto graph = cle::nearest_neighbors(labels, static_cast<int>(n), {.spacing = spacing});
    CHECK((ids_in(graph) == expected));
    CHECK(graph.edges().size() == graph.size() * std::min(n, graph.size() - 1));
  }
  CHECK(pulled(cle::proximal_neighbor_count(cells())) == words{0, 5, 5, 5, 5, 0, 5, 5});
  const auto diagonal = plane_of<std::uint32_t>(2, {1, 0, 0, 2});
  CHECK(cle::proximal_neighbors(diagonal, {std::sqrt(2.0), std::sqrt(2.0)}).edge_count() == 1);
}

TEST_CASE("distance matrices, and summaries of their columns") {
  const auto host = support::random_pixels<std::uint16_t>(cle::shape{301, 3}, 9);
  const auto points = cle::push(host);
  located_ids located;
  for (std::size_t i = 0; i < host.size(); ++i) located[(i / 3) + 1][i % 3] = host[i];
  const auto distances = cle::generate_distance_matrix(points, points, {.spacing = spacing});
  const auto ring = cle::generate_proximal_neighbors_matrix(distances, {10, 20});
  for (const std::size_t n : {1U, 5U, 2000U}) {
    std::array<reals, 6> expected;
    expected.fill({0});
    for (const auto& own : located) {
      const auto others = others_by_distance(located, own.first, spacing);
      const std::size_t count = std::min(n, others.size());
      std::array<double, 6> row{others[count - 1].first};
      for (std::size_t i = 0; i < count; ++i) {
        row[1] += others[i].first / static_cast<double>(count);
        row[2] += others[others.size() - 1 - i].first / static_cast<double>(count);
      }
      reals in_ring;
      for (const auto& other : others) {
        if (other.first >= 10 && other.first <= 20) in_ring.push_back(other.first);
      }
      if (!in_ring.empty()) std::tie(row[3], row[4]) = std::pair{in_ring.front(), in_ring.back()};
      for (const double distance : in_ring)
        row[5] += distance / static_cast<double>(in_ring.size());
      for (std::size_t kind = 0; kind < row.size(); ++kind) expected[kind].push_back(row[kind]);
    }
    const auto wanted = static_cast<int>(n);
    const std::array got{numbers(cle::maximum_distance_n_nearest_neighbors(distances, wanted)),
                         numbers(cle::mean_distance_n_nearest_neighbors(distances, wanted)),
                         numbers(cle::mean_distance_n_farthest_neighbors(distances, wanted)),
                         numbers(cle::minimum_distance_touching_neighbors(distances, ring)),
                         numbers(cle::maximum_distance_touching_neighbors(distances, ring)),
                         numbers(cle::mean_distance_touching_neighbors(distances, ring))};
    for (std::size_t kind = 0; kind < got.size(); ++kind) {
      CAPTURE(n, kind);
      CHECK(first_difference(got[kind], expected[kind], 2e-4) == -1);
    }
  }
  const auto between =
      cle::generate_distance_matrix(plane_of<float>(1, {0, 10, 7}), plane_of<float>(1, {1, 4}));
  CHECK(first_difference(numbers(between), reals{0, 0, 0, 0, 0, 1, 9, 6, 0, 4, 6, 3}, 1e-5) == -1);
  CHECK(first_difference(numbers(cle::mean_distance_n_nearest_neighbors(between)),
                         reals{0, 1, 6, 3}, 1e-5) == -1);
}

TEST_CASE("distances follow a unit whose square no float holds") {
  const auto points = plane_of<float>(2, {0, 0, 3, 4});
  for (const double unit : {1e-28, 1e28}) {
    CHECK(std::abs((numbers(cle::generate_distance_matrix(points, points, {.spacing = unit}))[5] /
                    unit) -
                   5) < 1e-5);
  }
}

TEST_CASE("the diagonal counts between two lists of one length") {
  const auto between =
      cle::generate_distance_matrix(plane_of<float>(1, {0, 10}), plane_of<float>(1, {0, 11}));
  CHECK(first_difference(numbers(cle::mean_distance_n_nearest_neighbors(between)), reals{0, 0, 1},
                         1e-5) == -1);
  CHECK(numbers(cle::generate_proximal_neighbors_matrix(between, {0, 2})) ==
        reals{0, 0, 0, 0, 1, 0, 0, 0, 1});
}

TEST_CASE("matrices of contacts saturate, and have rules for bounds and unused ids") {
  words stripes(300, 1);
  for (std::size_t i = 0; i < stripes.size(); i += 2) stripes[i] = 0;
  auto narrow = junk<std::uint8_t>(cle::shape{2, 2});
  cle::generate_touching_area_matrix(cle::push(stripes), narrow);
  CHECK(numbers(narrow) == reals{0, 255, 255, 0});
  // Object 4 has shares of 1/2, 1/3 and 1/6.
  const auto spreads = numbers(cle::standard_deviation_partial_touching_area_matrix(
      plane_of<std::uint32_t>(6, {4, 4, 4, 4, 4, 4, 1, 1, 1, 2, 2, 0})));
  CHECK((std::abs(spreads[4] - std::sqrt(1.0 / 54)) < 1e-7 && spreads[3] == 0));
  CHECK(numbers(cle::generate_partial_touching_area_matrix_within_range(
            plane_of<float>(2, {0.2F, 0.3F, 0.5F, not_a_number}), {0.2, 0.5})) ==
        reals{0, 1, 0, 0});
  CHECK(pulled(cle::generate_binary_overlap_matrix(row_of<std::uint32_t>({2, 2, 0, 1}),
                                                   row_of<std::int16_t>({0, 1, 1, 1}))) ==
        words{0, 0, 1, 1, 1, 1});
}

TEST_CASE("the table of neighbours, before and after dilation") {
  const auto labels = cells();
  const auto table = cle::labels_neighbors_statistics(
      labels, {.proximal_distances = {3}, .nearest_neighbor_ns = {2, 10}, .dilation_radii = {1}});
  const std::vector<double>& crowding = table["proximal_neighbor_count_d3"];
  CHECK(crowding == reals{1, 3, 3, 4, 3, 2});
  const std::map<std::string, reals> expected{
      {"label", {1, 2, 3, 4, 6, 7}},
      {"touch_count_sum", {2, 4, 3, 4, 0, 1}},
      {"minimum_touch_count", {2, 1, 1, 1, 0, 1}},
      {"maximum_touch_portion", {0.5, 0.25, 1.0 / 3, 1.0 / 3, 0, 0.25}},
      {"touch_portion_above_0.16_neighbor_count", {1, 1, 2, 3, 0, 1}},
      {"average_distance_of_touching_neighbors", {1.6499, 2.0407, 2.118, 2.2619, 0, 2.5495}},
      {"maximum_distance_of_n2_nearest_neighbors", {3.171, 2.2361, 2.2361, 2.2361, 2.5495, 2.5495}},
      {"average_distance_of_n10_nearest_neighbors",
       {4.1253, 3.0786, 2.6984, 2.7076, 3.5397, 3.8182}},
      {"distance_to_most_distant_other", {6.2628, 4.7434, 3.5355, 3.837, 5.7057, 6.2628}}};
  for (const auto& [name, column] : expected) {
    CAPTURE(name);
    CHECK(first_difference(table[name], column, 1e-4) == -1);
  }
  CHECK(first_difference(table["touching_neighbor_count_dilated_r_1"],
                         cle::touching_neighbors(cle::dilate_labels(labels, 1)).counts()) == -1);
  REQUIRE_FAILS(table["area"], cle::argument_error, "no column is named 'area'");

  const auto pair = cle::labels_neighbors_statistics(plane_of<std::uint32_t>(2, {7, 100'000}),
                                                     {{}, {}, {}, true, {3, 2}});
  const support::scratch_folder folder;
  cle::write_csv(folder / "table.csv", pair);
  const std::string csv = cle::detail::read_file(folder / "table.csv");
  CHECK(csv.starts_with("label,touching_neighbor_count,minimum_distance_of_touching_neighbors,"));
  CHECK(csv.ends_with("\n100000,1,2,2,2,1,1,1,1,1,1,1,0,1,1,1,1,1,1,2\n"));
  CHECK(pair["label"] == reals{0, 7, 100'000});
}

TEST_CASE("bad arguments are refused by name") {
  const auto huge = row_of<std::uint32_t>({2, 9, 1'000'000'000});
  REQUIRE_FAILS(
      cle::generate_touch_matrix(huge), cle::out_of_memory,
      "generate_touch_matrix: a matrix of 1000000001 by 1000000001 needs 400000000800000");
  REQUIRE_FAILS(cle::generate_binary_overlap_matrix(huge, huge), cle::out_of_memory, "bytes");
  REQUIRE_FAILS(cle::proximal_neighbor_count(huge), cle::argument_error, "4000000004 bytes");
  REQUIRE_FAILS(cle::touching_neighbors(row_of<std::int16_t>({1, -1})), cle::argument_error,
                "touching_neighbors: labels");
  REQUIRE_FAILS(cle::touching_neighbors(huge, {.spacing = {1, 2}}), cle::argument_error, "spacing");
  REQUIRE_FAILS(cle::touching_neighbors(huge, {.spacing = 1e300}), cle::argument_error,
                "but is 1e+300");
  REQUIRE_FAILS(cle::nearest_neighbors(huge, 1.7), cle::argument_error, "1.7");
  REQUIRE_FAILS(cle::nearest_neighbors(huge, 0), cle::argument_error, "n must be at least 1");
  REQUIRE_FAILS(cle::proximal_neighbors(huge, {5, 2}), cle::argument_error, "they are 5 and 2");
  REQUIRE_FAILS(cle::maximum_of_touching_neighbors_map(huge, huge, {.radius = -1}),
                cle::argument_error, "radius");
  REQUIRE_FAILS(cle::labels_neighbors_statistics(huge, {.dilation_radii = {-1}}),
                cle::argument_error, "dilation_radii");
  REQUIRE_FAILS(
      cle::mean_of_touching_neighbors(row_of<float>({0, 1, 2, 3}), cle::touching_neighbors(huge)),
      cle::shape_error, "values has shape (4), but must have (3)");
  REQUIRE_FAILS(
      cle::mean_of_touching_neighbors(row_of<float>({0, 1}), plane_of<std::uint32_t>(2, {0, 1})),
      cle::shape_error, "neighbors has shape (1, 2)");
}

TEST_CASE("a million touching objects") {
  support::skip_if_sparing();
  constexpr std::size_t side = 100;
  label_volume host(cle::shape{side, side, 2 * side});
  for (std::uint32_t i = 0; i < host.size(); ++i) host[i] = (i / 2) + 1;
  const auto labels = cle::push(host);
  const auto graph = cle::touching_neighbors(labels);
  REQUIRE(graph.size() == side * side * side);
  CHECK(graph.edge_count() == 3 * side * side * (side - 1));
  CHECK(std::ranges::count(graph.counts(), 6U) == 941'192);  // 98 cubed
  CHECK(graph.neighbors(1) ==
        std::vector<cle::neighbor>{{2, 1, {1, 1}}, {101, 100, {2, 2}}, {10001, 10000, {2, 2}}});
  const auto part = labels.region({}, {support::full() ? side : 2, side, 2 * side});
  CHECK((cle::proximal_neighbors(part, {0, 1, {1, 1, 0.5}}).counts() ==
         cle::touching_neighbors(part).counts()));
  if (!support::full()) return;
  CHECK(cle::minimum_of_all_pixels(cle::proximal_neighbor_count_map(labels)) == graph.size() - 1);
  REQUIRE_FAILS(cle::proximal_neighbors(labels, {}), cle::out_of_memory, "neighbours number");
}

TEST_CASE("a contact of more than 2^32 faces") {
  constexpr std::size_t width = 65536;
  constexpr std::size_t height = 70000;
  const cle::device_info info = cle::default_device().info();
  if (!support::full() || info.type != cle::device_type::gpu ||
      info.max_buffer_bytes < 2 * width * height) {
    SKIP("it needs --full and a large GPU");
  }
  std::vector<std::uint8_t> stripes(width, 1);
  for (std::size_t x = 0; x < width; x += 2) stripes[x] = 2;
  auto labels = cle::create<std::uint8_t>(cle::shape{height, width});
  cle::evaluate((labels * 0) + plane_of(width, stripes), labels);
  CHECK(cle::touching_neighbors(labels).edges().at(0).contact.faces == height * (width - 1));
}
