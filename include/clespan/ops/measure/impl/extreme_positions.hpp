#pragma once

#include <vector>

#include <clespan/ops/measure/impl/labelled_objects.hpp>

namespace clespan::detail {

/// The z, y and x of each object's first least or greatest pixel, from the corner of its box. So
/// they do not depend on where in a volume the part lies that `objects` are in.
std::vector<object_values> extremes_within_boxes(const labelled_objects& objects,
                                                 const array_ref& values, bool greatest);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/extreme_positions.ipp>
#endif
