#pragma once

#include <cstddef>

#include <clespan/base/config.hpp>
#include <clespan/base/shape.hpp>
#include <clespan/ops/measure/label_statistics.hpp>

namespace clespan::detail {

using matrix3 = extended_label_statistics<3>::matrix;

/// Fills the last `rank` principal axes of a row from its covariance. The object extends along
/// `axes` of those; the others follow with a length of 0.
void find_principal_axes(extended_label_statistics<3>& row, const dims& axes, std::size_t rank);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/principal_axes.ipp>
#endif
