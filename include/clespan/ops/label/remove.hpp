#pragma once

#include <cstdint>

#include <clespan/ops/label/per_object.hpp>
#include <clespan/ops/label/removal.hpp>

namespace clespan {

/// Keeps the objects of `minimum_size` to `maximum_size` pixels, both included. Throws shape_error
/// if the shapes differ, and argument_error for bounds that are NaN or in the wrong order, a label
/// that is negative or above 2^32 - 1, or a `dst` whose type cannot hold the labels.
template <readable Src, writable Dst>
void filter_label_by_size(const Src& src, Dst&& dst, double minimum_size, double maximum_size,
                          const removal_options& options = {}) {
  detail::per_object<void>("filter_label_by_size", src,
                           detail::size_filter{minimum_size, maximum_size, options}, dst);
}
/// As above, into new uint32 labels.
template <readable Src>
[[nodiscard]] auto filter_label_by_size(const Src& src, double minimum_size, double maximum_size,
                                        const removal_options& options = {}) {
  return detail::per_object<std::uint32_t>(
      "filter_label_by_size", src, detail::size_filter{minimum_size, maximum_size, options});
}

/// Removes the objects of fewer than `minimum_size` pixels. Throws as filter_label_by_size() does.
template <readable Src, writable Dst>
void remove_small_labels(const Src& src, Dst&& dst, double minimum_size,
                         const removal_options& options = {}) {
  detail::per_object<void>("remove_small_labels", src,
                           detail::size_filter{minimum_size, detail::any_size, options}, dst);
}
/// As above, into new uint32 labels.
template <readable Src>
[[nodiscard]] auto remove_small_labels(const Src& src, double minimum_size,
                                       const removal_options& options = {}) {
  return detail::per_object<std::uint32_t>(
      "remove_small_labels", src, detail::size_filter{minimum_size, detail::any_size, options});
}

/// Removes the objects of more than `maximum_size` pixels. Throws as filter_label_by_size() does.
template <readable Src, writable Dst>
void remove_large_labels(const Src& src, Dst&& dst, double maximum_size,
                         const removal_options& options = {}) {
  detail::per_object<void>("remove_large_labels", src,
                           detail::size_filter{-detail::any_size, maximum_size, options}, dst);
}
/// As above, into new uint32 labels.
template <readable Src>
[[nodiscard]] auto remove_large_labels(const Src& src, double maximum_size,
                                       const removal_options& options = {}) {
  return detail::per_object<std::uint32_t>(
      "remove_large_labels", src, detail::size_filter{-detail::any_size, maximum_size, options});
}

/// Removes the objects with a pixel at either end of an axis. An axis of extent 1 does not count.
/// Throws as filter_label_by_size() does.
template <readable Src, writable Dst>
void remove_labels_on_edges(const Src& src, Dst&& dst,
                            const edge_removal_options<Src::rank()>& options = {}) {
  detail::per_object<void>("remove_labels_on_edges", src, detail::edge_filter(options), dst);
}
/// As above, into new uint32 labels.
template <readable Src>
[[nodiscard]] auto remove_labels_on_edges(const Src& src,
                                          const edge_removal_options<Src::rank()>& options = {}) {
  return detail::per_object<std::uint32_t>("remove_labels_on_edges", src,
                                           detail::edge_filter(options));
}

/// Removes the objects for which `list(id)` is not 0. Throws shape_error if `list` is too short for
/// the highest id, and as filter_label_by_size() does.
template <readable Src, readable List, writable Dst>
void remove_labels(const Src& src, const List& list, Dst&& dst,
                   const removal_options& options = {}) {
  detail::per_object<void>(
      "remove_labels", src,
      detail::value_filter{"list", detail::vector_by_id(list), 0, 0, true, options}, dst);
}
/// As above, into new uint32 labels.
template <readable Src, readable List>
[[nodiscard]] auto remove_labels(const Src& src, const List& list,
                                 const removal_options& options = {}) {
  return detail::per_object<std::uint32_t>(
      "remove_labels", src,
      detail::value_filter{"list", detail::vector_by_id(list), 0, 0, true, options});
}

/// Keeps the objects for which `values(id)` is from `min_value` to `max_value`, both included; NaN
/// is not. Throws as remove_labels() does.
template <readable Src, readable Values, writable Dst>
void remove_labels_with_map_values_out_of_range(const Src& src, const Values& values, Dst&& dst,
                                                const detail::scalar& min_value,
                                                const detail::scalar& max_value,
                                                const removal_options& options = {}) {
  detail::per_object<void>("remove_labels_with_map_values_out_of_range", src,
                           detail::value_filter{"values", detail::vector_by_id(values), min_value,
                                                max_value, true, options},
                           dst);
}
/// As above, into new uint32 labels.
template <readable Src, readable Values>
[[nodiscard]] auto remove_labels_with_map_values_out_of_range(const Src& src, const Values& values,
                                                              const detail::scalar& min_value,
                                                              const detail::scalar& max_value,
                                                              const removal_options& options = {}) {
  return detail::per_object<std::uint32_t>(
      "remove_labels_with_map_values_out_of_range", src,
      detail::value_filter{"values", detail::vector_by_id(values), min_value, max_value, true,
                           options});
}

/// Removes the objects that remove_labels_with_map_values_out_of_range() keeps.
template <readable Src, readable Values, writable Dst>
void remove_labels_with_map_values_within_range(const Src& src, const Values& values, Dst&& dst,
                                                const detail::scalar& min_value,
                                                const detail::scalar& max_value,
                                                const removal_options& options = {}) {
  detail::per_object<void>("remove_labels_with_map_values_within_range", src,
                           detail::value_filter{"values", detail::vector_by_id(values), min_value,
                                                max_value, false, options},
                           dst);
}
/// As above, into new uint32 labels.
template <readable Src, readable Values>
[[nodiscard]] auto remove_labels_with_map_values_within_range(const Src& src, const Values& values,
                                                              const detail::scalar& min_value,
                                                              const detail::scalar& max_value,
                                                              const removal_options& options = {}) {
  return detail::per_object<std::uint32_t>(
      "remove_labels_with_map_values_within_range", src,
      detail::value_filter{"values", detail::vector_by_id(values), min_value, max_value, false,
                           options});
}

/// The same as filter_label_by_size().
template <readable Src, writable Dst>
void exclude_labels_outside_size_range(const Src& src, Dst&& dst, double minimum_size,
                                       double maximum_size, const removal_options& options = {}) {
  detail::per_object<void>("exclude_labels_outside_size_range", src,
                           detail::size_filter{minimum_size, maximum_size, options}, dst);
}
/// As above, into new uint32 labels.
template <readable Src>
[[nodiscard]] auto exclude_labels_outside_size_range(const Src& src, double minimum_size,
                                                     double maximum_size,
                                                     const removal_options& options = {}) {
  return detail::per_object<std::uint32_t>(
      "exclude_labels_outside_size_range", src,
      detail::size_filter{minimum_size, maximum_size, options});
}

/// The same as remove_small_labels().
template <readable Src, writable Dst>
void exclude_small_labels(const Src& src, Dst&& dst, double minimum_size,
                          const removal_options& options = {}) {
  detail::per_object<void>("exclude_small_labels", src,
                           detail::size_filter{minimum_size, detail::any_size, options}, dst);
}
/// As above, into new uint32 labels.
template <readable Src>
[[nodiscard]] auto exclude_small_labels(const Src& src, double minimum_size,
                                        const removal_options& options = {}) {
  return detail::per_object<std::uint32_t>(
      "exclude_small_labels", src, detail::size_filter{minimum_size, detail::any_size, options});
}

/// The same as remove_large_labels().
template <readable Src, writable Dst>
void exclude_large_labels(const Src& src, Dst&& dst, double maximum_size,
                          const removal_options& options = {}) {
  detail::per_object<void>("exclude_large_labels", src,
                           detail::size_filter{-detail::any_size, maximum_size, options}, dst);
}
/// As above, into new uint32 labels.
template <readable Src>
[[nodiscard]] auto exclude_large_labels(const Src& src, double maximum_size,
                                        const removal_options& options = {}) {
  return detail::per_object<std::uint32_t>(
      "exclude_large_labels", src, detail::size_filter{-detail::any_size, maximum_size, options});
}

/// The same as remove_labels_on_edges().
template <readable Src, writable Dst>
void exclude_labels_on_edges(const Src& src, Dst&& dst,
                             const edge_removal_options<Src::rank()>& options = {}) {
  detail::per_object<void>("exclude_labels_on_edges", src, detail::edge_filter(options), dst);
}
/// As above, into new uint32 labels.
template <readable Src>
[[nodiscard]] auto exclude_labels_on_edges(const Src& src,
                                           const edge_removal_options<Src::rank()>& options = {}) {
  return detail::per_object<std::uint32_t>("exclude_labels_on_edges", src,
                                           detail::edge_filter(options));
}

/// The same as remove_labels().
template <readable Src, readable List, writable Dst>
void exclude_labels(const Src& src, const List& list, Dst&& dst,
                    const removal_options& options = {}) {
  detail::per_object<void>(
      "exclude_labels", src,
      detail::value_filter{"list", detail::vector_by_id(list), 0, 0, true, options}, dst);
}
/// As above, into new uint32 labels.
template <readable Src, readable List>
[[nodiscard]] auto exclude_labels(const Src& src, const List& list,
                                  const removal_options& options = {}) {
  return detail::per_object<std::uint32_t>(
      "exclude_labels", src,
      detail::value_filter{"list", detail::vector_by_id(list), 0, 0, true, options});
}

}  // namespace clespan
