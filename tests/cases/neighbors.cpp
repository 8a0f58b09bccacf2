#include <clespan/ops/neighbours.hpp>

#include "object_pairs.hpp"
#include "row.hpp"

namespace cases::pairs {
namespace {

/// For each object, the sum of a number over its neighbors.
numbers totals(const cle::neighbor_graph& graph, double (*number)(const cle::neighbor&)) {
  numbers all;
  for (const auto id : graph.labels()) {
    all.push_back(0);
    for (const cle::neighbor& other : graph.neighbors(id)) all.back() += number(other);
  }
  return all;
}
double area_of(const cle::neighbor& other) { return other.contact.area; }
double id_of(const cle::neighbor& other) { return static_cast<double>(other.label); }

numbers some_columns(const cle::neighbor_table& table) {
  return joined({table["touching_neighbor_count"], table["touch_count_sum"],
                 table["proximal_neighbor_count_d7"],
                 table["average_distance_of_n2_nearest_neighbors"]});
}

constexpr input<std::uint32_t, 2> touches{
    [](const scene& s) { return touch_matrix(make::cells(s)); }};
constexpr input<float, 2> portions{[](const scene& s) { return portions_of(make::cells(s)); }};
constexpr input<float, 2> gaps{[](const scene& s) { return gaps_of(make::cells(s)); }};
constexpr input<any, 1> by_id{make::values};
constexpr input<any> value_map{
    [](const scene& s) { return painted_by_id(make::cells(s), make::values(s).pixels); }};

void add_graphs() {
  ROW("touching_neighbors", (cells),
      totals(cle::touching_neighbors(a, {.spacing = zyx.spacing(4, 0.5, 0.75)}), area_of))
      .REFERENCE(contact_sums(a, spacing))
      .tolerance(1e-14)
      .whole_image()
      .holds(commutes)
      .ignores_sampling(1e-14)
      .python("contact_areas(a)")
      .timed_against("cle.generate_touching_area_matrix(a)");
  ROW("proximal_neighbors", (cells),
      cle::proximal_neighbors(a, {too_near, too_far, zyx.spacing(4, 0.5, 0.75)}).counts())
      .REFERENCE(of_objects(counts_of(in_range(gaps_of(a, spacing)))))
      .whole_image()
      .holds(commutes)
      .ignores_sampling(0)
      .python("((gaps(a) >= 2.51) & (gaps(a) <= 7.01)).sum(axis=0)")
      .timed_against("cle.proximal_neighbor_count(a, **RANGE)");
  ROW("nearest_neighbors", (cells),
      totals(cle::nearest_neighbors(a, 1, {.spacing = zyx.spacing(4, 0.5, 0.75)}), id_of))
      .REFERENCE(nearest_ids(gaps_of(a, spacing)))
      .whole_image()
      .holds(commutes)
      .ignores_sampling(0)
      .python("gaps(a).argmin(axis=0) + 1");
  ROW("labels_neighbors_statistics", (cells),
      some_columns(cle::labels_neighbors_statistics(a, {{7}, {2}, {1}})))
      .REFERENCE(joined({of_objects(counts_of(reach_of(a, 1))), contact_sums(a, unit_spacing),
                         of_objects(counts_of(in_range(gaps_of(a), 0, 7))),
                         of_objects(of_extremes(gaps_of(a), mean, 2))}))
      .tolerance(1e-7)
      .whole_image()
      .holds(commutes)
      .python("statistics(a)", 1e-5)
      .differs("Contacts in the first planes")
      .timed_against(
          "cle.labels_neighbors_statistics(a, proximal_distances=[7], nearest_neighbor_ns=[2], "
          "dilation_radii=[1])");
  ROW("merge_touching_labels", (cells), cle::merge_touching_labels(a, dst...))
      .REFERENCE(merged(a))
      .returns<std::uint32_t>()
      .whole_image()
      .holds(commutes)
      .python("merged(a)")
      .differs("Numbers of merged labels")
      .timed_against("cle.merge_touching_labels(a)");
  ROW("proximal_neighbor_count", (cells),
      cle::proximal_neighbor_count(a, dst..., {too_near, too_far}))
      .REFERENCE(counts_of(in_range(gaps_of(a))))
      .returns<std::uint32_t>()
      .whole_image()
      .holds(commutes)
      .python("cle.proximal_neighbor_count(a, **RANGE)");
}

void add_maps() {
  ROW("touching_neighbor_count_map", (cells), cle::touching_neighbor_count_map(a, dst...))
      .REFERENCE(painted_by_id(a, counts_of(reach_of(a, 1))))
      .returns<std::uint32_t>()
      .whole_image()
      .holds(commutes)
      .python("padded(cle.touching_neighbor_count_map, a)")
      .differs("Contacts in the first planes")
      .timed_against("cle.touching_neighbor_count_map(a)");
  ROW("proximal_neighbor_count_map", (cells),
      cle::proximal_neighbor_count_map(a, dst..., {too_near, too_far}))
      .REFERENCE(painted_by_id(a, counts_of(in_range(gaps_of(a)))))
      .returns<std::uint32_t>()
      .whole_image()
      .holds(commutes)
      .python("cle.proximal_neighbor_count_map(a, **RANGE)");
  ROW("minimum_of_touching_neighbors_map", (value_map, cells),
      cle::minimum_of_touching_neighbors_map(a, b, dst...))
      .REFERENCE(summary_map(a, b, least))
      .selects()
      .whole_image()
      .holds(commutes)
      .python("padded(cle.minimum_of_touching_neighbors_map, a, b)")
      .differs("Contacts in the first planes")
      .timed_against("cle.minimum_of_touching_neighbors_map(a, b)");
  ROW("maximum_of_touching_neighbors_map", (value_map, cells),
      cle::maximum_of_touching_neighbors_map(a, b, dst...))
      .REFERENCE(summary_map(a, b, greatest))
      .selects()
      .whole_image()
      .holds(commutes)
      .python("padded(cle.maximum_of_touching_neighbors_map, a, b)")
      .differs("Contacts in the first planes")
      .timed_against("cle.maximum_of_touching_neighbors_map(a, b)");
  ROW("median_of_touching_neighbors_map", (value_map, cells),
      cle::median_of_touching_neighbors_map(a, b, dst...))
      .REFERENCE(summary_map(a, b, middle))
      .selects()
      .whole_image()
      .holds(commutes)
      .python("padded(cle.median_of_touching_neighbors_map, a, b)")
      .differs("Contacts in the first planes")
      .timed_against("cle.median_of_touching_neighbors_map(a, b)");
  ROW("mode_of_touching_neighbors_map", (value_map, cells),
      cle::mode_of_touching_neighbors_map(a, b, dst...))
      .REFERENCE(summary_map(a, b, mode))
      .selects()
      .whole_image()
      .holds(commutes)
      .python("padded(cle.mode_of_touching_neighbors_map, a, b)")
      .differs("Contacts in the first planes")
      .timed_against("cle.mode_of_touching_neighbors_map(a, b)");
  ROW("mean_of_touching_neighbors_map", (value_map, cells),
      cle::mean_of_touching_neighbors_map(a, b, dst...))
      .REFERENCE(summary_map(a, b, mean))
      .tolerance(1e-6)
      .whole_image()
      .holds(commutes)
      .python("padded(cle.mean_of_touching_neighbors_map, a, b)")
      .differs("Contacts in the first planes")
      .timed_against("cle.mean_of_touching_neighbors_map(a, b)");
  ROW("standard_deviation_of_touching_neighbors_map", (value_map, cells),
      cle::standard_deviation_of_touching_neighbors_map(a, b, dst...))
      .REFERENCE(summary_map(a, b, deviation))
      .tolerance(1e-6)
      .whole_image()
      .holds(commutes)
      .python("painted(np.std, a, b, 1)")
      .differs("Deviation of neighbours")
      .timed_against("cle.standard_deviation_of_touching_neighbors_map(a, b)");
  ROW("mean_of_touching_neighbors_map:radius", (value_map, cells),
      cle::mean_of_touching_neighbors_map(a, b, dst..., {.radius = 3}))
      .REFERENCE(summary_map(a, b, mean, 3))
      .tolerance(1e-6)
      .whole_image()
      .holds(commutes)
      .python("painted(np.mean, a, b, 3)")
      .differs("Radius of a neighbour map");
}

void add_summaries() {
  ROW_3D("count_touching_neighbors", (touches), cle::count_touching_neighbors(a, dst...))
      .REFERENCE(counts_of(between_objects(a)))
      .returns<std::uint32_t>()
      .python("cle.count_touching_neighbors(a)");
  ROW_3D("minimum_of_touching_neighbors", (by_id, touches),
         cle::minimum_of_touching_neighbors(a, b, dst...))
      .REFERENCE(summaries(a, b, least))
      .selects()
      .python("cle.minimum_of_touching_neighbors(a, b)");
  ROW_3D("maximum_of_touching_neighbors", (by_id, touches),
         cle::maximum_of_touching_neighbors(a, b, dst...))
      .REFERENCE(summaries(a, b, greatest))
      .selects()
      .python("cle.maximum_of_touching_neighbors(a, b)");
  ROW_3D("median_of_touching_neighbors", (by_id, touches),
         cle::median_of_touching_neighbors(a, b, dst...))
      .REFERENCE(summaries(a, b, middle))
      .selects()
      .python("cle.median_of_touching_neighbors(a, b)");
  ROW_3D("mode_of_touching_neighbors", (by_id, touches),
         cle::mode_of_touching_neighbors(a, b, dst...))
      .REFERENCE(summaries(a, b, mode))
      .selects()
      .python("cle.mode_of_touching_neighbors(a, b)");
  ROW_3D("mean_of_touching_neighbors", (by_id, touches),
         cle::mean_of_touching_neighbors(a, b, dst...))
      .REFERENCE(summaries(a, b, mean))
      .tolerance(1e-6)
      .python("cle.mean_of_touching_neighbors(a, b)");
  ROW_3D("standard_deviation_of_touching_neighbors", (by_id, touches),
         cle::standard_deviation_of_touching_neighbors(a, b, dst...))
      .REFERENCE(summaries(a, b, deviation))
      .tolerance(1e-6)
      .python("deviations(a, b)")
      .differs("Deviation of neighbours")
      .timed_against("cle.standard_deviation_of_touching_neighbors(a, b)");
}

void add_distances() {
  ROW_3D("generate_distance_matrix", (points), cle::generate_distance_matrix(a, a, dst...))
      .REFERENCE(distance_matrix(a))
      .tolerance(1e-6)
      .python("cle.generate_distance_matrix(point_columns(a), point_columns(a))");
  ROW_3D("generate_proximal_neighbors_matrix", (gaps),
         cle::generate_proximal_neighbors_matrix(a, dst..., {too_near, too_far}))
      .REFERENCE(in_range(a))
      .returns<std::uint8_t>()
      .python("cle.generate_proximal_neighbors_matrix(a, **RANGE)");
  ROW_3D("minimum_distance_touching_neighbors", (gaps, touches),
         cle::minimum_distance_touching_neighbors(a, b, dst...))
      .REFERENCE(each_column(a, between_objects(b), least))
      .selects()
      .python("cle.minimum_distance_touching_neighbors(a, b)");
  ROW_3D("maximum_distance_touching_neighbors", (gaps, touches),
         cle::maximum_distance_touching_neighbors(a, b, dst...))
      .REFERENCE(each_column(a, between_objects(b), greatest))
      .selects()
      .python("cle.maximum_distance_touching_neighbors(a, b)");
  ROW_3D("mean_distance_touching_neighbors", (gaps, touches),
         cle::mean_distance_touching_neighbors(a, b, dst...))
      .REFERENCE(each_column(a, between_objects(b), mean))
      .tolerance(1e-6)
      .python("cle.mean_distance_touching_neighbors(a, b)");
  ROW_3D("maximum_distance_n_nearest_neighbors", (gaps),
         cle::maximum_distance_n_nearest_neighbors(a, dst..., 3))
      .REFERENCE(of_extremes(a, greatest, 3))
      .selects()
      .python("cle.maximum_distance_n_nearest_neighbors(a, n=3)");
  ROW_3D("mean_distance_n_nearest_neighbors", (gaps),
         cle::mean_distance_n_nearest_neighbors(a, dst..., 3))
      .REFERENCE(of_extremes(a, mean, 3))
      .tolerance(1e-6)
      .python("cle.mean_distance_n_nearest_neighbors(a, n=3)");
  ROW_3D("mean_distance_n_farthest_neighbors", (gaps),
         cle::mean_distance_n_farthest_neighbors(a, dst..., 3))
      .REFERENCE(of_extremes(a, mean, 3, true))
      .tolerance(1e-6)
      .python("cle.mean_distance_n_farthest_neighbors(a, n=3)");
}

void add_matrices() {
  ROW("generate_touch_matrix", (cells), cle::generate_touch_matrix(a, dst...))
      .REFERENCE(touch_matrix(a))
      .returns<std::uint32_t>()
      .whole_image()
      .holds(commutes)
      .python("faces(a) > 0")
      .differs("Contacts in the first planes")
      .timed_against("cle.generate_touch_matrix(a)");
  ROW("generate_touching_area_matrix", (cells), cle::generate_touching_area_matrix(a, dst...))
      .REFERENCE(contacts(a))
      .returns<std::uint32_t>()
      .whole_image()
      .holds(commutes)
      .python("cle.generate_touching_area_matrix(a)");
  ROW("generate_partial_touching_area_matrix", (cells),
      cle::generate_partial_touching_area_matrix(a, dst...))
      .REFERENCE(portions_of(a))
      .tolerance(1e-6)
      .returns<float>()
      .whole_image()
      .holds(commutes)
      .python("cle.generate_partial_touching_area_matrix(a)");
  ROW("standard_deviation_partial_touching_area_matrix", (cells),
      cle::standard_deviation_partial_touching_area_matrix(a, dst...))
      .REFERENCE(each_column(portions_of(a), contacts(a), deviation))
      .tolerance(1e-6)
      .whole_image()
      .holds(commutes)
      .python("[column[column > 0].std() for column in portions(a).T]")
      .differs("Deviation of portions")
      .timed_against("cle.standard_deviation_partial_touching_area_matrix(a)");
  ROW_3D(
      "standard_deviation_partial_touching_area_matrix:absolute", (cells),
      cle::standard_deviation_partial_touching_area_matrix(a, dst..., {.absolute_deviation = true}))
      .REFERENCE(each_column(portions_of(a), contacts(a), absolute_deviation))
      .tolerance(1e-6)
      .whole_image()
      .python("cle.standard_deviation_partial_touching_area_matrix(a)", 1e-5);
  ROW_3D("generate_partial_touching_area_matrix_within_range", (portions),
         cle::generate_partial_touching_area_matrix_within_range(a, dst..., {0.051, 0.301}))
      .EACH_PIXEL(a > 0.051 && a < 0.301)
      .returns<std::uint8_t>()
      .python(
          "cle.generate_partial_touching_area_matrix_within_range(a, min_distance=0.051, "
          "max_distance=0.301)");
  ROW("generate_binary_overlap_matrix", (cells, other_cells),
      cle::generate_binary_overlap_matrix(a, b, dst...))
      .REFERENCE(overlaps(a, b))
      .returns<std::uint32_t>()
      .whole_image()
      .holds(commutes)
      .python("cle.generate_binary_overlap_matrix(a, b)");
}

FAMILY(neighbors) {
  add_graphs();
  add_maps();
  add_summaries();
  add_distances();
  add_matrices();
}

}  // namespace
}  // namespace cases::pairs
