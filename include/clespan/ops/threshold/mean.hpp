#pragma once

#include <cstdint>

#include <clespan/frame/declare.hpp>
#include <clespan/ops/threshold/options.hpp>

namespace clespan {

namespace detail {
void threshold_mean(call& call, const term& mask);
}  // namespace detail

/// 1 where a pixel is strictly above the mean of the finite pixels, else 0. A flat image gives all
/// 0. Throws shape_error if the shapes differ.
CLESPAN_OPERATION(threshold_mean, (const Src& src), (const threshold_options& options = {}),
                  returns<std::uint8_t>, detail::threshold_mean, src, access::state(options.mask));

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/threshold/impl/mean.ipp>
#endif
