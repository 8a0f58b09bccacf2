#pragma once

#include <cstddef>
#include <cstdint>

#include <clespan/ops/label/per_object.hpp>
#include <clespan/ops/neighbors/graph.hpp>

namespace clespan {
namespace detail {

inline constexpr std::size_t contact_words = 8;  // as in contact_table.cl

/// The hash table of contacts, and one word more; nothing if there are no objects.
array_ref find_contacts(const operation& op, const label_index& index);

/// The objects that share a face, without their ids.
device_graph touching_objects(const operation& op, const label_index& index);

neighbor_graph touching_graph(const operation& op, const label_index& index,
                              const voxel_spacing& spacing = {});

/// The other objects within `radius` of the symmetric `steps`; `radius` is at least 1.
key_lists within_steps(const operation& op, const key_lists& steps, std::int64_t radius);

void merge_touching(const operation& op, const label_index& index, const array_ref& dst);

}  // namespace detail

/// The graph of the objects that share a face: pixels next to each other along one axis. Time and
/// memory grow with the pixels and the contacts, whatever the ids.
/// Throws argument_error for a label below 0 or above 2^32 - 1.
template <readable Labels>
[[nodiscard]] neighbor_graph touching_neighbors(const Labels& labels,
                                                const neighbor_options& options = {}) {
  detail::require_labels<Labels>();
  const detail::array_ref& in = detail::ref_of(labels);
  const detail::operation op("touching_neighbors", in);
  return detail::touching_graph(op, detail::label_index(op, in), options.spacing);
}

/// Gives one label to all objects that touch, directly or through others. The groups are numbered
/// 1 to n in the order of their least ids, in `dst` or new uint32 labels.
/// Throws argument_error if `dst`'s type cannot hold n.
template <readable Labels, writable... Dst>
[[nodiscard]] auto merge_touching_labels(const Labels& labels, Dst&&... dst) {
  return detail::per_object<std::uint32_t>(
      "merge_touching_labels", labels, [](const auto&... step) { detail::merge_touching(step...); },
      dst...);
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/neighbors/impl/touching.ipp>
#endif
