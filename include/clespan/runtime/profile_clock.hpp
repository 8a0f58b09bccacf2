#pragma once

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
  clock_alignment(const std::vector<double>& device, const std::vector<double>& host);

  /// Needs at least one pair.
  [[nodiscard]] double on_host(double time) const;

 private:
  void tighten(std::size_t pair, std::size_t neighbor);

  std::vector<double> times_;
  std::vector<double> offsets_;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/runtime/impl/profile_clock.ipp>
#endif
