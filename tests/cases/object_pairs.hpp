#pragma once

// References that try every pair of objects.

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <vector>

#include "regions.hpp"

namespace cases::pairs {

// A matrix has a row and a column for each id, and column k is about id k.

using summary = double (*)(const numbers&);

inline constexpr place spacing{4, 0.5, 0.75};
inline constexpr double too_near = 2.51;
inline constexpr double too_far = 7.01;

inline std::ptrdiff_t id_at(const image& ids, const point& p) {
  return static_cast<std::ptrdiff_t>(ids[p]);
}
inline std::ptrdiff_t id_count(const image& ids) {
  return static_cast<std::ptrdiff_t>(greatest(ids.pixels)) + 1;
}

inline image each_entry(std::ptrdiff_t side,
                        const std::function<double(std::ptrdiff_t, std::ptrdiff_t)>& entry) {
  return generate({1, side, side}, [&](const point& p) { return entry(p[1], p[2]); });
}

/// `reduce` of the entries of `values` for which `marks` is positive.
inline numbers each_column(const image& values, const image& marks,
                           const std::function<double(const numbers&)>& reduce) {
  numbers results;
  for (std::ptrdiff_t column = 0; column < marks.extents[2]; ++column) {
    numbers found;
    for (std::ptrdiff_t row = 0; row < marks.extents[1]; ++row) {
      if (marks[{0, row, column}] > 0) found.push_back(values[{0, row, column}]);
    }
    results.push_back(found.empty() ? 0 : reduce(found));
  }
  return results;
}

inline double count(const numbers& values) { return static_cast<double>(values.size()); }
inline double middle(const numbers& values) { return median(values); }
inline double deviation(const numbers& values) { return std::sqrt(variance(values)); }

inline double mode(const numbers& values) {
  std::map<double, int> counts;
  for (const double value : values) ++counts[value];
  return std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })
      ->first;
}

inline double absolute_deviation(const numbers& values) {
  return mean(each_pixel(values, [centre = mean(values)](double v) {
                return std::abs(v - centre);
              }).pixels);
}

inline numbers counts_of(const image& marks) { return each_column(marks, marks, count); }
inline numbers of_objects(const numbers& by_id) { return {by_id.begin() + 1, by_id.end()}; }

inline image contacts(const image& ids, place steps = unit_spacing) {
  if (ids.extents[0] == 1) steps[0] = 1;
  image areas({1, id_count(ids), id_count(ids)}, 0.0);
  for (const point& p : ids.points()) {
    for (std::size_t side = 0; side < 6; ++side) {
      point next = p;
      next[side / 2] += side % 2 == 0 ? 1 : -1;
      if (!ids.contains(next) || ids[next] == ids[p]) continue;
      areas[{0, id_at(ids, next), id_at(ids, p)}] +=
          steps[0] * steps[1] * steps[2] / steps[side / 2];
    }
  }
  return areas;
}

inline image touch_matrix(const image& ids) {
  return each_pixel(contacts(ids), [](double faces) { return faces > 0; });
}

inline image portions_of(const image& ids) {
  const image faces = contacts(ids);
  const numbers totals = each_column(faces, faces, sum);
  return generate(faces.extents, [&](const point& p) {
    return faces[p] == 0 ? 0 : faces[p] / totals[static_cast<std::size_t>(p[2])];
  });
}

/// Without the background and the diagonal.
inline image between_objects(const image& marks) {
  return generate(marks.extents, [&](const point& p) {
    return p[1] > 0 && p[2] > 0 && p[1] != p[2] ? marks[p] : 0;
  });
}

/// The pairs of objects within `radius` steps.
inline image reach_of(const image& ids, std::ptrdiff_t radius) {
  const image steps = between_objects(contacts(ids));
  const std::ptrdiff_t side = steps.extents[2];
  image reach = steps;
  for (std::ptrdiff_t step = 1; step < radius; ++step) {
    reach = each_entry(side, [&](auto row, auto column) {
      bool found = reach[{0, row, column}] > 0;
      for (std::ptrdiff_t via = 1; via < side; ++via)
        found = found || (reach[{0, via, column}] > 0 && steps[{0, row, via}] > 0);
      return found && row != column;
    });
  }
  return reach;
}

