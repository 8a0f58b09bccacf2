#pragma once

#include <cstdint>

#include <clespan/expr/expression.hpp>
#include <clespan/ops/flood/levels.hpp>
#include <clespan/ops/flood/relax.hpp>
#include <clespan/ops/reduce/engine.hpp>

namespace clespan {

/// Which way a reconstruction goes.
enum class reconstruction_method : std::uint8_t {
  dilation,  ///< High values spread under the mask.
  erosion    ///< Low values spread above it.
};

/// The choices of reconstruction().
struct reconstruction_options {
  reconstruction_method method = reconstruction_method::dilation;
  clespan::connectivity connectivity = clespan::connectivity::box;
};

namespace detail {

CLESPAN_HOST_CONTROL inline void reconstruct(const term& seed, const term& mask,
                                             const array_ref& dst,
                                             const reconstruction_options& options) {
  const operation op("reconstruction", dst);
  require_shape(op.name(), "mask", mask.extents(), seed.extents());
  require_shape(op.name(), "dst", dst.extents, seed.extents());
  if (dst.size() == 0) return;
  const bool dilates = options.method == reconstruction_method::dilation;
  const term trespasses = dilates ? seed > mask : seed < mask;
  if (const auto count = reduction(op, trespasses, statistic::sum).number<std::uint64_t>()) {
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

}  // namespace detail

/// Dilates `seed`, and cuts it down to `mask`, until nothing changes; or erodes and raises it. A
/// NaN in `mask` stays and lets nothing pass, and one in `seed` gives way to any number. Throws
/// shape_error if the shapes differ, and argument_error if `seed` starts beyond `mask`.
template <readable Seed, readable Mask, writable Dst>
void reconstruction(const Seed& seed, const Mask& mask, Dst&& dst,
                    const reconstruction_options& options = {}) {
  detail::require_spatial<Seed>();
  detail::require_same_rank<Seed, Mask>();
  detail::require_same_rank<Seed, Dst>();
  detail::reconstruct(detail::term_of(seed), detail::term_of(mask), detail::ref_of(dst), options);
}

/// As above, into a new array of the type that `fmax(seed, mask)` has.
template <readable Seed, readable Mask>
[[nodiscard]] auto reconstruction(const Seed& seed, const Mask& mask,
                                  const reconstruction_options& options = {}) {
  using common = detail::type_named<detail::common_type(detail::operand_type_of<Seed>(),
                                                        detail::operand_type_of<Mask>())>;
  auto dst = detail::create_result<common>("reconstruction", seed);
  clespan::reconstruction(seed, mask, dst, options);
  return dst;
}

}  // namespace clespan
