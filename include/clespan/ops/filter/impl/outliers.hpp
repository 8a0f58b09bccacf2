#pragma once

#include <optional>

#include <clespan/engines/range.hpp>

namespace clespan::detail {

/// The range of a plain buffer's pixels without the outliers, given that of its `finite` pixels.
/// Outliers are few, and lie further from the rest than the rest is wide. Nothing if there are
/// none, or if the rest is flat.
std::optional<value_range> range_without_outliers(const operation& op, const array_ref& src,
                                                  const value_range& finite);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/filter/impl/outliers.ipp>
#endif
