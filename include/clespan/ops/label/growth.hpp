#pragma once

#include <cstdint>

#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
void dilate_labels(const filter_call& call, int radius);
void extend_labeling_via_voronoi(const filter_call& call);
}  // namespace detail

/// Grows the labels into the background by `radius` steps. In a step, each 0 takes the largest
/// label among its neighbours: 8 or 26 of them in the first, 4 or 6 in the second, and so on, which
/// makes an octagon of a point. Throws shape_error if the shapes differ, and argument_error for a
/// negative radius or label, or if `dst`'s type cannot hold the labels.
CLESPAN_OPERATION(dilate_labels, (const Src& src), (whole<int> radius = 2), returns<std::uint32_t>,
                  detail::dilate_labels, as_labels(src), radius);

/// As dilate_labels(), until no background is left. An image without labels stays 0.
CLESPAN_OPERATION(extend_labeling_via_voronoi, (const Src& src), (), returns<std::uint32_t>,
                  detail::extend_labeling_via_voronoi, as_labels(src));

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/label/impl/growth.ipp>
#endif
