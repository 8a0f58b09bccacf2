#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include <clespan/engines/scatter.hpp>
#include <clespan/expr/expression.hpp>
#include <clespan/expr/store.hpp>
#include <clespan/launch/sized_output.hpp>
#include <clespan/ops/label/per_object.hpp>
#include <clespan/ops/measure/host_values.hpp>
#include <clespan/ops/measure/record_reader.hpp>
#include <clespan/ops/measure/statistics.hpp>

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

/// The row of the pixels where a comparison holds, which has area 0 if there is none.
label_statistics<3> measure_where(std::string_view name, const term& comparison);

template <std::size_t Rank>
std::optional<pixel_box<Rank>> box_where(std::string_view name, const term& comparison) {
  const label_statistics<3> row = measure_where(name, comparison);
  if (row.area == 0) return std::nullopt;
  pixel_box<Rank> box;
  for (std::size_t axis = 0; axis < Rank; ++axis) {
    box.first[axis] = static_cast<std::size_t>(row.bbox_min[axis + 3 - Rank]);
    box.last[axis] = static_cast<std::size_t>(row.bbox_max[axis + 3 - Rank]);
  }
  return box;
}

/// One row of coordinates for each rank, with zeros for a background that was not measured.
std::vector<double> centroids_by_rank(const operation& op, const label_index& index,
                                      bool with_background);

array_ref list_centroids(const array_ref& labels, const sized_output& output,
                         const centroid_options& options);

struct centroid_painter {
  void operator()(const operation& op, const label_index& index, const array_ref& dst) const;
};

}  // namespace detail

/// The least box around the pixels that are not 0; nothing if there is none.
template <readable Src>
[[nodiscard]] std::optional<pixel_box<Src::rank()>> bounding_box(const Src& src) {
  detail::require_spatial<Src>();
  return detail::box_where<Src::rank()>("bounding_box", detail::term_of(src) != 0);
}

/// The least box around one label; nothing if it does not occur.
template <readable Labels>
[[nodiscard]] std::optional<pixel_box<Labels::rank()>> label_bounding_box(const Labels& labels,
                                                                          std::uint64_t label_id) {
  detail::require_labels<Labels>();
  return detail::box_where<Labels::rank()>("label_bounding_box",
                                           detail::term_of(labels) == label_id);
}

/// One row for each id from 1 to the highest: the label's centroid in the order of the shape, or
/// NaN if it does not occur. Throws shape_error unless `dst` has that shape, and as
/// flag_existing_labels() does.
template <readable Labels, writable Dst>
void centroids_of_labels(const Labels& labels, Dst&& dst, const centroid_options& options = {}) {
  detail::require_labels<Labels>();
  static_assert(detail::rank_of<Dst> == 2, "clespan: a point list has one row for each point");
  detail::list_centroids(detail::ref_of(labels), detail::sized_output(detail::ref_of(dst)),
                         options);
}
/// As above, into new floats.
template <readable Labels>
[[nodiscard]] auto centroids_of_labels(const Labels& labels, const centroid_options& options = {}) {
  detail::require_labels<Labels>();
  return detail::access::make<device_array<float, 2>>(detail::list_centroids(
      detail::ref_of(labels), detail::sized_output(pixel_type::float32), options));
}

/// Each object's id at its centroid, which is truncated and may lie outside it, and 0 elsewhere, in
/// `dst` or new uint32 labels. Of several on one pixel the highest id stays. Throws as
/// relabel_sequential() does.
template <readable Labels, writable... Dst>
[[nodiscard]] auto reduce_labels_to_centroids(const Labels& labels, Dst&&... dst) {
  return detail::per_object<std::uint32_t>("reduce_labels_to_centroids", labels,
                                           detail::centroid_painter(), dst...);
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/locations.ipp>
#endif
