#include "cases/image.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace cases {

image::image(numbers list) : extents{1, 1, std::ssize(list)}, pixels(std::move(list)) {}

image::image(const point& size, double value)
    : extents(size), pixels(static_cast<std::size_t>(size[0] * size[1] * size[2]), value) {}

image::image(const point& size, numbers values) : extents(size), pixels(std::move(values)) {
  if (std::ssize(pixels) != size[0] * size[1] * size[2]) {
    throw std::invalid_argument("the pixels of an image do not fill its extents");
  }
}

bool image::contains(const point& p) const {
  return p[0] >= 0 && p[1] >= 0 && p[2] >= 0 && p[0] < extents[0] && p[1] < extents[1] &&
         p[2] < extents[2];
}

std::size_t image::index_of(const point& p) const {
  if (!contains(p)) throw std::out_of_range("a position lies outside its image");
  return static_cast<std::size_t>((((p[0] * extents[1]) + p[1]) * extents[2]) + p[2]);
}

point image::point_at(std::size_t index) const {
  const auto i = static_cast<std::ptrdiff_t>(index);
  return {i / extents[2] / extents[1], i / extents[2] % extents[1], i % extents[2]};
}

std::vector<point> image::points() const {
  std::vector<point> all(size());
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = point_at(i);
  return all;
}

double image::nearest(point p) const {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    p[axis] = std::clamp<std::ptrdiff_t>(p[axis], 0, extents[axis] - 1);
  }
  return (*this)[p];
}

point plus(const point& p, const point& q) { return {p[0] + q[0], p[1] + q[1], p[2] + q[2]}; }
point minus(const point& p, const point& q) { return {p[0] - q[0], p[1] - q[1], p[2] - q[2]}; }

image generate(const point& extents, const std::function<double(const point&)>& pixel) {
  image made(extents, 0.0);
  for (std::size_t i = 0; i < made.size(); ++i) made.pixels[i] = pixel(made.point_at(i));
  return made;
}

image each_pixel(image a, const std::function<double(double)>& pixel) {
  for (double& value : a.pixels) value = pixel(value);
  return a;
}

image each_pixel(image a, const image& b, const std::function<double(double, double)>& pixel) {
  for (std::size_t i = 0; i < a.size(); ++i) a.pixels[i] = pixel(a.pixels[i], b.pixels.at(i));
  return a;
}

image transposed(const image& a, const std::array<std::size_t, 3>& order) {
  const point extents{a.extents[order[0]], a.extents[order[1]], a.extents[order[2]]};
  return generate(extents, [&](const point& p) {
    point from{};
    for (std::size_t axis = 0; axis < 3; ++axis) from[order[axis]] = p[axis];
    return a[from];
  });
}

image flipped(const image& a, const std::array<bool, 3>& axes) {
  return generate(a.extents, [&](point p) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (axes[axis]) p[axis] = a.extents[axis] - 1 - p[axis];
    }
    return a[p];
  });
}

image renumbered(image labels) {
  std::map<double, double> ids{{0, 0}};
  for (double& id : labels.pixels) {
    id = ids.try_emplace(id, static_cast<double>(ids.size())).first->second;
  }
  return labels;
}

double sum(const numbers& values) { return std::accumulate(values.begin(), values.end(), 0.0); }
double mean(const numbers& values) { return sum(values) / static_cast<double>(values.size()); }

double variance(const numbers& values) {
  const double centre = mean(values);
  numbers squares = values;
  for (double& value : squares) value = (value - centre) * (value - centre);
  return mean(squares);
}

double least(const numbers& values) {
  return std::accumulate(values.begin(), values.end(), nan,
                         [](double a, double b) { return std::fmin(a, b); });
}

double greatest(const numbers& values) {
  return std::accumulate(values.begin(), values.end(), nan,
                         [](double a, double b) { return std::fmax(a, b); });
}

double median(numbers values) {
  const auto middle = values.begin() + (std::ssize(values) / 2);
  std::nth_element(values.begin(), middle, values.end(),
                   [](double a, double b) { return a < b || (!std::isnan(a) && std::isnan(b)); });
  return *middle;
}

}  // namespace cases
