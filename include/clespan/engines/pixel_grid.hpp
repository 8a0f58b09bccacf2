#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/engines/range.hpp>

namespace clespan::detail {

/// The keys from `first` to `last`, as pixel_keys.hpp has them.
struct key_range {
  std::uint64_t first;
  std::uint64_t last;

  [[nodiscard]] std::uint64_t span() const { return last - first; }
};

/// The keys that a pixel_grid needs to count all pixels of a range.
key_range keys_of(pixel_type type, const value_range& range);

/// A bin that holds some pixels.
struct pixel_cell {
  key_range keys;
  std::uint64_t count;
};

using pixel_counts = std::vector<std::uint64_t>;

/// Bins over some of a type's values, whose ends are known to the bit. They are equally wide: for
/// integers a power of two. Reals too close or too far apart for that are cut up by their keys.
class pixel_grid {
 public:
  static constexpr std::size_t most_bins = 4096;  // fit the local memory of any device

  /// With at most `bins`, which is from 2 to most_bins.
  pixel_grid(pixel_type type, key_range keys, std::size_t bins);

  [[nodiscard]] std::size_t bins() const { return bins_; }
  [[nodiscard]] bool is_by_keys() const { return width_ == 0; }

  /// The 64-bit counts of a plain buffer. Pixels outside the bins are left out.
  [[nodiscard]] array_ref count(const operation& op, const array_ref& src) const;

  /// Adds them to `counts`, from `offset` on.
  void add_counts(const operation& op, const array_ref& src, const array_ref& counts,
                  std::uint64_t offset) const;

  /// The bins that are not empty.
  [[nodiscard]] std::vector<pixel_cell> cells(const pixel_counts& counts) const;

 private:
  [[nodiscard]] std::uint64_t last_key(std::size_t bin) const;

  pixel_type type_;
  key_range keys_;
  std::size_t bins_;
  unsigned shift_ = 0;
  double least_ = 0;
  double width_ = 0;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/pixel_grid.ipp>
#endif
