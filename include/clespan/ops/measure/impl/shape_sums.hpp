#pragma once

#include <vector>

#include <clespan/engines/label_index.hpp>
#include <clespan/ops/measure/impl/pixel_size.hpp>
#include <clespan/ops/measure/label_statistics.hpp>

namespace clespan::detail {

/// A row for each label. `intensity` is a plain buffer; if it is null, the rows get only what
/// read_geometry() gives, and the distances to the centroid.
std::vector<extended_label_statistics<3>> measure_shapes(const operation& op,
                                                         const label_index& index,
                                                         const array_ref* intensity,
                                                         const pixel_size& pixel,
                                                         bool with_background);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/shape_sums.ipp>
#endif
