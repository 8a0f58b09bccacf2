#include <clespan/ops/measure.hpp>

#include "neighborhood.hpp"
#include "row.hpp"

namespace cases {
namespace {

/// The areas, and then the mean intensities.
template <class Table>
numbers areas_and_means(const Table& table) {
  numbers all;
  for (const auto& object : table) all.push_back(static_cast<double>(object.area));
  for (const auto& object : table) all.push_back(object.mean_intensity);
  return all;
}

numbers areas_and_means(const image& ids, const image& pixels) {
  std::vector<numbers> objects(static_cast<std::size_t>(greatest(ids.pixels)));
  for (const point& p : ids.points()) {
    if (ids[p] != 0) objects[static_cast<std::size_t>(ids[p]) - 1].push_back(pixels[p]);
  }
  numbers all;
  for (const numbers& object : objects) all.push_back(static_cast<double>(object.size()));
  for (const numbers& object : objects) all.push_back(mean(object));
  return all;
}

FAMILY(measure) {
  ROW("labels_statistics", (labels, intensity), areas_and_means(cle::labels_statistics(a, b)))
      .REFERENCE(areas_and_means(a, b))
      .tolerance(1e-6)
      .whole_image()
      .holds(commutes)
      .python("columns(cle.labels_statistics(a, b), 'area', 'mean_intensity')", 1e-5)
      .timed_against("cle.labels_statistics(a, b)");
}

}  // namespace
}  // namespace cases
