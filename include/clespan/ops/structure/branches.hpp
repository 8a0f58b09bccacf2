#pragma once

#include <clespan/base/table.hpp>
#include <clespan/ops/distance/transform.hpp>

namespace clespan {

namespace detail {
table skeleton_branches(call& call, const voxel_spacing& spacing);
table skeleton_statistics(call& call, const voxel_spacing& spacing);
}  // namespace detail

/// A row for each line of nonzero pixels between end points and junctions, for each closed ring and
/// for each lone pixel. The columns are `label`, `kind`, `length`, `distance` and `pixels`, and for
/// `start` and `end` `_degree`, `_x`, `_y` and `_z`. Of frames, the first column is `frame`. Throws
/// argument_error for a wrong spacing.
template <readable_or_frames Src>
[[nodiscard]] table skeleton_branches(const Src& skeleton, const distance_options& options = {}) {
  return detail::run_for_answer("skeleton_branches", detail::skeleton_branches,
                                detail::spatial(skeleton), options.spacing);
}

/// As above, with a row for each connected skeleton: `label`, `length`, `longest_branch`,
/// `branches`, `end_points`, `junctions` and `cycles`.
template <readable_or_frames Src>
[[nodiscard]] table skeleton_statistics(const Src& skeleton, const distance_options& options = {}) {
  return detail::run_for_answer("skeleton_statistics", detail::skeleton_statistics,
                                detail::spatial(skeleton), options.spacing);
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/structure/impl/branches.ipp>
#endif
