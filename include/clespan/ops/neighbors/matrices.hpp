#pragma once

#include <cstdint>
#include <string_view>

#include <clespan/engines/scatter.hpp>
#include <clespan/launch/sized_output.hpp>
#include <clespan/ops/measure/host_values.hpp>
#include <clespan/ops/neighbors/bounds.hpp>
#include <clespan/ops/neighbors/dense.hpp>
#include <clespan/ops/neighbors/portions.hpp>
#include <clespan/ops/neighbors/touching.hpp>

namespace clespan {

/// A range of shares of a surface, with both bounds excluded.
struct portion_bounds {
  double min_portion = 0;    ///< A neighbour has more than this.
  double max_portion = 1.1;  ///< And less than this.
};

namespace detail {

/// As in touch_matrix.cl.
enum class contact_entry : std::uint8_t { touch, faces, portion };

array_ref fill_contact_matrix(std::string_view name, contact_entry kind, const array_ref& labels,
                              const sized_output& output);

template <class T, class Labels, class... Dst>
auto contact_matrix(std::string_view name, contact_entry kind, const Labels& labels,
                    const Dst&... dst) {
  require_labels<Labels>();
  const array_ref& in = ref_of(labels);
  return with_sized_output<T, 2>(
      [&](const sized_output& output) { return fill_contact_matrix(name, kind, in, output); },
      dst...);
}

array_ref fill_portion_spreads(const array_ref& labels, const sized_output& output);

array_ref fill_overlap_matrix(const array_ref& across, const array_ref& down,
                              const sized_output& output);

/// A bound as the entries of `matrix` would hold it: a float 0.2 is not above the bound 0.2.
inline term bound_for(const array_ref& matrix, double bound) {
  return is_real(matrix.type) ? convert(bound, matrix.type) : term(bound);
}

void mark_portions(const array_ref& matrix, const array_ref& dst, const portion_bounds& bounds);

void mark_distances(const array_ref& matrix, const array_ref& dst, const distance_bounds& given);

}  // namespace detail

/// A symmetric matrix with a row and a column for each id from 0, the background, to the highest:
/// 1 where the two share a face, and else 0. A new one is uint32. Throws out_of_memory, with the
/// bytes needed, if it is too large, and shape_error if `dst` has another shape.
template <readable Labels, writable... Dst>
[[nodiscard]] auto generate_touch_matrix(const Labels& labels, Dst&&... dst) {
  return detail::contact_matrix<std::uint32_t>("generate_touch_matrix",
                                               detail::contact_entry::touch, labels, dst...);
}

/// As generate_touch_matrix(), with the number of faces that the two share.
template <readable Labels, writable... Dst>
[[nodiscard]] auto generate_touching_area_matrix(const Labels& labels, Dst&&... dst) {
  return detail::contact_matrix<std::uint32_t>("generate_touching_area_matrix",
                                               detail::contact_entry::faces, labels, dst...);
}

/// As generate_touching_area_matrix(), with each column divided by its sum unless that is 0. A new
/// matrix is float.
template <readable Labels, writable... Dst>
[[nodiscard]] auto generate_partial_touching_area_matrix(const Labels& labels, Dst&&... dst) {
  return detail::contact_matrix<float>("generate_partial_touching_area_matrix",
                                       detail::contact_entry::portion, labels, dst...);
}

/// For each id from 0 to the highest, the mean absolute deviation, despite the name, of the
/// positive entries in its column of generate_partial_touching_area_matrix(). No matrix is made.
/// A new vector is float.
template <readable Labels, writable... Dst>
[[nodiscard]] auto standard_deviation_partial_touching_area_matrix(const Labels& labels,
                                                                   Dst&&... dst) {
  detail::require_labels<Labels>();
  const detail::array_ref& in = detail::ref_of(labels);
  return detail::with_sized_output<float, 1>(
      [&](const detail::sized_output& output) { return detail::fill_portion_spreads(in, output); },
      dst...);
}

/// A matrix with a column for each id of `labels0` and a row for each of `labels1`, from 0 to the
/// highest: 1 where some pixel has both, and else 0. A new one is uint32. Throws out_of_memory,
/// with the bytes needed, if it is too large, and shape_error if the shapes do not match.
template <readable Labels0, readable Labels1, writable... Dst>
[[nodiscard]] auto generate_binary_overlap_matrix(const Labels0& labels0, const Labels1& labels1,
                                                  Dst&&... dst) {
  detail::require_labels<Labels0>();
  detail::require_labels<Labels1>();
  detail::require_same_rank<Labels0, Labels1>();
  const detail::array_ref& in = detail::ref_of(labels0);
  const auto fill = [&](const detail::sized_output& output) {
    return detail::fill_overlap_matrix(in, detail::ref_of(labels1), output);
  };
  return detail::with_sized_output<std::uint32_t, 2>(fill, dst...);
}

/// 1 where a portion lies strictly between the bounds, and else 0.
/// Throws shape_error if the shapes differ.
template <readable Matrix, writable Dst>
void generate_partial_touching_area_matrix_within_range(const Matrix& portions, Dst&& dst,
                                                        const portion_bounds& bounds = {}) {
  detail::require_dense_matrix<Matrix>();
  detail::mark_portions(detail::ref_of(portions), detail::ref_of(dst), bounds);
}

/// As above, into a new uint8 matrix.
template <readable Matrix>
[[nodiscard]] auto generate_partial_touching_area_matrix_within_range(
    const Matrix& portions, const portion_bounds& bounds = {}) {
  auto dst = detail::create_result<std::uint8_t>(
      "generate_partial_touching_area_matrix_within_range", portions);
  clespan::generate_partial_touching_area_matrix_within_range(portions, dst, bounds);
  return dst;
}

/// 1 where a distance lies within the bounds, and 0 elsewhere, in row and column 0, and on the
/// diagonal of a square matrix. Throws shape_error if the shapes differ.
template <readable Matrix, writable Dst>
void generate_proximal_neighbors_matrix(const Matrix& distances, Dst&& dst,
                                        const distance_bounds& bounds = {}) {
  detail::require_dense_matrix<Matrix>();
  detail::mark_distances(detail::ref_of(distances), detail::ref_of(dst), bounds);
}

/// As above, into a new uint8 matrix.
template <readable Matrix>
[[nodiscard]] auto generate_proximal_neighbors_matrix(const Matrix& distances,
                                                      const distance_bounds& bounds = {}) {
  auto dst = detail::create_result<std::uint8_t>("generate_proximal_neighbors_matrix", distances);
  clespan::generate_proximal_neighbors_matrix(distances, dst, bounds);
  return dst;
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/neighbors/impl/matrices.ipp>
#endif
