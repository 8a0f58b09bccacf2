#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include <clespan/ops/measure.hpp>

#include "regions.hpp"
#include "row.hpp"

namespace cases {
namespace {

using measurement = std::function<double(const region&)>;
using summary = double (*)(const numbers&);

constexpr place spacing{4, 0.5, 0.75};

/// The columns of a table, one after another.
template <class Table, class... Column>
numbers columns(const Table& table, const Column&... column) {
  numbers all;
  const auto add = [&](const auto& each) {
    for (const auto& object : table) all.push_back(static_cast<double>(std::invoke(each, object)));
  };
  (add(column), ...);
  return all;
}

template <std::size_t Rank>
numbers areas_and_means(const std::vector<cle::label_statistics<Rank>>& table) {
  using object = cle::label_statistics<Rank>;
  return columns(table, &object::area, &object::mean_intensity);
}

template <std::size_t Rank>
numbers volumes(const std::vector<cle::label_statistics<Rank>>& table) {
  return columns(table, &cle::label_statistics<Rank>::volume);
}

template <std::size_t Rank>
numbers distances(const std::vector<cle::extended_label_statistics<Rank>>& table) {
  using object = cle::extended_label_statistics<Rank>;
  return columns(table, &object::mean_distance_to_centroid, &object::max_distance_to_centroid);
}

/// The diagonal of the box around each object's ellipsoid, when that is turned along the axes.
template <class Table>
numbers diagonals(const Table& table) {
  return columns(table, [](const auto& object) {
    const auto& lengths = object.axis_lengths;
    return std::sqrt(std::inner_product(lengths.begin(), lengths.end(), lengths.begin(), 0.0));
  });
}

template <class Axes, class Box>
numbers corners(const Axes& zyx, const Box& box) {
  if (!box) return {};
  numbers both = zyx.of_scene(box->first);
  for (const double index : zyx.of_scene(box->last)) both.push_back(index);
  return both;
}

struct numbered_row {
  unsigned label;
  double value;
};
const std::array<numbered_row, 3> short_table{{{5, 2.75}, {1, 7}, {2, 0.5}}};

std::size_t rank_of(const image& a) { return a.extents[0] == 1 ? 2 : 3; }

numbers measured(const image& ids, const std::vector<measurement>& all) {
  const std::vector<region> regions = regions_of(ids);
  numbers values;
  for (const measurement& each : all) {
    std::transform(regions.begin() + 1, regions.end(), std::back_inserter(values), each);
  }
  return values;
}

image mapped(const image& ids, const measurement& each) {
  numbers by_id = measured(ids, {each});
  by_id.insert(by_id.begin(), 0);
  return painted_by_id(ids, by_id);
}

double area(const region& pixels) { return static_cast<double>(pixels.size()); }
double deviation(const numbers& values) { return std::sqrt(variance(values)); }
double greatest_over_mean(const numbers& values) { return greatest(values) / mean(values); }
double root_mean_square(const numbers& values) {
  return std::hypot(mean(values), deviation(values));
}

measurement of_intensities(const image& a, summary reduce) {
  return [&a, reduce](const region& pixels) {
    numbers values;
    for (const point& p : pixels) values.push_back(a[p]);
    return reduce(values);
  };
}

/// Of the distances to the centroid.
measurement of_distances(summary reduce, const place& steps) {
  return [=](const region& pixels) {
    const place centre = centroid_of(pixels);
    numbers values;
    for (const point& p : pixels) values.push_back(distance_between(place_of(p), centre, steps));
    return reduce(values);
  };
}

image scaled(const image& a, double factor) {
  return each_pixel(a, [=](double value) { return value * factor; });
}

numbers box_of(const image& a, const std::function<bool(double)>& is_inside) {
  point first = a.extents;
  point last{};
  for (const point& p : a.points()) {
    for (std::size_t axis = 0; axis < 3 && is_inside(a[p]); ++axis) {
      first[axis] = std::min(first[axis], p[axis]);
      last[axis] = std::max(last[axis], p[axis]);
    }
  }
  numbers both;
  for (const point& corner : {first, last}) {
    for (std::size_t axis = 3 - rank_of(a); axis < 3; ++axis)
      both.push_back(place_of(corner)[axis]);
  }
  return both;
}

image centroid_list(const image& ids) {
  const std::vector<region> regions = regions_of(ids);
  const auto rank = static_cast<std::ptrdiff_t>(rank_of(ids));
  return generate({1, std::ssize(regions) - 1, rank}, [&](const point& p) {
    return centroid_of(
        regions[static_cast<std::size_t>(p[1] + 1)])[static_cast<std::size_t>(p[2] + 3 - rank)];
  });
}

image centroid_marks(const image& ids) {
  const std::vector<region> regions = regions_of(ids);
  const std::vector<point> all = ids.points();
  image marks(ids.extents, 0.0);
  for (std::size_t id = 1; id < regions.size(); ++id) {
    const place centre = centroid_of(regions[id]);
    const auto gap = [&](const point& p) {
      return distance_between(place_of(p), centre, unit_spacing);
    };
    marks[std::ranges::min(all, {}, gap)] = static_cast<double>(id);
  }
  return marks;
}

numbers first_values(const image& map, const image& ids) {
  numbers by_id;
  for (const region& pixels : regions_of(ids)) by_id.push_back(pixels.empty() ? 0 : map[pixels[0]]);
  return by_id;
}

/// Two objects, so that their box is not the scene's.
constexpr input<std::uint8_t> two_objects{[](const scene& s) {
  return each_pixel(make::labels(s), [](double id) { return id == 2 || id == 3 ? id : 0; });
}};

void add_tables() {
  ROW("labels_statistics", (labels, intensity), areas_and_means(cle::labels_statistics(a, b)))
      .REFERENCE(measured(a, {area, of_intensities(b, mean)}))
      .tolerance(1e-6)
      .whole_image()
      .holds(commutes)
      .python("columns(cle.labels_statistics(a, b), 'area', 'mean_intensity')", 1e-5)
      .timed_against("cle.labels_statistics(a, b)");
  ROW("labels_statistics:volume", (labels),
      volumes(cle::labels_statistics(a, {.spacing = zyx.spacing(4, 0.5, 0.75)})))
      .REFERENCE(scaled(measured(a, {area}), rank_of(a) == 3 ? 1.5 : 0.375))
      .tolerance(1e-14)
      .whole_image()
      .holds(commutes)
      .ignores_sampling(1e-14)
      .python("[r.area for r in skimage.measure.regionprops(a, spacing=(4, 0.5, 0.75))]");
  ROW("extended_labels_statistics", (labels, intensity),
      distances(cle::extended_labels_statistics(a, b)))
      .REFERENCE(
          measured(a, {of_distances(mean, unit_spacing), of_distances(greatest, unit_spacing)}))
      .tolerance(1e-7)
      .whole_image()
      .holds(commutes)
      .python(
          "columns(cle.labels_statistics(a, b), 'mean_distance_to_centroid', "
          "'max_distance_to_centroid')",
          1e-5)
      .timed_against("cle.labels_statistics(a, b)");
  ROW("extended_labels_statistics:axes", (cells),
      diagonals(cle::extended_labels_statistics(a, {.spacing = zyx.spacing(4, 0.5, 0.75)})))
      .REFERENCE(scaled(measured(a, {of_distances(root_mean_square, spacing)}),
                        2 * std::sqrt(rank_of(a) + 2)))
      .tolerance(1e-12)
      .whole_image()
      .holds(commutes)
      .ignores_sampling(0.02)
      .python(
          "[np.sqrt(10 * np.trace(r.inertia_tensor)) for r in skimage.measure.regionprops(a, "
          "spacing=(4, 0.5, 0.75))]",
          1e-7);
}

void add_locations() {
  ROW("bounding_box", (two_objects), corners(zyx, cle::bounding_box(a)))
      .REFERENCE(box_of(a, [](double value) { return value != 0; }))
      .whole_image()
      .holds(commutes_with_transposes)
      .python("np.reshape(cle.bounding_box((a != 0).astype('uint8')), (2, 3))[:, ::-1].ravel()")
      .differs("Masks of other values than 1")
      .timed_against("cle.bounding_box(a)");
  ROW("label_bounding_box", (labels), corners(zyx, cle::label_bounding_box(a, 2)))
      .REFERENCE(box_of(a, [](double id) { return id == 2; }))
      .whole_image()
      .holds(commutes_with_transposes)
      .python("np.reshape(cle.label_bounding_box(a, 2), (2, 3))[:, ::-1].ravel()")
      .timed_against("cle.label_bounding_box(a, 2)");
  ROW("centroids_of_labels", (labels), cle::centroids_of_labels(a, dst...))
      .REFERENCE(centroid_list(a))
      .tolerance(1e-7)
      .returns<float>()
      .gives_positions()
      .whole_image()
      .python("[r.centroid for r in skimage.measure.regionprops(a)]")
      .differs("Centroid lists")
      .timed_against("cle.labels_statistics(a, a)");
  ROW("reduce_labels_to_centroids", (labels), cle::reduce_labels_to_centroids(a, dst...))
      .REFERENCE(centroid_marks(a))
      .returns<std::uint32_t>()
      .whole_image()
      .holds(commutes_with_transposes)
      .python("centroid_marks(a)")
      .differs("Marks at centroids")
      .timed_against("cle.reduce_labels_to_centroids(a)");
}

void add_maps() {
  constexpr std::ptrdiff_t largest_object = 8;
  ROW("pixel_count_map", (labels), cle::pixel_count_map(a, dst...))
      .REFERENCE(mapped(a, area))
      .returns<std::uint64_t>()
      .whole_image()
      .holds(commutes)
      .python("cle.pixel_count_map(a)");
  ROW("minimum_intensity_map", (intensity, labels), cle::minimum_intensity_map(a, b, dst...))
      .REFERENCE(mapped(b, of_intensities(a, least)))
      .selects()
      .whole_image()
      .holds(follows_scale | commutes)
      .stays_within(largest_object)
      .python("cle.minimum_intensity_map(a, b)");
  ROW("maximum_intensity_map", (intensity, labels), cle::maximum_intensity_map(a, b, dst...))
      .REFERENCE(mapped(b, of_intensities(a, greatest)))
      .selects()
      .whole_image()
      .holds(follows_scale | commutes)
      .stays_within(largest_object)
      .python("cle.maximum_intensity_map(a, b)");
  ROW("mean_intensity_map", (intensity, labels), cle::mean_intensity_map(a, b, dst...))
      .REFERENCE(mapped(b, of_intensities(a, mean)))
      .tolerance(1e-7)
      .whole_image()
      .holds(follows_scale | commutes)
      .stays_within(largest_object)
      .python("cle.mean_intensity_map(a, b)", 1e-5);
  ROW("standard_deviation_intensity_map", (intensity, labels),
      cle::standard_deviation_intensity_map(a, b, dst...))
      .REFERENCE(mapped(b, of_intensities(a, deviation)))
      .tolerance(1e-7)
      .whole_image()
      .holds(flat_gives_zero | ignores_offset | follows_scale | commutes)
      .stays_within(largest_object)
      .python("cle.standard_deviation_intensity_map(a, b)", 1e-5);
  ROW("mean_extension_map", (labels), cle::mean_extension_map(a, dst...))
      .REFERENCE(mapped(a, of_distances(mean, unit_spacing)))
      .tolerance(2e-7)
      .whole_image()
      .holds(commutes)
      .python("cle.mean_extension_map(a)", 1e-5);
  ROW("mean_extension_map:spacing", (cells),
      cle::mean_extension_map(a, dst..., {.spacing = zyx.spacing(4, 0.5, 0.75)}))
      .REFERENCE(mapped(a, of_distances(mean, spacing)))
      .tolerance(2e-7)
      .whole_image()
      .holds(commutes)
      .ignores_sampling(0.02)
      .python("mean_extensions(a, (4, 0.5, 0.75))");
  ROW("maximum_extension_map", (labels), cle::maximum_extension_map(a, dst...))
      .REFERENCE(mapped(a, of_distances(greatest, unit_spacing)))
      .tolerance(2e-7)
      .whole_image()
      .holds(commutes)
      .python("cle.maximum_extension_map(a)", 1e-5);
  ROW("extension_ratio_map", (labels), cle::extension_ratio_map(a, dst...))
      .REFERENCE(mapped(a, of_distances(greatest_over_mean, unit_spacing)))
      .tolerance(2e-7)
      .whole_image()
      .holds(commutes)
      .python("cle.extension_ratio_map(a)", 1e-5);
  ROW("parametric_map", (labels), cle::parametric_map(a, short_table, dst..., &numbered_row::value))
      .EACH_PIXEL(a == 1   ? 7
                  : a == 2 ? 0.5
                  : a == 5 ? 2.75
                           : 0)
      .truncates()
      .returns<float>()
      .holds(commutes)
      .python("np.select([a == 1, a == 2, a == 5], [7, 0.5, 2.75])");
  ROW("read_map_values", (intensity, labels), cle::read_map_values(a, b, dst...))
      .REFERENCE(first_values(a, b))
      .selects()
      .whole_image()
      .holds(keeps_flat | follows_offset | follows_scale)
      .python("a.ravel()[np.unique(b, return_index=True)[1]]")
      .differs("Value of an object in a map")
      .timed_against("cle.read_map_values(a, b)");
}

FAMILY(measure) {
  add_tables();
  add_locations();
  add_maps();
}

}  // namespace
}  // namespace cases
