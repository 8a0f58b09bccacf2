#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

#include <clespan/ops/measure/impl/principal_axes.hpp>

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

CLESPAN_DECL void find_principal_axes(extended_label_statistics<3>& row, const dims& axes,
                                      std::size_t rank) {
  const std::size_t first = 3 - rank;
  const std::size_t count = axes.size();
  // Without the other axes, so that where they lie cannot decide between equal lengths.
  matrix3 variances{};
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < count; ++j)
      variances[i][j] = row.covariance[first + axes[i]][first + axes[j]];
  }
  const matrix3 vectors = diagonalised(variances);
  row.axis_directions = {};
  for (std::size_t i = 0; i < count; ++i) {
    // A solid ellipsoid's variance along an axis is its radius squared over its dimension + 2.
    row.axis_lengths[first + i] =
        2 * std::sqrt(static_cast<double>(count + 2) * (std::max)(variances[i][i], 0.0));
    double largest = 0;
    for (const double part : vectors[i])
      largest = std::abs(part) > std::abs(largest) ? part : largest;
    for (std::size_t j = 0; j < count; ++j) {
      row.axis_directions[first + i][first + axes[j]] =
          largest < 0 ? 0 - vectors[i][j] : vectors[i][j];
    }
    for (std::size_t k = first + i; k > first && row.axis_lengths[k] > row.axis_lengths[k - 1];
         --k) {
      std::swap(row.axis_lengths[k], row.axis_lengths[k - 1]);
      std::swap(row.axis_directions[k], row.axis_directions[k - 1]);
    }
  }
  for (std::size_t axis = 0, next = first + count; axis < rank; ++axis) {
    if (std::find(axes.begin(), axes.end(), axis) == axes.end())
      row.axis_directions[next++][first + axis] = 1;
  }
}

}  // namespace clespan::detail
