#pragma once

#include <cstddef>

#include <clespan/base/table.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

/// The choices of link_objects().
struct link_options {
  double min_overlap = 0;  ///< The least intersection over union of an object with its predecessor.
};

namespace detail {
table label_overlaps(call& call, const term& other);
table find_parents(call& call, const term& parents);
table count_children(call& call, const term& children);
table link_objects(call& call, const link_options& options);
}  // namespace detail

/// A row for each pair of objects that share pixels, in the order of their ids: `label`, `other`,
/// `pixels` and `iou`, their intersection over their union. Throws shape_error if the shapes
/// differ.
template <readable Labels, readable Other>
[[nodiscard]] table label_overlaps(const Labels& labels, const Other& other) {
  using namespace detail;
  return run_for_answer("label_overlaps", detail::label_overlaps, as_labels(labels),
                        as_labels(of_rank_of<Labels>(other)));
}

/// A row for each child: its `label`, the `parent` that holds most of it, and `share_in_parent`,
/// the part of it that this holds. The least id wins a tie, and an orphan has the parent 0.
template <readable Children, readable Parents>
[[nodiscard]] table find_parents(const Children& children, const Parents& parents) {
  using namespace detail;
  return run_for_answer("find_parents", detail::find_parents, as_labels(children),
                        as_labels(of_rank_of<Children>(parents)));
}

/// A row for each parent: its `label`, and the number of `children` that find_parents() gives it.
template <readable Parents, readable Children>
[[nodiscard]] table count_children(const Parents& parents, const Children& children) {
  using namespace detail;
  return run_for_answer("count_children", detail::count_children, as_labels(parents),
                        as_labels(of_rank_of<Parents>(children)));
}

/// A row for each object of each frame: `frame`, `label`, `previous`, `track` and `parent_track`.
/// `previous` is the object of the frame before that it overlaps most, or 0. An only successor
/// carries that one's track on. Where there are several, as after a division, each starts a track,
/// whose `parent_track` is the old one; else that is 0. Tracks count from 1.
template <class Label, std::size_t Rank>
[[nodiscard]] table link_objects(const frame_stack<Label, Rank>& labels,
                                 const link_options& options = {}) {
  return detail::run_for_answer("link_objects", detail::link_objects, detail::as_labels(labels),
                                options);
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/relations.ipp>
#endif
