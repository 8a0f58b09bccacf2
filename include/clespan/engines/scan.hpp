#pragma once

#include <cstddef>
#include <cstdint>

#include <clespan/expr/store.hpp>
#include <clespan/kernels/label.hpp>

namespace clespan::detail {

/// The prefix sums of an array or expression of any shape, in raster order and as uint32. They
/// saturate, so a total of 2^32 - 1 means an overflow.
class prefix_sums {
 public:
  /// There must be at least one value.
  prefix_sums(const operation& op, const term& values);

  /// Waits for the device.
  [[nodiscard]] std::uint32_t total() const;

  /// Writes the sum before each value, and then the total, to the start of a plain uint32 buffer.
  void write_offsets(const array_ref& dst) const { write(dst, 0); }

  /// For values of 0 and 1: numbers the ones from 1 on, into a plain uint32 buffer of their size.
  void write_numbers(const array_ref& dst) const { write(dst, 1); }

  /// Likewise lists their raster indices, in a plain int64 buffer of total().
  void write_places(const array_ref& dst) const { write(dst, 2); }

 private:
  static constexpr std::size_t block = 4096;

  void write(const array_ref& dst, cl_int numbering) const;

  const operation* op_;
  fused_input input_;
  std::size_t blocks_;
  compiled_program* program_;
  array_ref totals_;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/scan.ipp>
#endif
