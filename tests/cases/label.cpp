#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <map>
#include <set>

#include <clespan/ops/label.hpp>

#include "growth.hpp"
#include "row.hpp"

namespace cases {
namespace {

constexpr auto keep = cle::label_ids::keep;

/// Cells with gaps among their ids.
constexpr input<std::uint32_t> sparse_cells{
    [](const scene& s) { return each_pixel(cells.make(s), [](double id) { return 3 * id; }); }};
constexpr input<std::uint8_t> dots{
    [](const scene& s) { return each_pixel(spots.make(s), [](double id) { return id != 0; }); }};
/// Two classes far apart, so that after a slight blur Otsu's split does not depend on any bins.
constexpr input<any> stained{[](const scene& s) {
                               return each_pixel(mask.make(s), noise(s.extents, s.seed),
                                                 [](double inside, double dither) {
                                                   return (0.85 * inside) + (0.15 * dither);
                                                 });
                             },
                             role::intensity, 5, 120};
/// 0 or 1 for each id of `cells`.
constexpr input<std::uint32_t, 1> flags{[](const scene& s) {
  return each_pixel(values.make(s), [](double value) { return value > 4; });
}};

/// Ids from 1, in their old order.
image sequential(const image& a) {
  std::map<double, double> ranks{{0, 0}};
  for (const double id : a.pixels) ranks[id];
  double next = 0;
  for (auto& [id, rank] : ranks) rank = next++;
  return each_pixel(a, [&](double id) { return ranks[id]; });
}

image only(const image& a, const std::function<bool(double)>& stays) {
  return each_pixel(a, [&](double id) { return id != 0 && stays(id) ? id : 0; });
}

image sized(const image& a, double low, double high) {
  std::map<double, double> areas;
  for (const double id : a.pixels) ++areas[id];
  return sequential(only(a, [&](double id) { return areas[id] >= low && areas[id] <= high; }));
}

image off_the_edges(const image& a, std::size_t first_axis) {
  std::set<double> at_edge;
  for (const point& p : a.points()) {
    for (std::size_t axis = first_axis; axis < 3; ++axis) {
      const std::ptrdiff_t last = a.extents[axis] - 1;
      if (last > 0 && (p[axis] == 0 || p[axis] == last)) at_edge.insert(a[p]);
    }
  }
  return sequential(only(a, [&](double id) { return !at_edge.contains(id); }));
}

image by_value(const image& a, const image& by_id, double low, double high, bool inside = true) {
  return only(a, [&](double id) {
    const double value = by_id.pixels.at(static_cast<std::size_t>(id));
    return (value >= low && value <= high) == inside;
  });
}

image edges(const image& a) {
  return filtered(a, touching(a, false),
                  [](const numbers& seen) { return least(seen) != greatest(seen); });
}

image numbered(const image& a) {
  return renumbered(generate(a.extents, [&](const point& p) {
    return a[p] != 0 ? static_cast<double>(a.index_of(p) + 1) : 0;
  }));
}

/// Of labels 1 to n, which have one pixel each.
image positions(const image& a) {
  const std::ptrdiff_t rank = a.extents[0] == 1 ? 2 : 3;
  return generate({1, static_cast<std::ptrdiff_t>(greatest(a.pixels)), rank}, [&](const point& p) {
    const auto found = std::ranges::find(a.pixels, static_cast<double>(p[1] + 1));
    const point place = a.point_at(static_cast<std::size_t>(found - a.pixels.begin()));
    return static_cast<double>(place.at(static_cast<std::size_t>(p[2] + 3 - rank)));
  });
}

image painted(const image& list) {
  std::map<point, double> ids;
  point extents{1, 1, 1};
  for (std::ptrdiff_t row = 0; row < list.extents[1]; ++row) {
    point p{};
    for (std::ptrdiff_t column = 0; column < list.extents[2]; ++column) {
      const auto axis = static_cast<std::size_t>(column + 3 - list.extents[2]);
      p.at(axis) = static_cast<std::ptrdiff_t>(list[{0, row, column}]);
      extents.at(axis) = std::max(extents.at(axis), p.at(axis) + 1);
    }
    ids[p] = static_cast<double>(row + 1);
  }
  return generate(extents, [&](const point& p) { return ids[p]; });
}

image closed(const image& a, int steps) {
  image now = grown(a, steps);
  for (int step = 0; step < steps; ++step) now = peeled(now, step % 2 == 1, true);
  return now;
}

/// Otsu's mask of a blur, by trying every split.
image outline(const image& a, double sigma) {
  const image blurred = gaussian(a, {sigma, sigma, sigma});
  numbers sorted = blurred.pixels;
  std::ranges::sort(sorted);
  const double centre = mean(sorted);
  double deficit = 0;
  double best = 0;
  double level = infinity;
  for (std::size_t below = 1; below < sorted.size(); ++below) {
    deficit += sorted[below - 1] - centre;
    const double spread = deficit * deficit / static_cast<double>(below * (sorted.size() - below));
    if (spread <= best) continue;
    best = spread;
    level = sorted[below - 1];
  }
  return each_pixel(blurred, [&](double value) { return value > level; });
}

/// As voronoi(), and each part of `room` that has no seed is an object.
image split(const image& seeds, const image& room) {
  const image parts = components(room, touching(room, true));
  return renumbered(each_pixel(voronoi(within(seeds, room), room), parts,
                               [](double id, double part) { return id != 0 ? id : -part; }));
}

/// Noise has no plateaus.
image tops(const image& a, double sigma) {
  const image blurred = gaussian(a, {sigma, sigma, sigma});
  return each_pixel(blurred, filtered(blurred, touching(a, true), greatest), std::equal_to<>());
}

/// The parts of each value but 0 in turn. Neighbours lie apart along at most so many `axes`.
image parts_by_value(const image& a, std::ptrdiff_t axes) {
  offsets steps = box(a, {1, 1, 1});
  std::erase_if(steps, [&](const point& p) { return 3 - std::ranges::count(p, 0) > axes; });
  image all(a.extents, 0.0);
  for (const double value : {1, 2, 3}) {
    const image own =
        components(each_pixel(a, [&](double v) { return v == value ? 1 : 0; }), steps);
    all = each_pixel(all, own,
                     [&](double id, double part) { return part > 0 ? (4 * part) + value : id; });
  }
  return renumbered(all);
}

constexpr input<any> classes{[](const scene& s) {
  return each_pixel(noise(s.extents, s.seed),
                    [](double v) { return v < 0.8 ? std::floor(v * 5) : 0; });
}};

void add_labelling_rows() {
  ROW("connected_component_labeling", (mask), cle::connected_component_labeling(a, dst...))
      .REFERENCE(components(a, touching(a, true)))
      .returns<std::uint32_t>()
      .whole_image()
      .holds(commutes | up_to_ids)
      .python("ndimage.label(a, np.ones((3, 3, 3)))[0]")
      .timed_against("cle.connected_component_labeling(a)");
  ROW("connected_component_labeling:sphere", (mask.as<any>()),
      cle::connected_component_labeling(a, dst..., cle::connectivity::sphere))
      .REFERENCE(components(a, touching(a, false)))
      .whole_image()
      .python("ndimage.label(a)[0]");
  ROW("label_by_value", (classes), cle::label_by_value(a, dst...))
      .REFERENCE(parts_by_value(a, 3))
      .returns<std::uint32_t>()
      .whole_image()
      .holds(commutes | up_to_ids)
      .python("skimage.measure.label(a.astype(int))");
  ROW("label_by_value:18", (classes.as<std::uint8_t>()),
      cle::label_by_value(a, {.connectivity = 2}))
      .REFERENCE(parts_by_value(a, 2))
      .whole_image()
      .python("skimage.measure.label(a, connectivity=2)");
  ROW("gauss_otsu_labeling", (stained), cle::gauss_otsu_labeling(a, dst..., 0.3))
      .REFERENCE(components(outline(a, 0.3), touching(a, true)))
      .returns<std::uint32_t>()
      .whole_image()
      .holds(flat_gives_zero | ignores_scale)
      .python("parts(outline(a, 0.3))")
      .differs("Mask of the Otsu labelings")
      .timed_against("cle.gauss_otsu_labeling(a, outline_sigma=0.3)");
  ROW("voronoi_otsu_labeling", (stained), cle::voronoi_otsu_labeling(a, dst..., 2, 0.3))
      .REFERENCE(split(tops(a, 2), outline(a, 0.3)))
      .returns<std::uint32_t>()
      .whole_image()
      .holds(flat_gives_zero | ignores_scale)
      .python("split(skimage.morphology.local_maxima(blurred(a, 2)), outline(a, 0.3))")
      .differs("Objects without a seed")
      .timed_against("cle.voronoi_otsu_labeling(a, spot_sigma=2, outline_sigma=0.3)");
  ROW("eroded_otsu_labeling", (stained), cle::eroded_otsu_labeling(a, dst..., 1, 0.3))
      .REFERENCE(split(peeled(outline(a, 0.3), true, true), outline(a, 0.3)))
      .returns<std::uint32_t>()
      .whole_image()
      .holds(flat_gives_zero | ignores_scale)
      .python("split(ndimage.minimum_filter(outline(a, 0.3), 3), outline(a, 0.3))")
      .differs("Objects without a seed")
      .timed_against("cle.eroded_otsu_labeling(a, number_of_erosions=1, outline_sigma=0.3)");
  ROW("voronoi_labeling", (mask), cle::voronoi_labeling(a, dst...))
      .REFERENCE(voronoi(a, image(a.extents, 1.0)))
      .returns<std::uint32_t>()
      .whole_image()
      .python("by_first_pixel(cle.extend_labeling_via_voronoi(parts(a)))")
      .differs("Order of grown labels")
      .timed_against("cle.voronoi_labeling(a)");
  ROW("masked_voronoi_labeling", (dots, mask), cle::masked_voronoi_labeling(a, b, dst...))
      .REFERENCE(voronoi(a, b))
      .returns<std::uint32_t>()
      .whole_image()
      .python("by_first_pixel(grown(a, b))")
      .differs("Growth within a mask")
      .timed_against("cle.masked_voronoi_labeling(a, b)");
  ROW("relabel_sequential", (sparse_cells), cle::relabel_sequential(a, dst...))
      .REFERENCE(sequential(a))
      .returns<std::uint32_t>()
      .whole_image()
      .holds(commutes)
      .python("cle.relabel_sequential(a)");
  ROW("combine_labels", (other_cells, labels), cle::combine_labels(a, b, dst...))
      .REFERENCE(sequential(each_pixel(
          a, b, [](double under, double over) { return over != 0 ? over + 1e6 : under; })))
      .returns<std::uint32_t>()
      .whole_image()
      .holds(commutes)
      .python("cle.combine_labels(a, b)");
  ROW("flag_existing_labels", (sparse_cells), cle::flag_existing_labels(a, dst...))
      .REFERENCE(generate({1, 1, static_cast<std::ptrdiff_t>(greatest(a.pixels)) + 1},
                          [&](const point& p) {
                            return std::ranges::count(a.pixels, static_cast<double>(p[2])) > 0;
                          }))
      .returns<std::uint8_t>()
      .whole_image()
      .holds(commutes)
      .python("cle.flag_existing_labels(a)");
}

/// What the rows that renumber some objects share.
row renumbers(row added) { return added.returns<std::uint32_t>().whole_image().holds(commutes); }

void add_removal_rows() {
  renumbers(ROW("filter_label_by_size", (cells), cle::filter_label_by_size(a, dst..., 20, 60)))
      .REFERENCE(sized(a, 20, 60))
      .python("cle.filter_label_by_size(a, None, 20, 60)");
  renumbers(ROW("exclude_labels_outside_size_range", (cells),
                cle::exclude_labels_outside_size_range(a, dst..., 25, 70)))
      .REFERENCE(sized(a, 25, 70))
      .python("cle.exclude_labels_outside_size_range(a, None, 25, 70)");
  renumbers(ROW("remove_small_labels", (cells), cle::remove_small_labels(a, dst..., 45.5)))
      .REFERENCE(sized(a, 46, infinity))
      .python("cle.remove_small_labels(a, None, 45.5)");
  renumbers(ROW("remove_large_labels", (cells), cle::remove_large_labels(a, dst..., 45.5)))
      .REFERENCE(sized(a, 0, 45))
      .python("cle.remove_large_labels(a, None, 45.5)");
  renumbers(ROW("remove_labels", (cells, flags), cle::remove_labels(a, b, dst...)))
      .REFERENCE(sequential(by_value(a, b, 0, 0)))
      .python("cle.remove_labels(a, b)");
  renumbers(ROW("exclude_small_labels", (cells), cle::exclude_small_labels(a, dst..., 45.5)))
      .REFERENCE(sized(a, 46, infinity))
      .python("cle.exclude_small_labels(a, None, 45.5)");
  renumbers(ROW("exclude_large_labels", (cells), cle::exclude_large_labels(a, dst..., 45.5)))
      .REFERENCE(sized(a, 0, 45))
      .python("cle.exclude_large_labels(a, None, 45.5)");
  renumbers(ROW("exclude_labels", (cells, flags), cle::exclude_labels(a, b, dst...)))
      .REFERENCE(sequential(by_value(a, b, 0, 0)))
      .python("cle.exclude_labels(a, b)");
  renumbers(ROW("remove_labels_on_edges", (labels), cle::remove_labels_on_edges(a, dst...)))
      .REFERENCE(off_the_edges(a, 0))
      .python("cle.remove_labels_on_edges(a)");
  renumbers(ROW("exclude_labels_on_edges", (labels),
                cle::exclude_labels_on_edges(a, dst..., {.axes = zyx(false, true, true)})))
      .REFERENCE(off_the_edges(a, 1))
      .python("cle.exclude_labels_on_edges(a, exclude_z=False)");
  renumbers(ROW("remove_labels_with_map_values_out_of_range", (cells, values),
                cle::remove_labels_with_map_values_out_of_range(a, b, dst..., 2, 5)))
      .REFERENCE(sequential(by_value(a, b, 2, 5)))
      .python("cle.remove_labels_with_map_values_out_of_range(a, b, None, 2, 5)");
  renumbers(ROW("remove_labels_with_map_values_within_range", (cells, values),
                cle::remove_labels_with_map_values_within_range(a, b, dst..., 2, 5)))
      .REFERENCE(sequential(by_value(a, b, 2, 5, false)))
      .python("cle.remove_labels_with_map_values_within_range(a, b, None, 2, 5)");
  ROW("remove_labels:keep", (cells, flags), cle::remove_labels(a, b, dst..., {.ids = keep}))
      .REFERENCE(by_value(a, b, 0, 0))
      .python("np.where(b[a] == 0, a, 0)");
}

void add_point_rows() {
  ROW("label_spots", (dots), cle::label_spots(a, dst...))
      .REFERENCE(numbered(a))
      .returns<std::uint32_t>()
      .whole_image()
      .holds(commutes | up_to_ids)
      .python("cle.label_spots(a)");
  ROW("spots_to_pointlist", (dots), cle::spots_to_pointlist(a, dst...))
      .REFERENCE(positions(numbered(a)))
      .returns<std::uint32_t>()
      .gives_positions()
      .whole_image()
      .python("point_rows(cle.spots_to_pointlist(a))")
      .timed_against("cle.spots_to_pointlist(a)");
  ROW("labelled_spots_to_pointlist", (spots), cle::labelled_spots_to_pointlist(a, dst...))
      .REFERENCE(positions(a))
      .returns<std::uint32_t>()
      .gives_positions()
      .whole_image()
      .python("point_rows(cle.labelled_spots_to_pointlist(a))")
      .timed_against("cle.labelled_spots_to_pointlist(a)");
  ROW("pointlist_to_labelled_spots", (points),
      cle::pointlist_to_labelled_spots<std::remove_cvref_t<decltype(zyx)>::rank>(a))
      .REFERENCE(painted(a))
      .returns<std::uint32_t>()
      .python("cle.pointlist_to_labelled_spots(point_columns(a))");
  ROW("detect_label_edges", (cells), cle::detect_label_edges(a, dst...))
      .REFERENCE(edges(a))
      .returns<std::uint8_t>()
      .holds(commutes)
      .python("cle.detect_label_edges(a)");
  ROW("reduce_labels_to_label_edges", (cells), cle::reduce_labels_to_label_edges(a, dst...))
      .REFERENCE(within(a, edges(a)))
      .returns<any>()
      .holds(commutes)
      .python("cle.reduce_labels_to_label_edges(a)");
}

void add_growth_rows() {
  ROW("dilate_labels", (labels), cle::dilate_labels(a, dst..., 2))
      .REFERENCE(grown(a, 2))
      .returns<std::uint32_t>()
      .holds(commutes)
      .python("cle.dilate_labels(a, radius=2)");
  ROW("extend_labeling_via_voronoi", (labels), cle::extend_labeling_via_voronoi(a, dst...))
      .REFERENCE(grown(a, until_full))
      .returns<std::uint32_t>()
      .whole_image()
      .holds(commutes)
      .python("cle.extend_labeling_via_voronoi(a)");
  ROW("closing_labels", (labels), cle::closing_labels(a, dst..., 2))
      .REFERENCE(closed(a, 2))
      .returns<std::uint32_t>()
      .holds(commutes)
      .python("closed(a, 2)")
      .differs("Closing of labels")
      .timed_against("cle.closing_labels(a, radius=2)");
  renumbers(ROW("erode_labels", (sparse_cells), cle::erode_labels(a, dst..., 1)))
      .REFERENCE(sequential(eroded(a, 1, false)))
      .python("cle.erode_labels(a, radius=1)");
  renumbers(
      ROW("erode_connected_labels", (sparse_cells), cle::erode_connected_labels(a, dst..., 2)))
      .REFERENCE(sequential(eroded(a, 2, true)))
      .python("cle.erode_connected_labels(a, radius=2)");
  renumbers(ROW("opening_labels", (sparse_cells), cle::opening_labels(a, dst..., 1)))
      .REFERENCE(sequential(grown(eroded(a, 1, false), 1)))
      .python("cle.opening_labels(a, radius=1)");
  renumbers(
      ROW("smooth_connected_labels", (sparse_cells), cle::smooth_connected_labels(a, dst..., 2)))
      .REFERENCE(sequential(grown(eroded(a, 2, true), 2)))
      .python("cle.smooth_connected_labels(a, radius=2)");
  renumbers(ROW("smooth_labels", (sparse_cells), cle::smooth_labels(a, dst..., 1)))
      .REFERENCE(sequential(within(grown(grown(eroded(a, 1, false), 1), until_full), a)))
      .python("cle.smooth_labels(a, radius=1)");
  ROW("erode_labels:keep", (cells), cle::erode_labels(a, dst..., 2, {.ids = keep}))
      .REFERENCE(eroded(a, 2, false))
      .python("a * (host(cle.erode_labels(a, radius=2)) != 0)");
  ROW("erode_labels:relabel", (cells), cle::erode_labels(a, dst..., 1, {.relabel = true}))
      .REFERENCE(components(eroded(a, 1, false), touching(a, false)))
      .whole_image()
      .python("ndimage.label(host(cle.erode_labels(a, radius=1)))[0]");
  ROW("opening_labels:keep", (cells), cle::opening_labels(a, dst..., 1, {.ids = keep}))
      .REFERENCE(grown(eroded(a, 1, false), 1))
      .python("cle.dilate_labels(a * (host(cle.erode_labels(a, radius=1)) != 0), radius=1)");
}

FAMILY(label) {
  add_labelling_rows();
  add_removal_rows();
  add_point_rows();
  add_growth_rows();
}

}  // namespace
}  // namespace cases
