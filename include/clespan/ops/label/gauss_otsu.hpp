#pragma once

#include <cstdint>

#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
void gauss_otsu_labeling(const filter_call& call, axis_values outline_sigma);
}  // namespace detail

/// gaussian_blur(), threshold_otsu() and connected_component_labeling() with connectivity::box, in
/// turn. The blur leaves NaN pixels out. Throws as they do.
CLESPAN_OPERATION(gauss_otsu_labeling, (const Src& src),
                  (const per_axis<double, Src::rank()>& outline_sigma = 0), returns<std::uint32_t>,
                  detail::gauss_otsu_labeling, src, outline_sigma);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/label/impl/gauss_otsu.ipp>
#endif
