#pragma once

#include <cstddef>
#include <vector>

#include <clespan/engines/footprint.hpp>
#include <clespan/kernels/morphology.hpp>

namespace clespan::detail {

/// The nonzero pixels of a plain buffer that has pixels, as bits.
class bit_mask {
 public:
  /// Whether spread() takes this footprint and border, and gains by it.
  static bool suits(const array_ref& src, const footprint& area, border mode);

  bit_mask(const operation& op, const array_ref& src);

  /// Dilates, or else erodes.
  void spread(const footprint& area, bool dilates, const filter_options& options);

  /// Into a plain buffer of uint8.
  void unpack(const array_ref& dst) const;

 private:
  void spread_by(std::vector<int4> rows, bool dilates, bool from_outside);

  const operation* op_;
  const array_ref* src_;
  int4 size_;  // x, y, z, and the words in a row
  array_ref bits_;
  compiled_program* program_;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/bit_mask.ipp>
#endif
