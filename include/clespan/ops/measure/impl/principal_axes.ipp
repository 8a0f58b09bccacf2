#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <utility>

#include <clespan/ops/measure/principal_axes.hpp>

namespace clespan::detail {

/// Jacobi's method: turns the symmetric `a` into its eigenvalues on the diagonal, and returns their
/// vectors as rows. An axis that is coupled to no other is left exactly as it is.
CLESPAN_DECL matrix3 diagonalised(matrix3& a) {
  constexpr int most_sweeps = 12;  // it converges quadratically, in about four
  matrix3 vectors{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  for (int step = 0; step < 3 * most_sweeps; ++step) {
    if (a[0][1] == 0 && a[0][2] == 0 && a[1][2] == 0) break;
    const auto p = static_cast<std::size_t>(step % 3);
    const std::size_t q = (p + 1) % 3;
    const std::size_t other = (p + 2) % 3;
    const double coupling = std::exchange(a[p][q], 0);
    a[q][p] = 0;
    if (std::abs(coupling) <= 0x1p-60 * (std::abs(a[p][p]) + std::abs(a[q][q]))) continue;
    const double gap = (a[q][q] - a[p][p]) / (2 * coupling);
    const double tangent = std::copysign(1 / (std::abs(gap) + std::sqrt((gap * gap) + 1)), gap);
    const double cosine = 1 / std::sqrt((tangent * tangent) + 1);
    const auto turn = [&](double& first, double& second) {
      const double turned = cosine * (first - (tangent * second));
      second = cosine * (second + (tangent * first));
      first = turned;
    };
    a[p][p] -= tangent * coupling;
    a[q][q] += tangent * coupling;
    turn(a[other][p], a[other][q]);
    a[p][other] = a[other][p];
    a[q][other] = a[other][q];
    for (std::size_t axis = 0; axis < 3; ++axis) turn(vectors[p][axis], vectors[q][axis]);
  }
  return vectors;
}

CLESPAN_DECL void find_principal_axes(extended_label_statistics<3>& row, std::size_t rank) {
  matrix3 variances = row.covariance;
  row.axis_directions = diagonalised(variances);
  for (std::size_t k = 3 - rank; k < 3; ++k) {
    // A solid ellipsoid's variance along an axis is its radius squared over rank + 2.
    row.axis_lengths[k] =
        2 * std::sqrt(static_cast<double>(rank + 2) * (std::max)(variances[k][k], 0.0));
    std::array<double, 3>& direction = row.axis_directions[k];
    double largest = 0;
    for (const double part : direction)
      largest = std::abs(part) > std::abs(largest) ? part : largest;
    for (double& part : direction) part = largest < 0 ? 0 - part : part;
    for (std::size_t j = k; j > 3 - rank && row.axis_lengths[j] > row.axis_lengths[j - 1]; --j) {
      std::swap(row.axis_lengths[j], row.axis_lengths[j - 1]);
      std::swap(row.axis_directions[j], row.axis_directions[j - 1]);
    }
  }
}

}  // namespace clespan::detail
