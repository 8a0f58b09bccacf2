#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <clespan/engines/range.hpp>
#include <clespan/engines/wide_real.hpp>

namespace clespan::detail {

/// Evenly spaced bin centres over pixels of one type.
class binning {
 public:
  /// Centres from one pixel value to another.
  binning(pixel_type type, const value_range& pixels, std::size_t bins);

  /// Centres between any two finite numbers.
  binning(pixel_type type, double least, double greatest, std::size_t bins);

  [[nodiscard]] std::size_t bins() const { return bins_; }

  [[nodiscard]] double centre(std::size_t bin) const;

  /// The greatest pixel value that is not above a centre between pixels.
  [[nodiscard]] scalar pixel_up_to_centre(std::size_t bin) const;

  /// The 64-bit counts of a plain buffer. A pixel goes to the nearest centre, and NaN nowhere.
  [[nodiscard]] array_ref count(const operation& op, const array_ref& src) const;

 private:
  /// The key of the nearest pixel value at or above (`side` 1) or at or below (-1) a place.
  [[nodiscard]] std::uint64_t key_near(const wide_real& place, int side) const;
  [[nodiscard]] wide_real place_of_key(std::uint64_t key) const;
  [[nodiscard]] wide_real place_of_bin(double bin) const;
  [[nodiscard]] std::uint64_t last_key() const {
    return UINT64_MAX >> (64 - (8 * facts(type_).bytes));
  }
  /// The least key of each bin after the first, as far as the type reaches.
  [[nodiscard]] std::vector<std::uint64_t> edges() const;

  pixel_type type_;
  std::size_t bins_;
  double unit_;  // of places: a power of two that keeps their sums and products in range
  // Clamping a pixel between these two keys does not change its bin.
  std::uint64_t base_;
  std::uint64_t top_;
  wide_real first_;
  wide_real span_;
};

/// The `num_bins` of histogram(). Throws argument_error.
std::size_t checked_bins(std::int64_t bins);

/// The bins of histogram(), which ask for the image's range only if an end is left out.
binning histogram_bins(pixel_type type, std::size_t bins, std::optional<double> minimum,
                       std::optional<double> maximum, function_ref<value_range()> finite_range);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/binning.ipp>
#endif
