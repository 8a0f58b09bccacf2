#pragma once

#include <cstddef>
#include <vector>

#include <clespan/engines/footprint.hpp>
#include <clespan/kernels/morphology.hpp>

namespace clespan::detail {

/// The nonzero pixels of a plain buffer that has pixels, as bits.
class bit_mask {
 public:
  /// Whether the words can be counted in 32 bits.
  static bool holds(const array_ref& src);

  /// Whether spread() takes this footprint and border, and gains by it.
  static bool suits(const array_ref& src, const footprint& area, border mode);

  bit_mask(const operation& op, const array_ref& src)
      : bit_mask(op, src, formula(pixel_type::uint8, "a != 0", {src})) {}

  /// Of the pixels of `src` at which `is_set`, which is 0 or 1, is 1.
  bit_mask(const operation& op, const array_ref& src, const term& is_set)
      : bit_mask(op, src, is_set, src.extents) {}

  /// As above, where `is_set` broadcasts to `extents`: those of `src`, but for axes of extent 1.
  bit_mask(const operation& op, const array_ref& src, const term& is_set, const dims& extents);

  /// Dilates, or else erodes.
  void spread(const footprint& area, bool dilates, const filter_options& options);

  /// Into a plain buffer of uint8.
  void unpack(const array_ref& dst) const;

  /// The pixels along x, y and z, and the words in a row.
  [[nodiscard]] const int4& size() const { return size_; }
  [[nodiscard]] const array_ref& words() const { return bits_; }
  void set_words(const array_ref& words) { bits_ = words; }

 private:
  void spread_by(std::vector<int4> rows, bool dilates, bool from_outside);

  const operation* op_;
  const array_ref* src_;
  int4 size_;
  array_ref bits_;
  compiled_program* program_;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/bit_mask.ipp>
#endif
