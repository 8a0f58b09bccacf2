#pragma once

#include <cstdint>

#include <clespan/engines/scan.hpp>

namespace clespan::detail {

CLESPAN_DECL prefix_sums::prefix_sums(const operation& op, const term& values)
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

CLESPAN_DECL std::uint32_t prefix_sums::total() const {
  return download<std::uint32_t>(op_->line(), box_of(totals_, {blocks_}, {1}, op_->name()))[0];
}

CLESPAN_DECL void prefix_sums::write(const array_ref& dst, cl_int numbering) const {
  op_->run(
      *program_, "scan_blocks", blocks_,
      input_.arguments({reads(totals_), writes(dst), std::uint64_t{input_.size()}, numbering}));
}

}  // namespace clespan::detail
