#include <cmath>

#include <clespan/ops/matrix.hpp>

#include "row.hpp"

namespace cases {
namespace {

/// The benchmark's matrices are 2048 square.
template <std::ptrdiff_t Rows, std::ptrdiff_t Columns>
constexpr input<any, 2> matrix{
    [](const scene& s) {
      const std::ptrdiff_t side = s.extents[2] / 2;
      return noise(s.is_benchmark ? point{1, side, side} : point{1, Rows, Columns}, s.seed);
    },
    role::intensity, -40, 100};
constexpr auto wide = matrix<23, 37>;
constexpr auto tall = matrix<37, 19>;
constexpr auto square = matrix<37, 37>;

image product(const image& a, const image& b) {
  return generate({1, a.extents[1], b.extents[2]}, [&](const point& p) {
    double total = 0;
    for (std::ptrdiff_t k = 0; k < a.extents[2]; ++k) total += a[{0, p[1], k}] * b[{0, k, p[2]}];
    return total;
  });
}

// The formula joins an entry `u` and its mirror image `v`.
#define SYMMETRIC(name, formula)                                                               \
  ROW_2D(#name, (square), cle::name(a, dst...))                                                \
      .REFERENCE(                                                                              \
          each_pixel(a, transposed(a, {0, 2, 1}), [](double u, double v) { return formula; })) \
      .holds(keeps_flat | follows_offset | follows_scale)                                      \
      .python("cle." #name "(a)")

FAMILY(matrix) {
  ROW_2D("multiply_matrix", (wide, tall), cle::multiply_matrix(a, b, dst...))
      .REFERENCE(product(a, b))
      .tolerance(1e-6)
      .returns<float>()
      .python("cle.multiply_matrix(a, b)");
  SYMMETRIC(symmetric_minimum_matrix, std::fmin(u, v)).selects();
  SYMMETRIC(symmetric_maximum_matrix, std::fmax(u, v)).selects();
  SYMMETRIC(symmetric_mean_matrix, (u + v) / 2).returns<float>();
}

}  // namespace
}  // namespace cases
