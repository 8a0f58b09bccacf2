#pragma once

#include <cstdint>

#include <clespan/engines/reduction.hpp>
#include <clespan/engines/relax.hpp>
#include <clespan/expr/expression.hpp>
#include <clespan/expr/store.hpp>
#include <clespan/ops/flood/levels.hpp>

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

void reconstruct(const term& seed, const term& mask, const array_ref& dst,
                 const reconstruction_options& options);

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

#if CLESPAN_WITH_BODIES
#include <clespan/ops/flood/impl/reconstruction.ipp>
#endif