inline numbers summaries(const image& by_id, const image& marks, summary reduce) {
  const std::ptrdiff_t side = marks.extents[2];
  return each_column(each_entry(side, [&](auto row, auto) { return by_id[{0, 0, row}]; }),
                     each_entry(side,
                                [&](auto row, auto column) {
                                  return row == column ? reduce != mode
                                                       : marks[{0, row, column}] > 0;
                                }),
                     reduce);
}

inline image summary_map(const image& map, const image& ids, summary reduce,
                         std::ptrdiff_t radius = 1) {
  numbers by_id;
  for (const region& pixels : regions_of(ids)) by_id.push_back(pixels.empty() ? 0 : map[pixels[0]]);
  return painted_by_id(ids, summaries(by_id, reach_of(ids, radius), reduce));
}

inline image merged(const image& ids) {
  numbers own(static_cast<std::size_t>(id_count(ids)));
  std::iota(own.begin(), own.end(), 0.0);
  return renumbered(painted_by_id(ids, summaries(own, reach_of(ids, id_count(ids)), least)));
}

inline image overlaps(const image& across, const image& down) {
  image marks({1, id_count(down), id_count(across)}, 0.0);
  for (const point& p : across.points()) marks[{0, id_at(down, p), id_at(across, p)}] = 1;
  return marks;
}

/// Between the centroids.
inline image gaps_of(const image& ids, const place& steps = unit_spacing) {
  std::vector<place> centroids;
  for (const region& pixels : regions_of(ids)) centroids.push_back(centroid_of(pixels));
  return between_objects(each_entry(id_count(ids), [&](auto row, auto column) {
    return distance_between(centroids[static_cast<std::size_t>(row)],
                            centroids[static_cast<std::size_t>(column)], steps);
  }));
}

inline image distance_matrix(const image& list) {
  return between_objects(each_entry(list.extents[1] + 1, [&](auto row, auto column) {
    double squared = 0;
    for (std::ptrdiff_t axis = 0; axis < list.extents[2]; ++axis) {
      squared +=
          std::pow(list.nearest({0, row - 1, axis}) - list.nearest({0, column - 1, axis}), 2);
    }
    return std::sqrt(squared);
  }));
}

inline image in_range(const image& gaps, double from = too_near, double to = too_far) {
  return between_objects(each_pixel(gaps, [=](double gap) { return gap >= from && gap <= to; }));
}

/// `reduce` of each column's `n` least distances, or of the greatest.
inline numbers of_extremes(const image& gaps, summary reduce, std::size_t n,
                           bool farthest = false) {
  return each_column(gaps, in_range(gaps, 0, infinity), [=](numbers found) {
    std::ranges::sort(found);
    if (farthest) std::ranges::reverse(found);
    found.resize(std::min(n, found.size()));
    return reduce(found);
  });
}

/// For each object, the id of the nearest other.
inline numbers nearest_ids(const image& gaps) {
  numbers found;
  for (std::ptrdiff_t own = 1; own < gaps.extents[2]; ++own) {
    std::ptrdiff_t best = own == 1 ? 2 : 1;
    for (std::ptrdiff_t other = 1; other < gaps.extents[1]; ++other) {
      if (other != own && gaps[{0, other, own}] < gaps[{0, best, own}]) best = other;
    }
    found.push_back(static_cast<double>(best));
  }
  return found;
}

inline numbers contact_sums(const image& ids, const place& steps) {
  const image areas = between_objects(contacts(ids, steps));
  return of_objects(each_column(areas, areas, sum));
}

inline numbers joined(const std::vector<numbers>& columns) {
  numbers all;
  for (const numbers& column : columns) all.insert(all.end(), column.begin(), column.end());
  return all;
}

}  // namespace cases::pairs
