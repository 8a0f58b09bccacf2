#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/ops/threshold/yen.hpp>

namespace clespan::detail {

CLESPAN_DECL std::size_t yen_split(const std::vector<std::uint64_t>& counts) {
  struct side {
    double sum = 0;
    double squares = 0;

    /// Adds a bin, and returns the class's factor.
    double add(std::uint64_t count) {
      sum += static_cast<double>(count);
      squares += static_cast<double>(count) * static_cast<double>(count);
      return sum == 0 ? 0 : sum * sum / squares;
    }
  };
  std::vector<double> upper_factors(counts.size());
  side upper;
  for (std::size_t bin = counts.size() - 1; bin > 0; --bin) {
    upper_factors[bin - 1] = upper.add(counts[bin]);
  }
  side lower;
  std::size_t best = 0;
  double best_criterion = 0;
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    const double criterion = lower.add(counts[bin]) * upper_factors[bin];
    if (criterion > best_criterion) {
      best_criterion = criterion;
      best = bin;
    }
  }
  return best;
}

}  // namespace clespan::detail
