#pragma once

#include <cstdint>

#include <clespan/ops/flood/reconstruction.hpp>

namespace clespan::detail {

CLESPAN_DECL void reconstruct(const term& seed, const term& mask, const array_ref& dst,
                              const reconstruction_options& options) {
  const operation op("reconstruction", dst);
  require_shape(op.name(), "mask", mask.extents(), seed.extents());
  require_shape(op.name(), "dst", dst.extents, seed.extents());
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
