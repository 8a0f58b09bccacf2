#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <thread>
#include <utility>
#include <vector>

#include <clespan/base/limits.hpp>
#include <clespan/ops/measure/impl/hulls.hpp>
#include <clespan/ops/measure/impl/polyhedron.hpp>

namespace clespan::detail {

/// The hull of one object after another. Its points count half pixels.
class hull_wrapper {
 public:
  explicit hull_wrapper(const labelled_objects& objects)
      : name_(objects.op.name()),
        size_(objects.op.squeezed_volume_of(objects.ranks)),
        steps_(objects.pixel.steps_from_x()) {}

  /// Takes the raster indices of an object, in order, or at least those of the ends of its rows.
  void take(std::span<const std::int64_t> places);

  /// Replaces the pixels by those of their hull, and returns how many they are.
  double fill();

  /// The greatest width of the hull, and in a plane the least.
  std::array<double, 2> diameters();

 private:
  struct row {
    std::int64_t z;
    std::int64_t y;
    std::array<std::int64_t, 2>
        ends;  // the first x, and the last one negated: both hulls are lower ones
  };

  [[nodiscard]] bool is_deep() const { return size_[2] > 1; }

  /// Fills the chain of one side of a slice, through the pixels' centres or their faces.
  void wrap_side(std::span<const row> slice, std::size_t side, bool through_faces);

  /// Lists the points of the hull among others, and for a volume returns its faces.
  std::vector<hull_face> wrap();

  void fill_plane();

  void fill_volume(const std::vector<hull_face>& faces);

