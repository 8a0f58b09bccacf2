#pragma once

#include <cstdint>
#include <limits>

#include <clespan/ops/neighbors/relation.hpp>

namespace clespan {

/// A range of distances, with both bounds included.
struct distance_bounds {
  double min_distance = 0;  ///< The least distance of a neighbour.
  /// The greatest; a negative one sets no limit.
  double max_distance = std::numeric_limits<double>::infinity();
};

/// A range of shares of a surface, with both bounds excluded.
struct portion_bounds {
  double min_portion = 0;    ///< A neighbour has more than this.
  double max_portion = 1.1;  ///< And less than this.
};

/// The choices of standard_deviation_partial_touching_area_matrix().
struct portion_spread_options {
  bool absolute_deviation = false;  ///< The mean absolute deviation instead, as in clEsperanto.
};

namespace detail {

/// As in touch_matrix.cl.
enum class contact_entry : std::uint8_t { touch, faces, portion };

void fill_contact_matrix(call& call, contact_entry kind);
void fill_portion_spreads(call& call, const portion_spread_options& options);
void fill_overlap_matrix(call& call, const term& labels1);
void mark_portions(call& call, const portion_bounds& bounds);
void mark_distances(call& call, const distance_bounds& bounds);

}  // namespace detail

/// A symmetric matrix with a row and a column for each id from 0, the background, to the highest: 1
/// where the two share a face, and else 0. Throws out_of_memory, with the bytes needed, if it is
/// too large, and shape_error if `dst` has another shape.
CLESPAN_OPERATION(generate_touch_matrix, (const Src& labels), (), returns<std::uint32_t, 2>,
                  detail::fill_contact_matrix, as_labels(labels), contact_entry::touch);

/// As generate_touch_matrix(), with the number of faces that the two share.
CLESPAN_OPERATION(generate_touching_area_matrix, (const Src& labels), (), returns<std::uint32_t, 2>,
                  detail::fill_contact_matrix, as_labels(labels), contact_entry::faces);

/// As generate_touching_area_matrix(), with each column divided by its sum unless that is 0.
CLESPAN_OPERATION(generate_partial_touching_area_matrix, (const Src& labels), (), returns<float, 2>,
                  detail::fill_contact_matrix, as_labels(labels), contact_entry::portion);

/// For each id from 0 to the highest, the population's standard deviation of the positive entries
/// in its column of generate_partial_touching_area_matrix(). No matrix is made.
CLESPAN_OPERATION(standard_deviation_partial_touching_area_matrix, (const Src& labels),
                  (const portion_spread_options& options = {}), returns<float, 1>,
                  detail::fill_portion_spreads, as_labels(labels), options);

/// A matrix with a column for each id of `labels0` and a row for each of `labels1`, from 0 to the
/// highest: 1 where some pixel has both, and else 0. Throws out_of_memory, with the bytes needed,
/// if it is too large, and shape_error if the shapes do not match.
CLESPAN_OPERATION(generate_binary_overlap_matrix,
                  (const Src& labels0, const readable_or_frames auto& labels1), (),
                  returns<std::uint32_t, 2>, detail::fill_overlap_matrix, as_labels(labels0),
                  of_rank_of<Src>(as_labels(labels1)));

/// 1 where a portion lies strictly between the bounds, and else 0.
CLESPAN_OPERATION(generate_partial_touching_area_matrix_within_range, (const Src& portions),
                  (const portion_bounds& bounds = {}), returns<std::uint8_t>, detail::mark_portions,
                  array_of(portions), bounds);

/// 1 where a distance lies within the bounds, and 0 elsewhere and in row and column 0. The diagonal
/// of a square matrix is 0 unless some entry of it is positive, as between two lists of points.
CLESPAN_OPERATION(generate_proximal_neighbors_matrix, (const Src& distances),
                  (const distance_bounds& bounds = {}), returns<std::uint8_t>,
                  detail::mark_distances, array_of(distances), bounds);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/neighbors/impl/matrices.ipp>
#endif
