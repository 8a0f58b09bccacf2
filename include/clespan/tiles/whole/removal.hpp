#pragma once

// Removing and renumbering the objects of a volume, as in an array. Each operation looks at the
// labels at once, in one pass, and stores nothing.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <clespan/ops/label/relabel.hpp>
#include <clespan/ops/label/remove.hpp>
#include <clespan/tiles/whole/tiled_volume.hpp>

namespace clespan {

namespace detail {
volume_state keep_sizes_in(std::string_view name, const volume_state& labels, double least,
                           double greatest, label_ids ids);
volume_state remove_on_edges_of(std::string_view name, const volume_state& labels,
                                std::span<const bool> axes, label_ids ids);
/// Keeps the objects whose entry in `by_id` is, or else is not, from `least` to `greatest`.
volume_state keep_values_in(std::string_view name, const volume_state& labels, const term& by_id,
                            const scalar& least, const scalar& greatest, bool within,
                            label_ids ids);
}  // namespace detail

/// Declares `name` for labels in tiles, which gives `body` its name, the labels and the arguments.
#define CLESPAN_TILED_REMOVAL(name, parameters, body, ...)                                 \
  template <class T, std::size_t Rank>                                                     \
  [[nodiscard]] tiled_volume<std::uint32_t, Rank> name(                                    \
      const tiled_volume<T, Rank>& src CLESPAN_THEN parameters) {                          \
    using namespace detail;                                                                \
    return volume_of<std::uint32_t, Rank>(body(#name, labels_state_of(src), __VA_ARGS__)); \
  }                                                                                        \
  static_assert(true)

CLESPAN_TILED_REMOVAL(relabel_sequential, (), keep_sizes_in, -any_size, any_size,
                      label_ids::renumber);
CLESPAN_TILED_REMOVAL(filter_label_by_size,
                      (double minimum_size, double maximum_size,
                       const removal_options& options = {}),
                      keep_sizes_in, minimum_size, maximum_size, options.ids);
CLESPAN_TILED_REMOVAL(exclude_labels_outside_size_range,
                      (double minimum_size, double maximum_size,
                       const removal_options& options = {}),
                      keep_sizes_in, minimum_size, maximum_size, options.ids);
CLESPAN_TILED_REMOVAL(remove_small_labels,
                      (double minimum_size, const removal_options& options = {}), keep_sizes_in,
                      minimum_size, any_size, options.ids);
CLESPAN_TILED_REMOVAL(exclude_small_labels,
                      (double minimum_size, const removal_options& options = {}), keep_sizes_in,
                      minimum_size, any_size, options.ids);
CLESPAN_TILED_REMOVAL(remove_large_labels,
                      (double maximum_size, const removal_options& options = {}), keep_sizes_in,
                      -any_size, maximum_size, options.ids);
CLESPAN_TILED_REMOVAL(exclude_large_labels,
                      (double maximum_size, const removal_options& options = {}), keep_sizes_in,
                      -any_size, maximum_size, options.ids);
CLESPAN_TILED_REMOVAL(remove_labels_on_edges,
                      (const edge_removal_options<tiled_volume<T, Rank>::rank()>& options = {}),
                      remove_on_edges_of, options.axes.values(), options.ids);
CLESPAN_TILED_REMOVAL(exclude_labels_on_edges,
                      (const edge_removal_options<tiled_volume<T, Rank>::rank()>& options = {}),
                      remove_on_edges_of, options.axes.values(), options.ids);
CLESPAN_TILED_REMOVAL(remove_labels,
                      (const readable auto& list, const removal_options& options = {}),
                      keep_values_in, term_of(vector_by_id(list)), 0, 0, true, options.ids);
CLESPAN_TILED_REMOVAL(exclude_labels,
                      (const readable auto& list, const removal_options& options = {}),
                      keep_values_in, term_of(vector_by_id(list)), 0, 0, true, options.ids);
CLESPAN_TILED_REMOVAL(remove_labels_with_map_values_out_of_range,
                      (const readable auto& values, const detail::scalar& min_value,
                       const detail::scalar& max_value, const removal_options& options = {}),
                      keep_values_in, term_of(vector_by_id(values)), min_value, max_value, true,
                      options.ids);
CLESPAN_TILED_REMOVAL(remove_labels_with_map_values_within_range,
                      (const readable auto& values, const detail::scalar& min_value,
                       const detail::scalar& max_value, const removal_options& options = {}),
                      keep_values_in, term_of(vector_by_id(values)), min_value, max_value, false,
                      options.ids);
#undef CLESPAN_TILED_REMOVAL

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/whole/impl/removal.ipp>
#endif
