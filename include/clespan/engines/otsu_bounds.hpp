#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <clespan/engines/pixel_grid.hpp>

namespace clespan::detail {

/// What counts in bins prove about Otsu's criterion, wherever in its bin each pixel lies.
///
/// The square root of a split's between-class variance is linear in the pixels. So is its excess
/// over that of the best split between cells, and a linear function is greatest with each pixel at
/// an end of its cell. The errors of neighbouring splits mostly cancel in that difference, which is
/// why a thousand bins usually prove a tenth of a percent.
class otsu_bounds {
 public:
  /// There must be at least two cells, in order.
  otsu_bounds(pixel_type type, std::span<const pixel_cell> cells);

  /// The last cell of the lower class that is best if pixels lie at the centres of their cells.
  [[nodiscard]] std::size_t best() const { return best_ - 1; }

  /// The cells in or just after which a split may do as well as best(), but for rounding.
  [[nodiscard]] std::vector<pixel_cell> contenders() const;

  struct doubtful_run {
    std::size_t first;
    std::size_t worst;
    std::size_t last;
  };

  /// The cells that need finer bins; nothing if best() is proven to be within 0.1% of the greatest
  /// variance.
  [[nodiscard]] std::optional<doubtful_run> run_to_refine() const;

 private:
  /// Over the cells before one. Places run from 0 to 1.
  struct sums {
    double count = 0;
    double lows = 0;
    double highs = 0;
  };
  struct interval {
    double low;
    double high;

    [[nodiscard]] double width() const { return high - low; }
  };
  /// The lower class is some whole cells, and the least `more` pixels of the next.
  struct split {
    std::size_t cells = 0;
    double more = 0;
  };
  /// The root of the variance is the sum of all pixels times `all`, less that of the lower class
  /// times `lower`.
  struct weights {
    double all = 0;
    double lower = 0;
  };
  struct rival {
    split at;
    double excess = -1;
  };

  [[nodiscard]] weights weights_of(const split& at) const;
  /// The most by which a split can exceed what the weights `goal` give for the best one.
  [[nodiscard]] double excess(const split& at, const weights& goal) const;
  /// The split in or just after a cell that can exceed it most.
  [[nodiscard]] rival rival_in(std::size_t cell, bool also_within, const weights& goal) const;
  [[nodiscard]] weights goal_at(double factor) const;
  /// A quick test that no split in or just after a cell can reach a variance.
  [[nodiscard]] bool is_far_worse(std::size_t cell, double variance) const;
  /// The very best split lies midway between its two means.
  [[nodiscard]] bool may_hold_midpoint(std::size_t cell) const;

  std::span<const pixel_cell> cells_;
  std::vector<interval> places_;
  std::vector<sums> before_;
  std::size_t best_ = 1;  // the number of cells in the lower class
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/otsu_bounds.ipp>
#endif
