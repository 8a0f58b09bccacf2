#pragma once

#include <cstdint>
#include <type_traits>

#include <clespan/base/border.hpp>
#include <clespan/frame/declare.hpp>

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

void reconstruction(call& call, const term& mask, const reconstruction_options& options);

template <class Seed, class Mask>
using reconstructed = type_named<common_type(operand_type_of<Seed>(), operand_type_of<Mask>())>;

}  // namespace detail

/// Dilates `seed`, and cuts it down to `mask`, until nothing changes; or erodes and raises it. The
/// result has the type of `fmax(seed, mask)`. A NaN in `mask` stays and lets nothing pass, and one
/// in `seed` gives way to any number. Throws shape_error if the shapes differ, and argument_error
/// if `seed` starts beyond `mask`.
CLESPAN_OPERATION(reconstruction, (const Src& seed, const readable_or_frames auto& mask),
                  (const reconstruction_options& options = {}),
                  returns<reconstructed<Src, std::remove_cvref_t<decltype(mask)>>>,
                  detail::reconstruction, spatial(seed), of_rank_of<Src>(mask), options);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/flood/impl/reconstruction.ipp>
#endif
