#pragma once

#include <string_view>

#include <clespan/frame/filter_call.hpp>

namespace clespan::detail {

cl_uint checked_steps(const operation& op, std::string_view name, int steps);

/// The source as a plain uint32 buffer, not to be written. Throws argument_error if it holds a
/// value that is no label.
array_ref source_labels(const filter_call& call);

/// As filter_call::write_as() for uint32, but labels that `dst` cannot hold are an argument_error.
void write_labels(const filter_call& call, function_ref<void(const array_ref&)> fill);

/// Writes the source, grown by some steps.
void write_grown(const filter_call& call, cl_uint steps);

/// Writes the objects of `labels`, numbered 1 to n in the order of their ids.
void write_sequential(const operation& op, const array_ref& labels, const array_ref& dst);

/// Clears the uint32 labels where `mask` is 0.
void keep_within(const operation& op, const array_ref& mask, const array_ref& labels);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/label/impl/label_filter.ipp>
#endif
