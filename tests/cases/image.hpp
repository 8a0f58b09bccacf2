#pragma once

// The host image of the references, which share nothing with the library.

#include <array>
#include <cstddef>
#include <functional>
#include <limits>
#include <vector>

namespace cases {

/// (z, y, x).
using point = std::array<std::ptrdiff_t, 3>;
using numbers = std::vector<double>;

inline constexpr double nan = std::numeric_limits<double>::quiet_NaN();
inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// Up to three axes. Those that it lacks come first, with extent 1: a matrix is (1, rows, columns).
struct image {
  point extents{1, 1, 0};
  numbers pixels;

  image() = default;
  image(double number) : extents{1, 1, 1}, pixels{number} {}
  image(numbers list);
  image(const point& size, double value);
  image(const point& size, numbers values);

  [[nodiscard]] std::size_t size() const { return pixels.size(); }
  [[nodiscard]] bool contains(const point& p) const;
  /// Between positions and places in row-major order.
  [[nodiscard]] std::size_t index_of(const point& p) const;
  [[nodiscard]] point point_at(std::size_t index) const;
  /// Every position, in row-major order.
  [[nodiscard]] std::vector<point> points() const;

  /// These throw outside the image.
  [[nodiscard]] double operator[](const point& p) const { return pixels[index_of(p)]; }
  [[nodiscard]] double& operator[](const point& p) { return pixels[index_of(p)]; }
  /// Repeats the edge.
  [[nodiscard]] double nearest(point p) const;
};

point plus(const point& p, const point& q);
point minus(const point& p, const point& q);

image generate(const point& extents, const std::function<double(const point&)>& pixel);
image each_pixel(image a, const std::function<double(double)>& pixel);
image each_pixel(image a, const image& b, const std::function<double(double, double)>& pixel);

/// Axis k of the result is axis `order[k]` of `a`.
image transposed(const image& a, const std::array<std::size_t, 3>& order);
image flipped(const image& a, const std::array<bool, 3>& axes);
/// Ids from 1, in the order of each object's first pixel.
image renumbered(image labels);

double sum(const numbers& values);
double mean(const numbers& values);
double variance(const numbers& values);
/// These skip NaN.
double least(const numbers& values);
double greatest(const numbers& values);
/// The upper of two middles. NaN sorts last.
double median(numbers values);

}  // namespace cases
