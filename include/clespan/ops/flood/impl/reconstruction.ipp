#pragma once

#include <cstdint>

#include <clespan/engines/reduction.hpp>
#include <clespan/engines/relax.hpp>
#include <clespan/frame/call.hpp>
#include <clespan/ops/flood/impl/levels.hpp>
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
  const term trespasses = dilates ? seed > mask : seed < mask;
  if (const auto count =
          reduction(op, trespasses, statistic::sum).whole_sum().as<std::uint64_t>()) {
    fail<argument_error>({op.name(), ": by ", dilates ? "dilation" : "erosion", ", seed cannot be ",
                          dilates ? "above" : "below", " mask, but is at ", count, " pixels"});
  }
  const level_code code(common_type(seed.operand(), mask.operand()), dilates);
  const array_ref floors = stored(op, code.encode(mask));
  const array_ref levels =
      stored(op, formula(code.type(), "max(a, b)", {code.encode(seed), floors}));
  relax(op, levels, floors, relaxation::to_floor, options.connectivity);
  store(op, code.decode(levels), dst, rounding::toward_zero);
}

}  // namespace clespan::detail
