#pragma once

#include <clespan/ops/measure/impl/labelled_objects.hpp>

namespace clespan::detail {

struct object_outlines {
  object_values crofton;  // the perimeter in a plane, and the surface in a volume
  object_values euler_number;
  object_values path;  // through the centres of a plane's edge pixels
};

/// By kernels/measure/outline.cl. The path is 0 unless it is asked for.
object_outlines measure_outlines(const labelled_objects& objects, bool with_path);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/outlines.ipp>
#endif
