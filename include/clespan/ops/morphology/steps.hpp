#pragma once

#include <cstdint>
#include <span>

#include <clespan/engines/summaries.hpp>
#include <clespan/engines/window.hpp>
#include <clespan/expr/combine.hpp>

namespace clespan::detail {

enum class morphology : std::uint8_t { erode, dilate, open, close };

void morph_gray(const filter_call& call, morphology what, std::span<const double> radii,
                connectivity shape, const filter_options& options);

void morph_binary(const filter_call& call, morphology what, std::span<const double> radii,
                  connectivity shape, const filter_options& options);

/// The distance between an image and its opening or closing.
void morph_hat(const filter_call& call, morphology what, std::span<const double> radii,
               connectivity shape, const filter_options& options);

/// The second step mirrors the footprint, or a lopsided one would shift the image.
void morph_by_array(const filter_call& call, morphology what, const array_ref& array,
                    const filter_options& options);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/morphology/impl/steps.ipp>
#endif
