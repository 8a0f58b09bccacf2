#pragma once

#include <clespan/frame/call.hpp>
#include <clespan/ops/flood/impl/stages.hpp>
#include <clespan/ops/flood/reconstruction.hpp>

namespace clespan::detail {

CLESPAN_DECL void reconstruction(call& call, const term& mask,
                                 const reconstruction_options& options) {
  call.needs_whole_image();
  const operation& op = call.op;
  const term& seed = call.values();
  require_shape(op.name(), "mask", mask.extents(), seed.extents());
  const array_ref& dst = call.dst();
  if (dst.size() == 0) return;
  const bool dilates = options.method == reconstruction_method::dilation;
  const level_code code(common_type(seed.operand(), mask.operand()), dilates);
  const auto [levels, floors] = begin_reconstruction(op, code, seed, mask, dilates);
  relax(op, levels, floors, relaxation::to_floor, options.connectivity);
  store(op, code.decode(levels), dst, rounding::toward_zero);
}

}  // namespace clespan::detail
