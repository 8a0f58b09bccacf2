#pragma once

#include <cstddef>
#include <optional>

#include <clespan/engines/binning.hpp>
#include <clespan/engines/threshold.hpp>

namespace clespan::detail {

/// An image in scikit-image's bins: one for each value of integers, and 256 for reals.
class usual_bins {
 public:
  /// A few far outliers that would crowd all other reals into a few bins are
  /// left out.
  explicit usual_bins(image_parts parts);

  /// One bin, for a flat image.
  [[nodiscard]] const pixel_counts& counts() const { return counts_; }
  [[nodiscard]] threshold_level centre(std::size_t bin) const;
  /// The centre, or before an empty bin the upper edge, so that a gap parts its two sides cleanly.
  [[nodiscard]] threshold_level split_after(std::size_t bin) const;

 private:
  pixel_type type_;
  std::uint64_t first_key_ = 0;
  std::optional<binning> centres_;  // unless each value has a bin
  pixel_counts counts_;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/threshold/impl/usual_bins.ipp>
#endif
