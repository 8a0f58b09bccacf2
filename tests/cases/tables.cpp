// The operations that give or take a table. tests/ops/properties.py has each property's oracle.

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <string>

#include <clespan/ops/measure.hpp>

#include "balls.hpp"
#include "neighborhood.hpp"
#include "object_pairs.hpp"
#include "row.hpp"

namespace cases {
namespace {

using cle::property;
using pairs::joined;

/// Those columns, one after another.
numbers columns(const cle::table& rows, const std::vector<std::string>& names) {
  numbers all;
  for (const std::string& name : names)
    all.insert(all.end(), rows.numbers(name).begin(), rows.numbers(name).end());
  return all;
}

/// `reduce` of the values under each object.
numbers each_object(const image& ids, const image& values, double (*reduce)(const numbers&)) {
  numbers found;
  for (const region& pixels : regions_of(ids)) {
    numbers own;
    for (const point& p : pixels) own.push_back(values[p]);
    if (!own.empty() && ids[pixels[0]] != 0) found.push_back(reduce(own));
  }
  return found;
}

/// The place along `axis` of each object's first pixel at which `sign` times the value is least.
numbers first_extremes(const image& ids, const image& values, double sign, std::size_t axis) {
  numbers found;
  for (const region& pixels : regions_of(ids)) {
    if (pixels.empty() || ids[pixels[0]] == 0) continue;
    const point best =
        std::ranges::min(pixels, {}, [&](const point& p) { return sign * values[p]; });
    found.push_back(static_cast<double>(best.at(axis)));
  }
  return found;
}

double mean_of_middles(const numbers& values) {
  return (median(values) - median(each_pixel(values, std::negate<>()).pixels)) / 2;
}

/// The commonest id but 0, if there is one.
double commonest(const numbers& ids) {
  numbers objects = ids;
  std::erase(objects, 0);
  return objects.empty() ? 0 : pairs::mode(objects);
}

numbers shared_pixels(const image& a, const image& b) {
  std::map<std::pair<double, double>, double> counts;
  for (const point& p : a.points()) {
    if (a[p] != 0 && b[p] != 0) ++counts[{a[p], b[p]}];
  }
  std::vector<numbers> all(3);
  for (const auto& [pair, count] : counts) {
    all[0].push_back(pair.first);
    all[1].push_back(pair.second);
    all[2].push_back(count);
  }
  return joined(all);
}

numbers children_of(const image& parents, const image& children) {
  numbers counts(static_cast<std::size_t>(pairs::id_count(parents)));
  for (const double parent : each_object(children, parents, commonest))
    ++counts[static_cast<std::size_t>(parent)];
  return pairs::of_objects(counts);
}

numbers predecessors(const image& ids) {
  const auto plane = [&](std::ptrdiff_t z) {
    return generate({1, ids.extents[1], ids.extents[2]},
                    [&](const point& p) { return z < 0 ? 0 : ids[{z, p[1], p[2]}]; });
  };
  std::vector<numbers> all;
  all.reserve(static_cast<std::size_t>(ids.extents[0]));
  for (std::ptrdiff_t z = 0; z < ids.extents[0]; ++z)
    all.push_back(each_object(plane(z), plane(z - 1), commonest));
  return joined(all);
}

numbers peak_heights(const image& a) {
  const image nearby = filtered(a, box(a, {2, 2, 2}), greatest);
  numbers heights;
  for (const point& p : a.points()) {
    if (a[p] == nearby[p]) heights.push_back(a[p]);
  }
  std::ranges::sort(heights, std::greater<>());
  return heights;
}

cle::table short_table() {
  cle::table rows;
  rows.add("label", {5, 1, 2}).add("value", {2.75, 7, 0.5});
  return rows.add("z", {0, 3.4, 8}).add("y", {12, 0.6, 5}).add("x", {7, 18.2, -3});
}

FAMILY(tables) {
  ROW("measure_objects:positions", (cells, intensity),
      columns(cle::measure_objects(a, b, {property::min_position, property::max_position}),
              {"min_position_y", "max_position_x"}))
      .REFERENCE(joined({first_extremes(a, b, 1, 1), first_extremes(a, b, -1, 2)}))
      .whole_image()
      .sees_every_axis()
      .python("np.concatenate([first_extremes(a, b)[:, -2], first_extremes(a, -b)[:, -1]])");
  ROW("measure_objects", (cells, intensity),
      columns(cle::measure_objects(a, b, {property::area, property::median_intensity}),
              {"area", "median_intensity"}))
      .REFERENCE(joined({each_object(a, a, pairs::count), each_object(a, b, mean_of_middles)}))
      .tolerance(1e-7)
      .whole_image()
      .holds(commutes)
      .python(
          "columns(skimage.measure.regionprops_table(a, b, ['area', 'intensity_median']), 'area', "
          "'intensity_median')");
  ROW("label_overlaps", (cells, other_cells),
      columns(cle::label_overlaps(a, b), {"label", "other", "pixels"}))
      .REFERENCE(shared_pixels(a, b))
      .whole_image()
      .holds(commutes)
      .python("shared_pixels(a, b)");
  ROW("find_parents", (labels, other_cells), cle::find_parents(a, b).numbers("parent"))
      .REFERENCE(each_object(a, b, commonest))
      .whole_image()
      .holds(commutes)
      .python("parents(a, b)");
  ROW("count_children", (other_cells, labels), cle::count_children(a, b).numbers("children"))
      .REFERENCE(children_of(a, b))
      .whole_image()
      .holds(commutes)
      .python("np.bincount(parents(b, a), minlength=a.max() + 1)[1:]");
  ROW_3D("link_objects", (cells), cle::link_objects(cle::as_frames(a)).numbers("previous"))
      .REFERENCE(predecessors(a))
      .whole_image()
      .python("np.concatenate([parents(now, a[z - 1] * (z > 0)) for z, now in enumerate(a)])");

  ROW("keep_listed_labels", (cells), cle::keep_listed_labels(a, dst..., short_table()))
      .EACH_PIXEL(a == 1 || a == 2 || a == 5 ? a : 0)
      .returns<std::uint32_t>()
      .whole_image()
      .holds(commutes)
      .python("a * np.isin(a, [1, 2, 5])");
  ROW("paint_column", (cells), cle::paint_column(a, dst..., short_table(), "value"))
      .EACH_PIXEL(a == 0   ? 0
                  : a == 1 ? 7
                  : a == 2 ? 0.5
                  : a == 5 ? 2.75
                           : nan)
      .truncates()
      .returns<float>()
      .whole_image()
      .holds(commutes)
      .python("np.select([a == 0, a == 1, a == 2, a == 5], [0, 7, 0.5, 2.75], np.nan)");
  ROW_3D("values_at", (intensity), cle::values_at(a, short_table()))
      .REFERENCE(numbers{a[{0, 12, 7}], a[{3, 1, 18}], nan})
      .whole_image()
      .python("[a[0, 12, 7], a[3, 1, 18], np.nan]");

  ROW("peak_local_max", (intensity.as<float>()),
      cle::peak_local_max(a, {.min_distance = 2, .exclude_border = false}).numbers("intensity"))
      .REFERENCE(peak_heights(a))
      .whole_image()
      .holds(follows_offset | follows_scale | commutes)
      .python("a[tuple(skimage.feature.peak_local_max(a, 2, exclude_border=False).T)]");
  ROW("blob_log", (balls),
      static_cast<double>(cle::blob_log(a, 20, {.max_sigma = 3, .num_sigma = 3}).rows()))
      .REFERENCE(count_of_balls(a))
      .whole_image()
      .holds(flat_gives_zero | ignores_offset | commutes)
      .python("len(skimage.feature.blob_log(a, 1, 3, 3, threshold=20))");
}

}  // namespace
}  // namespace cases
