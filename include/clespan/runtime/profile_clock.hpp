#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include <clespan/runtime/profile.hpp>

namespace clespan::detail {

/// Translates a device's times to the host's, both in nanoseconds. OpenCL 1.2 cannot read the two
/// clocks together, but the driver stamps a command as it is queued, and the host reads its own
/// clock just after. Each such pair bounds the offset from above, so the lowest bound is taken;
/// a bound loosens with distance, since the clocks drift. The order of times is kept.
class clock_alignment {
 public:
  /// `host[i]` was read after `device[i]`.
  CLESPAN_HOST_CONTROL clock_alignment(const std::vector<double>& device,
                                       const std::vector<double>& host) {
    const auto earlier = [&](std::size_t a, std::size_t b) { return device[a] < device[b]; };
    for (const std::size_t position : sorted_positions(device.size(), earlier)) {
      times_.push_back(device[position]);
      offsets_.push_back(host[position] - device[position]);
    }
    for (std::size_t next = 1; next < times_.size(); ++next) tighten(next, next - 1);
    for (std::size_t next = times_.size(); next > 1; --next) tighten(next - 2, next - 1);
  }

  /// Needs at least one pair.
  [[nodiscard]] double on_host(double time) const {
    const double* const first = times_.data();
    const auto next =
        static_cast<std::size_t>(std::upper_bound(first, first + times_.size(), time) - first);
    if (next == 0) return time + offsets_.front();
    if (next == times_.size()) return time + offsets_.back();
    const double share = (time - times_[next - 1]) / (times_[next] - times_[next - 1]);
    return time + offsets_[next - 1] + (share * (offsets_[next] - offsets_[next - 1]));
  }

 private:
  void tighten(std::size_t pair, std::size_t neighbour) {
    constexpr double most_drift = 2e-4;  // twice the tolerance of a common crystal
    const double slack = most_drift * std::abs(times_[pair] - times_[neighbour]);
    offsets_[pair] = (std::min)(offsets_[pair], offsets_[neighbour] + slack);
  }

  std::vector<double> times_;
  std::vector<double> offsets_;
};

}  // namespace clespan::detail
