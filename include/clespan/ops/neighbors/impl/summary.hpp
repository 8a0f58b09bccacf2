#pragma once

#include <cstddef>

#include <clespan/ops/neighbors/impl/lists.hpp>
#include <clespan/ops/neighbors/relation.hpp>

namespace clespan::detail {

/// How a summary is stored into an integer.
inline rounding rounding_of(list_summary how) {
  return how < list_summary::mean ? rounding::toward_zero : rounding::to_nearest;
}

list_program value_program(const operation& op, pixel_type values, pixel_type real);

/// The number of neighbours of each row, as uint32; with `with_own`, one more.
array_ref count_neighbors(const operation& op, const key_lists& lists,
                          const array_ref& background_faces = {}, cl_uint with_own = 0);

/// Reduces the values of each object's neighbours to one number.
class list_summariser {
 public:
  /// For values of one type, and results that will be stored as another.
  list_summariser(const operation& op, list_summary how, pixel_type values, pixel_type dst);

  /// The kernels that make lists of values.
  [[nodiscard]] const list_program& program() const { return program_; }

  /// Summarises the first `limit` of each list of values; `reverse` as in list_values.cl.
  [[nodiscard]] array_ref operator()(const key_lists& values, std::size_t limit = most_list_entries,
                                     bool reverse = false) const;

  /// Summarises the `values`, one for each row, of its neighbours and itself; a mode leaves out its
  /// own. The value of row 0 joins where there are `background_faces`, which may be none.
  [[nodiscard]] array_ref of_neighbors(const key_lists& neighbors, const array_ref& values,
                                       const array_ref& background_faces = {}) const;

 private:
  [[nodiscard]] key_lists room_for_members(const key_lists& neighbors, cl_uint with_own,
                                           const array_ref& background_faces) const;

  const operation* op_;
  list_summary how_;
  pixel_type real_;
  pixel_type result_;
  list_program program_;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/neighbors/impl/summary.ipp>
#endif
