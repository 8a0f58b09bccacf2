#pragma once

#include <span>
#include <string_view>
#include <vector>

#include <clespan/launch/operation.hpp>
#include <clespan/ops/measure/label_statistics.hpp>
#include <clespan/tiles/whole/joined.hpp>

namespace clespan::detail {

/// Takes one box of each input, as plain buffers, and the places of the objects that it is for.
using batch_visitor = function_ref<void(const operation&, std::span<const array_ref>, const dims&)>;

/// Visits boxes that hold whole objects, so that one member sees each of `objects` once. A box has
/// all the axes that count in the volume. Throws out_of_memory, which names `purpose`, if the box
/// of a single object does not fit.
void for_each_batch(std::string_view name, std::string_view purpose,
                    const std::vector<named_volume>& inputs,
                    const std::vector<label_statistics<3>>& objects, batch_visitor visit);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/whole/impl/object_batches.ipp>
#endif
