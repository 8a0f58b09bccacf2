#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/ops/threshold/otsu.hpp>

namespace clespan::detail {

CLESPAN_DECL std::size_t otsu_split(const std::vector<std::uint64_t>& counts) {
  double total = 0;
  double total_moment = 0;
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    total += static_cast<double>(counts[bin]);
    total_moment += static_cast<double>(counts[bin] * bin);
  }
  std::size_t best = 0;
  double best_variance = 0;
  double below = 0;
  double moment = 0;
  for (std::size_t bin = 0; bin + 1 < counts.size(); ++bin) {
    below += static_cast<double>(counts[bin]);
    moment += static_cast<double>(counts[bin] * bin);
    const double above = total - below;
    if (below == 0 || above == 0) continue;
    const double gap = ((total_moment - moment) / above) - (moment / below);
    const double variance = below * above * gap * gap;
    if (variance > best_variance) {
      best_variance = variance;
      best = bin;
    }
  }
  return best;
}

}  // namespace clespan::detail
