#pragma once

#include <clespan/engines/label_index.hpp>
#include <clespan/ops/label/ids.hpp>

namespace clespan::detail {

/// Adds a value for each object to a vector of uint32 zeros, by rank.
using object_measure = function_ref<void(const label_index&, const array_ref&)>;

/// Keeps the objects whose value is from `least` to `greatest`, in all frames at once and without
/// waiting for the device. Returns false, and does nothing, unless notes say that the labels run
/// from 1 to n.
bool try_keeping_numbered(call& call, object_measure measure, double least, double greatest,
                          label_ids ids);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/label/impl/numbered_removal.ipp>
#endif
