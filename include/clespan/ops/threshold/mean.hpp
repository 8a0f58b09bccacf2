#pragma once

#include <cstdint>

#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
void threshold_mean(call& call);
}  // namespace detail

/// 1 where a pixel is strictly above the mean of the finite pixels, else 0. A flat image gives all
/// 0. Throws shape_error if the shapes differ.
CLESPAN_OPERATION(threshold_mean, (const Src& src), (), returns<std::uint8_t>,
                  detail::threshold_mean, src);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/threshold/impl/mean.ipp>
#endif
