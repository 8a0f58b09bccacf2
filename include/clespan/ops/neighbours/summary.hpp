#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <clespan/kernels/filter.hpp>
#include <clespan/ops/neighbours/lists.hpp>

namespace clespan::detail {

/// As in list_values.cl. Those before `mean` select one of the values.
enum class list_summary : std::uint8_t { minimum, maximum, median, mode, mean, deviation };

/// The type that a summary of `Src` returns.
template <list_summary How, class Src>
using list_summary_type =
    std::conditional_t<(How < list_summary::mean), pixel_of<Src>, real_for<Src>>;

CLESPAN_HOST_CONTROL inline list_program value_program(const operation& op, pixel_type values,
                                                       pixel_type real) {
  return {op,
          {&kernels::order_keys_cl, &kernels::lists_cl, &kernels::list_values_cl},
          macros().type("SRC", values).type("REAL", real)};
}

/// The number of neighbours of each row, as uint32; with `with_own`, one more.
CLESPAN_HOST_CONTROL inline array_ref count_neighbours(const operation& op, const key_lists& lists,
                                                       const array_ref& background_faces = {},
                                                       cl_uint with_own = 0) {
  array_ref counts = op.temporary(pixel_type::uint32, {lists.rows});
  untyped_list_program(op).run(
      "count_members", lists.rows,
      {reads(lists.offsets), with_own, reads(background_faces), writes(counts)});
  return counts;
}

/// Reduces the values of each object's neighbours to one number.
class list_summariser {
 public:
  /// For values of one type, and results that will be stored as another.
  CLESPAN_HOST_CONTROL list_summariser(const operation& op, list_summary how, pixel_type values,
                                       pixel_type dst)
      : op_(&op),
        how_(how),
        real_(op.working_real(values, how < list_summary::mean ? pixel_type::float32 : dst)),
        result_(how < list_summary::mean ? values : real_),
        program_(value_program(op, values, real_)) {}

  /// The kernels that make lists of values.
  [[nodiscard]] const list_program& program() const { return program_; }

  /// Summarises the first `limit` of each list of values; `reverse` as in list_values.cl.
  [[nodiscard]] CLESPAN_HOST_CONTROL array_ref operator()(const key_lists& values,
                                                          std::size_t limit = most_list_entries,
                                                          bool reverse = false) const {
    array_ref results = op_->temporary(result_, {values.rows});
    program_.run("summarise_lists", values.rows,
                 {reads(values.offsets), reads(values.keys), static_cast<cl_uint>(limit),
                  static_cast<cl_int>(reverse), static_cast<cl_int>(how_), writes(results),
                  writes(results)});
    return results;
  }

  /// Summarises the `values`, one for each row, of its neighbours and itself; a mode leaves out its
  /// own. The value of row 0 joins where there are `background_faces`, which may be none.
  [[nodiscard]] CLESPAN_HOST_CONTROL array_ref
  of_neighbours(const key_lists& neighbours, const array_ref& values,
                const array_ref& background_faces = {}) const {
    const auto with_own = static_cast<cl_uint>(how_ != list_summary::mode);
    key_lists members = room_for_members(neighbours, with_own, background_faces);
    program_.run("list_member_values", members.keys.size(),
                 {reads(neighbours.offsets), reads(neighbours.keys), with_own, reads(values),
                  reads(members.offsets), members.row_count(), writes(members.keys)});
    if (how_ == list_summary::median || how_ == list_summary::mode) sort_lists(*op_, members);
    return (*this)(members);
  }

 private:
  [[nodiscard]] CLESPAN_HOST_CONTROL key_lists room_for_members(
      const key_lists& neighbours, cl_uint with_own, const array_ref& background_faces) const {
    if (background_faces.memory) {
      return lists_of_lengths(*op_, count_neighbours(*op_, neighbours, background_faces, with_own));
    }
    // All lists grow alike, so there is nothing to count or to wait for.
    const std::size_t total = neighbours.keys.size() + (with_own * neighbours.rows);
    require_room_for_keys(*op_, total);
    const term offsets =
        formula(pixel_type::uint32, "a + b * c", {neighbours.offsets, index_term(), with_own});
    return {neighbours.rows, neighbours.longest + with_own, stored(*op_, offsets),
            op_->temporary(pixel_type::uint64, {total})};
  }

  const operation* op_;
  list_summary how_;
  pixel_type real_;
  pixel_type result_;
  list_program program_;
};

}  // namespace clespan::detail
