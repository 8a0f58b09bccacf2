#pragma once

#include <clespan/base/border.hpp>
#include <clespan/expr/store.hpp>

namespace clespan::detail {

/// Whether the options ask to leave NaN out of an array that can hold it.
bool skips_nan(const array_ref& src, const filter_options& options);

/// Throws argument_error if skips_nan(), for a filter whose weights cannot do without a pixel.
void refuse_skip_nan(const operation& op, const array_ref& src, const filter_options& options);

/// A weighted mean of one plain buffer into another.
using local_average = function_ref<void(const array_ref&, const array_ref&, const filter_options&)>;

/// `average` of the pixels of `src` that are not NaN, with their weights scaled to sum to 1. It is
/// NaN where there are none, and where none is missing it is exactly `average`. `slack` is by how
/// many units in the last place that can miss the value of a flat image.
term average_without_nan(const operation& op, const array_ref& src, pixel_type real,
                         const filter_options& options, cl_int slack, local_average average);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/missing.ipp>
#endif
