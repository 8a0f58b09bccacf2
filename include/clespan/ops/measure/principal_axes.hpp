#pragma once

#include <cstddef>

#include <clespan/ops/measure/label_statistics.hpp>

namespace clespan::detail {

using matrix3 = extended_label_statistics<3>::matrix;

/// Fills the last `rank` axes of a row from its covariance.
void find_principal_axes(extended_label_statistics<3>& row, std::size_t rank);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/principal_axes.ipp>
#endif
