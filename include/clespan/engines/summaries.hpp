#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <clespan/base/local_statistic.hpp>
#include <clespan/engines/box.hpp>
#include <clespan/engines/footprint.hpp>

namespace clespan::detail {

/// The passes that put a footprint's summary together from those of its parts, in two buffers.
/// A box takes one for each axis. A ball keeps the summary of a line, which grows to each width
/// that its rows have, and those rows are merged meanwhile: the cost is the rows, not the pixels.
class summary_plan {
 public:
  struct pass {
    std::size_t from;  // the buffer with the parts, unless they are single pixels
    std::size_t into;
    std::uint64_t added;  // the pixels in each part
    std::uint64_t held;   // the pixels in `into` before
    cl_int first_tap;
    cl_int last_tap;

    [[nodiscard]] std::uint64_t taps() const {
      return static_cast<std::uint64_t>(last_tap - first_tap);
    }
  };

  /// Throws argument_error for a ball that takes far more work than the image can need.
  summary_plan(const filter_call& call, const footprint& area, bool selects, border mode);

  /// Each is (dx, dy, dz, how often it counts).
  [[nodiscard]] const std::vector<int4>& taps() const { return taps_; }
  [[nodiscard]] const std::vector<pass>& passes() const { return passes_; }
  [[nodiscard]] std::uint64_t pixels() const { return pixels_; }

 private:
  std::uint64_t end_pass(std::size_t from, std::size_t into, std::uint64_t added,
                         std::uint64_t held);

  void plan_box(const footprint& area, const triple& extents, border mode);

  void plan_ball(std::vector<int4> rows);

  std::vector<int4> taps_;
  std::vector<pass> passes_;
  std::uint64_t pixels_ = 1;
};

/// The statistic of a footprint around each pixel. Unlike filter_box() it adds in the same order at
/// every pixel, so that equal neighbourhoods give equal bits.
void merge_summaries(const filter_call& call, local_statistic statistic, const footprint& area,
                     const filter_options& options);

/// As above, by the fastest way.
void filter_summaries(const filter_call& call, local_statistic statistic, const footprint& area,
                      const filter_options& options);

/// As above, from radii for the axes of the call's `src`.
inline void filter_statistic(const filter_call& call, local_statistic statistic,
                             std::span<const double> radii, connectivity shape,
                             const filter_options& options) {
  filter_summaries(call, statistic, footprint_of(call, radii, shape), options);
}

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/summaries.ipp>
#endif
