#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include <clespan/runtime/profile_clock.hpp>

namespace clespan::detail {

CLESPAN_DECL clock_alignment::clock_alignment(const std::vector<double>& device,
                                              const std::vector<double>& host) {
  std::vector<std::pair<double, double>> pairs(device.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) pairs[i] = {device[i], host[i] - device[i]};
  std::sort(pairs.begin(), pairs.end());
  for (const auto& [time, offset] : pairs) {
    times_.push_back(time);
    offsets_.push_back(offset);
  }
  for (std::size_t next = 1; next < times_.size(); ++next) tighten(next, next - 1);
  for (std::size_t next = times_.size(); next > 1; --next) tighten(next - 2, next - 1);
}

CLESPAN_DECL double clock_alignment::on_host(double time) const {
  const double* const first = times_.data();
  const auto next =
      static_cast<std::size_t>(std::upper_bound(first, first + times_.size(), time) - first);
  if (next == 0) return time + offsets_.front();
  if (next == times_.size()) return time + offsets_.back();
  const double share = (time - times_[next - 1]) / (times_[next] - times_[next - 1]);
  return time + offsets_[next - 1] + (share * (offsets_[next] - offsets_[next - 1]));
}

CLESPAN_DECL void clock_alignment::tighten(std::size_t pair, std::size_t neighbor) {
  constexpr double most_drift = 2e-4;  // twice the tolerance of a common crystal
  const double slack = most_drift * std::abs(times_[pair] - times_[neighbor]);
  offsets_[pair] = (std::min)(offsets_[pair], offsets_[neighbor] + slack);
}

}  // namespace clespan::detail
