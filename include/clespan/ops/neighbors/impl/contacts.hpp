#pragma once

#include <cstddef>
#include <memory>

#include <clespan/engines/label_index.hpp>
#include <clespan/ops/neighbors/impl/graph_state.hpp>

namespace clespan::detail {

inline constexpr std::size_t contact_words = 8;  // as in contact_table.cl

/// The hash table of contacts, and one word more; nothing if there are no objects. If a shape is
/// `counted`, only faces whose first pixel lies within that count.
array_ref find_contacts(const operation& op, const label_index& index, const dims& counted = {});

/// The objects that share a face, without their ids.
device_graph touching_objects(const operation& op, const label_index& index);

std::shared_ptr<const graph_state> touching_graph(const operation& op, const label_index& index,
                                                  const pixel_size& pixel);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/neighbors/impl/contacts.ipp>
#endif
