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
  CLESPAN_HOST_CONTROL prefix_sums(const operation& op, const term& values)
      : op_(&op),
        input_(op, convert(values, pixel_type::uint32), values.extents()),
        blocks_(divide_up(input_.size(), block)),
        program_(&input_.build({&kernels::scan_cl, &kernels::scan_values_cl},
                               macros().set("SCAN_BLOCK", block))),
        totals_(op.temporary(pixel_type::uint32, {blocks_ + 1})) {
    op.run(*program_, "total_blocks", blocks_,
           input_.arguments({writes(totals_), std::uint64_t{input_.size()}}));
    op.run(*program_, "scan_totals", 1, {writes(totals_), static_cast<cl_uint>(blocks_)});
  }

  /// Waits for the device.
  [[nodiscard]] CLESPAN_HOST_CONTROL std::uint32_t total() const {
    return download<std::uint32_t>(op_->line(), box_of(totals_, {blocks_}, {1}, op_->name()))[0];
  }

  [[nodiscard]] bool reads_from(const array_ref& array) const {
    return input_.conflicts_with(array);
  }

  /// Writes the sum before each value, and then the total, to the start of a plain uint32 buffer.
  void write_offsets(const array_ref& dst) const { write(dst, false); }

  /// For values of 0 and 1: numbers the ones from 1 on, into a plain uint32 buffer of their size.
  void write_numbers(const array_ref& dst) const { write(dst, true); }

 private:
  static constexpr std::size_t block = 4096;

  CLESPAN_HOST_CONTROL void write(const array_ref& dst, bool numbering) const {
    op_->run(*program_, "scan_blocks", blocks_,
             input_.arguments({reads(totals_), writes(dst), std::uint64_t{input_.size()},
                               static_cast<cl_int>(numbering)}));
  }

  const operation* op_;
  fused_input input_;
  std::size_t blocks_;
  compiled_program* program_;
  array_ref totals_;
};

}  // namespace clespan::detail
