#pragma once

// Neighbours by trying every face and every pair.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <random>
#include <set>
#include <utility>
#include <vector>

#include <clespan/ops/neighbours.hpp>

#include "reference.hpp"

namespace reference {

using label_volume = cle::host_array<std::uint32_t, 3>;
using id_set = std::set<std::uint64_t>;
using id_graph = std::map<std::uint64_t, id_set>;

/// Boxes of `side` pixels with random ids from 0 to `count`, which are then multiplied by `stride`.
inline label_volume patchwork(const cle::shape<3>& extents, std::ptrdiff_t side,
                              std::uint32_t count, std::uint32_t stride = 1) {
  const grid space(extents);
  const auto draws = support::random_pixels<std::uint32_t>(extents, 7, 0, count + (count / 3));
  label_volume labels(extents);
  for (std::size_t i = 0; i < labels.size(); ++i) {
    point corner = space.at(i);
    for (auto& coordinate : corner) coordinate -= coordinate % side;
    const std::uint32_t id = draws[space.position(corner)];
    labels[i] = id > count ? 0 : id * stride;
  }
  return labels;
}

/// For each id, 0 included, the ids that it touches and how much.
inline std::map<std::uint64_t, std::map<std::uint64_t, cle::contact_size>> contacts_by_trial(
    const label_volume& labels, std::array<double, 3> spacing = {1, 1, 1}) {
  const grid space(labels.shape());
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (labels.extent(axis) == 1) spacing[axis] = 1;
  }
  std::map<std::uint64_t, std::map<std::uint64_t, cle::contact_size>> contacts;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    auto& own = contacts[labels[i]];
    for (std::size_t side = 0; side < 6; ++side) {
      point next = space.at(i);
      next[side / 2] += side % 2 == 0 ? 1 : -1;
      if (!space.contains(next) || labels[space.position(next)] == labels[i]) continue;
      cle::contact_size& contact = own[labels[space.position(next)]];
      ++contact.faces;
      contact.area += spacing[0] * spacing[1] * spacing[2] / spacing[side / 2];
    }
  }
  return contacts;
}

/// For each object, the others within `radius` steps.
inline id_graph reach_by_trial(const label_volume& labels, std::int64_t radius) {
  auto contacts = contacts_by_trial(labels);
  contacts.erase(0);
  id_graph reach;
  for (const auto& own : contacts) {
    id_set found{own.first};
    id_set ring = found;
    for (std::int64_t step = 0; step < radius && !ring.empty(); ++step) {
      for (const auto from : std::exchange(ring, {})) {
        for (const auto& to : contacts[from]) {
          if (to.first != 0 && found.insert(to.first).second) ring.insert(to.first);
        }
      }
    }
    found.erase(own.first);
    reach[own.first] = found;
  }
  return reach;
}

using located_ids = std::map<std::uint64_t, std::array<double, 3>>;

inline located_ids centroids_by_trial(const label_volume& labels) {
  const grid space(labels.shape());
  located_ids centroids;
  std::map<std::uint64_t, double> areas;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (labels[i] == 0) continue;
    ++areas[labels[i]];
    for (std::size_t axis = 0; axis < 3; ++axis) {
      centroids[labels[i]][axis] += static_cast<double>(space.at(i)[axis]);
    }
  }
  for (auto& [id, centroid] : centroids) {
    for (double& coordinate : centroid) coordinate /= areas[id];
  }
  return centroids;
}

/// The distance and id of every other object, nearest first.
inline std::vector<std::pair<double, std::uint64_t>> others_by_distance(
    const located_ids& centroids, std::uint64_t own, const std::array<double, 3>& spacing) {
  std::vector<std::pair<double, std::uint64_t>> others;
  const auto& from = centroids.at(own);
  for (const auto& [id, to] : centroids) {
    double squared = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      squared += std::pow((to[axis] - from[axis]) * spacing[axis], 2);
    }
    if (id != own) others.emplace_back(std::sqrt(squared), id);
  }
  std::ranges::sort(others);
  return others;
}

/// Minimum, maximum, median, mode, mean and deviation. Only the mode leaves out `own`.
inline std::array<double, 6> summaries_by_trial(double own, std::vector<double> values) {
  std::map<double, int> counts;
  for (const double value : values) ++counts[value];
  const auto mode = std::ranges::max_element(counts, {}, [](const auto& c) { return c.second; });
  values.push_back(own);
  std::ranges::sort(values);
  const auto size = static_cast<double>(values.size());
  double mean = 0;
  for (const double value : values) mean += value / size;
  double variance = 0;
  for (const double value : values) variance += (value - mean) * (value - mean) / size;
  return {values.front(),
          values.back(),
          values[values.size() / 2],
          counts.empty() ? 0 : mode->first,
          mean,
          std::sqrt(variance)};
}

inline id_graph ids_in(const cle::neighbor_graph& graph) {
  id_graph ids;
  for (const auto label : graph.labels()) {
    id_set& own = ids[label];
    for (const cle::neighbor& other : graph.neighbors(label)) {
      // A neighbour that is repeated, out of order or at the wrong index shows up as 0.
      const bool is_right = (own.empty() || *own.rbegin() < other.label) &&
                            graph.labels()[other.index] == other.label;
      own.insert(is_right ? other.label : 0);
    }
  }
  return ids;
}

}  // namespace reference
