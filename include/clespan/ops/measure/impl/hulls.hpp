#pragma once

#include <clespan/ops/measure/impl/labelled_objects.hpp>

namespace clespan::detail {

/// As in scikit-image, a hull goes through the middles of the pixels' faces, and holds the pixels
/// whose centres are in or on it. Diameters are those of the hull of these pixels.
struct object_hulls {
  object_values pixels;
  object_values widest;
  object_values narrowest;  // in a plane
};

/// The device finds the ends of each object's rows, and the host's threads wrap them. Throws
/// shape_error for an object of a volume that spans more than limit::hull_span pixels.
object_hulls measure_hulls(const labelled_objects& objects, bool with_diameters);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/hulls.ipp>
#endif