  std::string_view name_;
  std::array<cl_int, 4> size_;
  std::array<double, 3> steps_;
  std::vector<row> rows_;
  std::array<std::vector<lattice_point>, 2> chains_;
  std::vector<lattice_point> points_;
};

CLESPAN_DECL std::int64_t quotient_up(std::int64_t a, std::int64_t positive) {
  return (a / positive) + (a % positive > 0 ? 1 : 0);
}

CLESPAN_DECL void hull_wrapper::take(std::span<const std::int64_t> places) {
  rows_.clear();
  const std::int64_t first_line = places.front() / size_[0];
  const std::int64_t first_x = places.front() % size_[0];
  std::int64_t start = -size_[0];  // of the last row
  for (const std::int64_t place : places) {
    if (place - start >= size_[0]) {
      const std::int64_t line = place / size_[0];
      start = line * size_[0];
      const std::int64_t z = is_deep() ? line / size_[1] : 0;
      const std::int64_t first_z = is_deep() ? first_line / size_[1] : 0;
      rows_.push_back({z - first_z,
                       line - first_line - ((z - first_z) * size_[1]),
                       {place - start - first_x, 0}});
    }
    row& own = rows_.back();
    own.ends[1] = start + first_x - place;
    if (is_deep() &&
        (std::max)({own.z, std::abs(own.y), std::abs(own.ends[1])}) > limit::hull_span) {
      fail<shape_error>(
          {name_, ": the hull of an object in a volume may span ", limit::hull_span, " pixels"});
    }
  }
}

CLESPAN_DECL void hull_wrapper::wrap_side(std::span<const row> slice, std::size_t side,
                                          bool through_faces) {
  std::vector<lattice_point>& chain = chains_.at(side);
  chain.clear();
  const auto add = [&](std::int64_t x, std::int64_t y) {
    if (!chain.empty() && chain.back()[1] == y) {
      if (chain.back()[0] <= x) return;
      chain.pop_back();
    }
    for (std::size_t n = chain.size(); n > 1; --n, chain.pop_back()) {
      const lattice_point& a = chain[n - 2];
      const lattice_point& b = chain[n - 1];
      if ((b[0] - a[0]) * (y - a[1]) < (x - a[0]) * (b[1] - a[1])) break;
    }
    chain.push_back({x, y, 2 * slice.front().z});
  };
  for (const row& each : slice) {
    const std::int64_t x = 2 * each.ends.at(side);
    if (through_faces) add(x, (2 * each.y) - 1);
    add(through_faces ? x - 1 : x, 2 * each.y);
    if (through_faces) add(x, (2 * each.y) + 1);
  }
}

CLESPAN_DECL std::vector<hull_face> hull_wrapper::wrap() {
  points_.clear();
  for (auto begin = rows_.begin(); begin != rows_.end();) {
    const auto end =
        std::find_if(begin, rows_.end(), [&](const row& each) { return each.z != begin->z; });
    for (std::size_t side = 0; side < 2; ++side) {
      wrap_side({begin, end}, side, !is_deep());
      if (side == 1)
        std::reverse(chains_[1].begin(), chains_[1].end());  // so that a plane's go round
      for (auto [x, y, z] : chains_.at(side)) {
        x = side == 0 ? x : -x;
        if (is_deep()) {
          points_.insert(points_.end(), {{x - 1, y, z},
                                         {x + 1, y, z},
                                         {x, y - 1, z},
                                         {x, y, z - 1},
                                         {x, y + 1, z},
                                         {x, y, z + 1}});
        } else {
          points_.push_back({x, y, z});
        }
      }
    }
    begin = end;
  }
  return is_deep() ? convex_polyhedron(points_) : std::vector<hull_face>();
}

CLESPAN_DECL void hull_wrapper::fill_plane() {
  for (std::size_t side = 0; side < 2; ++side) wrap_side(rows_, side, true);
  const std::int64_t last = rows_.back().y;
  std::array<const lattice_point*, 2> edges{chains_[0].data(), chains_[1].data()};
  std::int64_t y = rows_.front().y;
  for (rows_.clear(); y <= last; ++y) {
    row filled{0, y, {}};
    for (std::size_t side = 0; side < 2; ++side) {
      const lattice_point*& edge = edges.at(side);
      while (edge[1][1] < 2 * y) ++edge;
      const std::int64_t rise = edge[1][1] - edge[0][1];
      filled.ends.at(side) = quotient_up(
          (edge[0][0] * rise) + ((edge[1][0] - edge[0][0]) * ((2 * y) - edge[0][1])), 2 * rise);
    }
    if (filled.ends[0] + filled.ends[1] <= 0) rows_.push_back(filled);
  }
}

// Each face bounds the rows that pass through it.
CLESPAN_DECL void hull_wrapper::fill_volume(const std::vector<hull_face>& faces) {
  std::array<std::vector<row>, 2> bounds;
  for (const hull_face& face : faces) {
    if (face.normal[0] == 0) continue;
    const std::array corners{points_[face.corners[0]], points_[face.corners[1]],
                             points_[face.corners[2]]};
    const auto [bottom, top] = std::minmax({corners[0][2], corners[1][2], corners[2][2]});
    for (std::int64_t z = quotient_up(bottom, 2); 2 * z <= top; ++z) {
      std::int64_t first = INT64_MAX;
      std::int64_t last = INT64_MIN;
      for (std::size_t k = 0; k < 3; ++k) {
        const auto [low, high] =
            std::minmax(corners.at(k), corners.at((k + 1) % 3),
                        [](const auto& a, const auto& b) { return a[2] < b[2]; });
        const std::int64_t rise = high[2] - low[2];
        if (rise == 0 || 2 * z < low[2] || 2 * z > high[2]) continue;
        const std::int64_t y = (low[1] * rise) + ((high[1] - low[1]) * ((2 * z) - low[2]));
        first = (std::min)(first, quotient_up(y, 2 * rise));
        last = (std::max)(last, -quotient_up(-y, 2 * rise));
      }
      for (std::int64_t y = first; y <= last; ++y) {
        const std::int64_t rest = (2 * y * face.normal[1]) + (2 * z * face.normal[2]) - face.offset;
        bounds.at(face.normal[0] < 0 ? 0 : 1)
            .push_back({z, y, {quotient_up(rest, 2 * std::abs(face.normal[0])), 0}});
      }
    }
  }
  const auto place = [](const row& each) { return std::pair(each.z, each.y); };
  for (std::vector<row>& side : bounds) {
    std::sort(side.begin(), side.end(),
              [&](const row& a, const row& b) { return place(a) < place(b); });
    side.erase(std::unique(side.begin(), side.end(),
                           [&](const row& a, const row& b) { return place(a) == place(b); }),
               side.end());
  }
  rows_.clear();
  for (std::size_t i = 0; i < bounds[0].size(); ++i) {
    const row filled{
        bounds[0][i].z, bounds[0][i].y, {bounds[0][i].ends[0], bounds[1].at(i).ends[0]}};
    if (filled.ends[0] + filled.ends[1] <= 0) rows_.push_back(filled);
  }
}

CLESPAN_DECL double hull_wrapper::fill() {
  is_deep() ? fill_volume(wrap()) : fill_plane();
  double pixels = 0;
  for (const row& each : rows_) pixels += static_cast<double>(1 - each.ends[0] - each.ends[1]);
  return pixels;
}

CLESPAN_DECL std::array<double, 2> hull_wrapper::diameters() {
  const std::vector<hull_face> faces = wrap();
  std::vector<bool> is_corner(points_.size(), !is_deep());
  for (const hull_face& face : faces) {
    for (const std::uint32_t corner : face.corners) is_corner[corner] = true;
  }
  std::vector<std::array<double, 3>> corners;
  corners.reserve(points_.size());
  for (std::size_t i = 0; i < points_.size(); ++i) {
    const auto along = [&](std::size_t axis) {
      return static_cast<double>(points_[i].at(axis)) * steps_.at(axis) / 2;
    };
    if (is_corner[i]) corners.push_back({along(0), along(1), along(2)});
  }
  double widest = 0;
  double narrowest = std::numeric_limits<double>::infinity();
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const auto [x, y, z] = corners[i];
    const double edge_x = corners[(i + 1) % corners.size()][0] - x;
    const double edge_y = corners[(i + 1) % corners.size()][1] - y;
    double across = 0;
    for (const auto& other : corners) {
      const std::array way{other[0] - x, other[1] - y, other[2] - z};
      widest = (std::max)(widest, (way[0] * way[0]) + (way[1] * way[1]) + (way[2] * way[2]));
      across = (std::max)(across, std::abs((way[0] * edge_y) - (way[1] * edge_x)));
    }
    if (across > 0)
      narrowest = (std::min)(narrowest, across / std::sqrt((edge_x * edge_x) + (edge_y * edge_y)));
  }
  return {std::sqrt(widest), narrowest};
}

