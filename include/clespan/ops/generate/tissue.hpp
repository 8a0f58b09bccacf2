#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <clespan/frame/declare.hpp>

namespace clespan {

/// Of artificial_tissue().
struct tissue_options {
  std::uint64_t seed = 0;  ///< Another gives another tissue.
};

namespace detail {
void artificial_tissue(call& user, axis_values delta, axis_values sigma,
                       const tissue_options& options);
}  // namespace detail

/// Fills `dst` with labelled cells. Their seeds lie on a grid of spacing `delta`, with odd rows
/// shifted by half a cell along x, and stray from it by normal deviates of `sigma` pixels. A pixel
/// takes the label of the nearest seed in steps that alternate between box and cross, and the
/// larger at a tie. Throws argument_error if a `delta` is below 1, a `sigma` is negative, or the
/// labels do not fit.
template <writable Dst>
void artificial_tissue(
    Dst&& dst, const std::type_identity_t<per_axis<double, detail::rank_of<Dst>>>& delta = 10,
    const std::type_identity_t<per_axis<double, detail::rank_of<Dst>>>& sigma = 3,
    const tissue_options& options = {}) {
  detail::require_spatial<Dst>();
  static_assert(std::is_integral_v<detail::pixel_of<Dst>>, "clespan: labels are integers");
  detail::run_in_place("artificial_tissue", detail::artificial_tissue, dst, delta, sigma, options);
}

/// As above, into a new uint32 array on the default device.
template <std::size_t Rank>
[[nodiscard]] auto artificial_tissue(const shape<Rank>& extents,
                                     const std::type_identity_t<per_axis<double, Rank>>& delta = 10,
                                     const std::type_identity_t<per_axis<double, Rank>>& sigma = 3,
                                     const tissue_options& options = {}) {
  auto dst = create<std::uint32_t>(extents);
  clespan::artificial_tissue(dst, delta, sigma, options);
  return dst;
}
CLESPAN_EXPLAIN_MISTAKES(artificial_tissue);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/generate/impl/tissue.ipp>
#endif
