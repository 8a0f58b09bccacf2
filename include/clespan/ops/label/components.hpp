#pragma once

#include <cstdint>

#include <clespan/base/border.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
void connected_component_labeling(const filter_call& call, connectivity neighbors);
}  // namespace detail

/// Numbers the connected sets of non-zero pixels 1 to n, in the order of each one's first pixel
/// with x fastest; the background is 0. Different non-zero values are not told apart.
/// Throws shape_error if the shapes differ, and argument_error if `dst`'s type cannot hold n.
CLESPAN_OPERATION(connected_component_labeling, (const Src& src),
                  (connectivity neighbors = connectivity::box), batched<std::uint32_t>,
                  detail::connected_component_labeling, src, neighbors);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/label/impl/components.ipp>
#endif
