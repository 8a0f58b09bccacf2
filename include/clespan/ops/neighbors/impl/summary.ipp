#pragma once

#include <cstddef>

#include <clespan/kernels/filter.hpp>
#include <clespan/ops/neighbors/impl/summary.hpp>

namespace clespan::detail {

CLESPAN_DECL list_program value_program(const operation& op, pixel_type values, pixel_type real) {
  return {op,
          {&kernels::order_keys_cl, &kernels::lists_cl, &kernels::list_values_cl},
          macros().type("SRC", values).type("REAL", real)};
}

CLESPAN_DECL array_ref count_neighbors(const operation& op, const key_lists& lists,
                                       const array_ref& background_faces, cl_uint with_own) {
  array_ref counts = op.temporary(pixel_type::uint32, {lists.rows});
  untyped_list_program(op).run(
      "count_members", lists.rows,
      {reads(lists.offsets), with_own, reads(background_faces), writes(counts)});
  return counts;
}

CLESPAN_DECL list_summariser::list_summariser(const operation& op, list_summary how,
                                              pixel_type values, pixel_type dst)
    : op_(&op),
      how_(how),
      real_(op.working_real(values, how < list_summary::mean ? pixel_type::float32 : dst)),
      result_(how < list_summary::mean ? values : real_),
      program_(value_program(op, values, real_)) {}

CLESPAN_DECL array_ref list_summariser::operator()(const key_lists& values, std::size_t limit,
                                                   bool reverse) const {
  array_ref results = op_->temporary(result_, {values.rows});
  program_.run(
      "summarise_lists", values.rows,
      {reads(values.offsets), reads(values.keys), static_cast<cl_uint>(limit),
       static_cast<cl_int>(reverse), static_cast<cl_int>(how_), writes(results), writes(results)},
      few_list_steps + (4 * values.longest));
  return results;
}

CLESPAN_DECL array_ref list_summariser::of_neighbors(const key_lists& neighbors,
                                                     const array_ref& values,
                                                     const array_ref& background_faces) const {
  const auto with_own = static_cast<cl_uint>(how_ != list_summary::mode);
  key_lists members = room_for_members(neighbors, with_own, background_faces);
  program_.run("list_member_values", members.keys.size(),
               {reads(neighbors.offsets), reads(neighbors.keys), with_own, reads(values),
                reads(members.offsets), members.row_count(), writes(members.keys)});
  if (how_ == list_summary::median || how_ == list_summary::mode) sort_lists(*op_, members);
  return (*this)(members);
}

CLESPAN_DECL key_lists list_summariser::room_for_members(const key_lists& neighbors,
                                                         cl_uint with_own,
                                                         const array_ref& background_faces) const {
  if (background_faces.memory) {
    return lists_of_lengths(*op_, count_neighbors(*op_, neighbors, background_faces, with_own));
  }
  // All lists grow alike, so there is nothing to count or to wait for.
  const std::size_t total = neighbors.keys.size() + (with_own * neighbors.rows);
  require_room_for_keys(*op_, total);
  const term offsets =
      formula(pixel_type::uint32, "a + b * c", {neighbors.offsets, index_term(), with_own});
  return {neighbors.rows, neighbors.longest + with_own, stored(*op_, offsets),
          op_->temporary(pixel_type::uint64, {total})};
}

}  // namespace clespan::detail
