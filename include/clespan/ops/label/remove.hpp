#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>

#include <clespan/frame/declare.hpp>
#include <clespan/ops/label/ids.hpp>

namespace clespan {

/// The choices of remove_labels_on_edges().
template <std::size_t Rank>
struct edge_removal_options {
  per_axis<bool, Rank> axes = true;  ///< Whose ends count: `{false, true, true}` leaves z out.
  label_ids ids = label_ids::renumber;
};

namespace detail {

inline constexpr double any_size = std::numeric_limits<double>::infinity();

/// Throws argument_error unless they are numbers, the lower one first.
void require_bounds(std::string_view name, double least, double greatest);

void keep_sizes(call& call, double least, double greatest, label_ids ids);
void remove_labels_on_edges(call& call, std::span<const bool> axes, label_ids ids);
void remove_labels(call& call, const term& list, label_ids ids);
void keep_values(call& call, const term& values, const scalar& least, const scalar& greatest,
                 bool within, label_ids ids);

template <class Vector>
const Vector& vector_by_id(const Vector& values) {
  static_assert(
      Vector::rank() == 1,
      "clespan: give a vector with an entry for each id, such as read_map_values() makes");
  return values;
}

}  // namespace detail

/// Keeps the objects of `minimum_size` to `maximum_size` pixels, both included. Throws shape_error
/// if the shapes differ, and argument_error for bounds that are NaN or in the wrong order, a label
/// that is negative or above 2^32 - 1, or a `dst` whose type cannot hold the labels.
CLESPAN_OPERATION(filter_label_by_size, (const Src& src),
                  (double minimum_size, double maximum_size, const removal_options& options = {}),
                  batched<std::uint32_t>, detail::keep_sizes, as_labels(src), minimum_size,
                  maximum_size, options.ids);

/// The same as filter_label_by_size().
CLESPAN_OPERATION(exclude_labels_outside_size_range, (const Src& src),
                  (double minimum_size, double maximum_size, const removal_options& options = {}),
                  batched<std::uint32_t>, detail::keep_sizes, as_labels(src), minimum_size,
                  maximum_size, options.ids);

/// Removes the objects of fewer than `minimum_size` pixels. Throws as filter_label_by_size() does.
CLESPAN_OPERATION(remove_small_labels, (const Src& src),
                  (double minimum_size, const removal_options& options = {}),
                  batched<std::uint32_t>, detail::keep_sizes, as_labels(src), minimum_size,
                  any_size, options.ids);

/// The same as remove_small_labels().
CLESPAN_OPERATION(exclude_small_labels, (const Src& src),
                  (double minimum_size, const removal_options& options = {}),
                  batched<std::uint32_t>, detail::keep_sizes, as_labels(src), minimum_size,
                  any_size, options.ids);

/// Removes the objects of more than `maximum_size` pixels. Throws as filter_label_by_size() does.
CLESPAN_OPERATION(remove_large_labels, (const Src& src),
                  (double maximum_size, const removal_options& options = {}),
                  batched<std::uint32_t>, detail::keep_sizes, as_labels(src), -any_size,
                  maximum_size, options.ids);

/// The same as remove_large_labels().
CLESPAN_OPERATION(exclude_large_labels, (const Src& src),
                  (double maximum_size, const removal_options& options = {}),
                  batched<std::uint32_t>, detail::keep_sizes, as_labels(src), -any_size,
                  maximum_size, options.ids);

/// Removes the objects with a pixel at either end of an axis. An axis of extent 1 does not count.
/// Throws as filter_label_by_size() does.
CLESPAN_OPERATION(remove_labels_on_edges, (const Src& src),
                  (const edge_removal_options<Src::rank()>& options = {}), batched<std::uint32_t>,
                  detail::remove_labels_on_edges, as_labels(src), options.axes, options.ids);

/// The same as remove_labels_on_edges().
CLESPAN_OPERATION(exclude_labels_on_edges, (const Src& src),
                  (const edge_removal_options<Src::rank()>& options = {}), batched<std::uint32_t>,
                  detail::remove_labels_on_edges, as_labels(src), options.axes, options.ids);

/// Removes the objects for which `list(id)` is not 0. Throws shape_error if `list` is too short for
/// the highest id, and as filter_label_by_size() does.
CLESPAN_OPERATION(remove_labels, (const Src& src, const readable_or_frames auto& list),
                  (const removal_options& options = {}), returns<std::uint32_t>,
                  detail::remove_labels, as_labels(src), vector_by_id(list), options.ids);

/// The same as remove_labels().
CLESPAN_OPERATION(exclude_labels, (const Src& src, const readable_or_frames auto& list),
                  (const removal_options& options = {}), returns<std::uint32_t>,
                  detail::remove_labels, as_labels(src), vector_by_id(list), options.ids);

/// Keeps the objects for which `values(id)` is from `min_value` to `max_value`, both included; NaN
/// is not. Throws as remove_labels() does.
CLESPAN_OPERATION(remove_labels_with_map_values_out_of_range,
                  (const Src& src, const readable_or_frames auto& values),
                  (const detail::scalar& min_value, const detail::scalar& max_value,
                   const removal_options& options = {}),
                  returns<std::uint32_t>, detail::keep_values, as_labels(src), vector_by_id(values),
                  min_value, max_value, true, options.ids);

/// Removes the objects that remove_labels_with_map_values_out_of_range() keeps.
CLESPAN_OPERATION(remove_labels_with_map_values_within_range,
                  (const Src& src, const readable_or_frames auto& values),
                  (const detail::scalar& min_value, const detail::scalar& max_value,
                   const removal_options& options = {}),
                  returns<std::uint32_t>, detail::keep_values, as_labels(src), vector_by_id(values),
                  min_value, max_value, false, options.ids);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/label/impl/remove.ipp>
#endif