CLESPAN_DECL object_hulls measure_hulls(const labelled_objects& objects, bool with_diameters) {
  const operation& op = objects.op;
  const object_values zeros(objects.count());
  object_hulls found{zeros, zeros, zeros};
  if (zeros.empty()) return found;
  const array_ref ranks = squeezed(objects.ranks);
  const object_lists ends = objects.places(
      formula(pixel_type::uint8, "a != 0 && (d == 0 || d == e || b[c - 1] != a || b[c + 1] != a)",
              {ranks, table_term(ranks), index_term(), coordinate_term(0),
               std::uint64_t{ranks.extents.back() - 1}}));
  const std::vector<std::uint32_t> starts = download<std::uint32_t>(op.line(), ends.starts);
  const std::vector<std::int64_t> places = download<std::int64_t>(op.line(), ends.entries);
  const std::size_t cores = (std::max)(std::thread::hardware_concurrency(), 1U);
  const std::size_t share = divide_up(objects.count(), 16 * cores);
  const std::size_t threads = std::clamp<std::size_t>(places.size() / 4096, 1, cores);
  for_each_in_parallel(divide_up(objects.count(), share), threads, [&](std::size_t task) {
    hull_wrapper hull(objects);
    for (std::size_t i = task * share; i < (std::min)((task + 1) * share, objects.count()); ++i) {
      hull.take(std::span(places).subspan(starts[i], starts[i + 1] - starts[i]));
      found.pixels[i] = hull.fill();
      if (!with_diameters) continue;
      const auto [widest, narrowest] = hull.diameters();
      found.widest[i] = widest;
      found.narrowest[i] = narrowest;
    }
  });
  return found;
}

}  // namespace clespan::detail
