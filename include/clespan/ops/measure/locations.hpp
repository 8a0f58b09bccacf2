#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <clespan/frame/declare.hpp>
#include <clespan/ops/measure/label_statistics.hpp>

namespace clespan {

/// A box of pixel indices, in the order of the shape.
template <std::size_t Rank>
struct pixel_box {
  position<Rank> first;
  position<Rank> last;  ///< Included in the box.

  /// With `first`, what region() takes.
  [[nodiscard]] clespan::shape<Rank> shape() const {
    clespan::shape<Rank> extents;
    for (std::size_t axis = 0; axis < Rank; ++axis) extents[axis] = last[axis] - first[axis] + 1;
    return extents;
  }

  friend bool operator==(const pixel_box&, const pixel_box&) = default;
};

/// The choices of centroids_of_labels().
struct centroid_options {
  bool include_background = false;  ///< Whether the rows start at id 0, and not at 1.
};

namespace detail {

// These give a row of area 0 if there is no such pixel.
label_statistics<3> measure_foreground(call& call);
label_statistics<3> measure_label(call& call, std::uint64_t label_id);
void centroids_of_labels(call& call, const centroid_options& options);
void reduce_labels_to_centroids(call& call);

template <std::size_t Rank>
std::optional<pixel_box<Rank>> box_around(const label_statistics<3>& row) {
  if (row.area == 0) return std::nullopt;
  pixel_box<Rank> box;
  for (std::size_t axis = 0; axis < Rank; ++axis) {
    box.first[axis] = static_cast<std::size_t>(row.bbox_min[axis + 3 - Rank]);
    box.last[axis] = static_cast<std::size_t>(row.bbox_max[axis + 3 - Rank]);
  }
  return box;
}

}  // namespace detail

/// The least box around the pixels that are not 0; nothing if there is none.
template <readable Src>
[[nodiscard]] std::optional<pixel_box<Src::rank()>> bounding_box(const Src& src) {
  return detail::box_around<Src::rank()>(
      detail::run_for_answer("bounding_box", detail::measure_foreground, detail::spatial(src)));
}
CLESPAN_EXPLAIN_MISTAKES(bounding_box);

/// The least box around one label; nothing if it does not occur.
template <readable Labels>
[[nodiscard]] std::optional<pixel_box<Labels::rank()>> label_bounding_box(
    const Labels& labels, whole<std::uint64_t> label_id) {
  return detail::box_around<Labels::rank()>(detail::run_for_answer(
      "label_bounding_box", detail::measure_label, detail::as_labels(labels), label_id));
}
CLESPAN_EXPLAIN_MISTAKES(label_bounding_box);

/// One row for each id from 1 to the highest: the label's centroid in the order of the shape, or
/// NaN if it does not occur. Throws shape_error unless `dst` has that shape, and as
/// flag_existing_labels() does.
CLESPAN_OPERATION(centroids_of_labels, (const Src& labels), (const centroid_options& options = {}),
                  returns<float, 2>, detail::centroids_of_labels, as_labels(labels), options);

/// Each object's id at the pixel nearest to its centroid, which may lie outside it, and 0
/// elsewhere. A tie goes to the lower index. Of several on one pixel the highest id stays. Throws
/// as relabel_sequential() does.
CLESPAN_OPERATION(reduce_labels_to_centroids, (const Src& labels), (), returns<std::uint32_t>,
                  detail::reduce_labels_to_centroids, as_labels(labels));

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/locations.ipp>
#endif
