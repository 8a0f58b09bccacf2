#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/engines/scan.hpp>
#include <clespan/ops/neighbors/impl/lists.hpp>

namespace clespan::detail {

CLESPAN_DECL list_program::list_program(const operation& op,
                                        std::initializer_list<const kernel_source*> files,
                                        macros definitions)
    : op_(&op),
      span_(op.tuning().neighbor_list_block),
      program_(&op.build(files, definitions.set("SPAN", span_).set("MATRIX_STRIP", matrix_strip))) {
}

CLESPAN_DECL void list_program::run(std::string_view kernel, std::size_t count,
                                    std::vector<argument> arguments, std::uint64_t steps) const {
  if (count > most_list_entries) fail<shape_error>({op_->name(), ": the array is too large"});
  arguments.insert(arguments.begin(), static_cast<cl_uint>(count));
  op_->run(*program_, kernel, {divide_up(count, span_), span_ * steps}, arguments);
}

CLESPAN_DECL list_program untyped_list_program(const operation& op) {
  return {op,
          {&kernels::lists_cl, &kernels::sort_lists_cl, &kernels::contact_table_cl,
           &kernels::neighbor_lists_cl}};
}

CLESPAN_DECL void require_room_for_keys(const operation& op, std::uint64_t count) {
  const std::uint64_t most = (std::min)(most_list_entries, op.device().info.max_buffer_bytes / 8);
  if (count > most) {
    fail<out_of_memory>({op.name(), ": the neighbours number at least ", count,
                         " and need 8 bytes each, but ", op.device().info.name, " has room for ",
                         most, " in one array"});
  }
}

CLESPAN_DECL key_lists lists_of_lengths(const operation& op, const array_ref& counts) {
  const std::size_t rows = counts.size();
  const array_ref offsets = op.zeros(pixel_type::uint32, rows + 2);  // the longest comes last
  if (rows > 0) prefix_sums(op, counts).write_offsets(offsets);
  untyped_list_program(op).run("find_longest_list", rows,
                               {reads(counts), writes(offsets), static_cast<cl_uint>(rows + 1)});
  const auto found = download<cl_uint>(op.line(), box_of(offsets, {rows}, {2}, op.name()));
  require_room_for_keys(op, found[0]);
  return {rows, found[1], box_of(offsets, {0}, {rows + 1}, op.name()),
          op.temporary(pixel_type::uint64, {found[0]})};
}

CLESPAN_DECL key_lists even_lists(const operation& op, std::size_t rows, std::size_t length,
                                  std::size_t first_row) {
  require_room_for_keys(op, std::uint64_t{rows - first_row} * length);
  std::vector<cl_uint> offsets(rows + 1);
  for (std::size_t row = first_row; row <= rows; ++row) {
    offsets[row] = static_cast<cl_uint>((row - first_row) * length);
  }
  return {rows, length, upload(op.line(), offsets, op.name()),
          op.temporary(pixel_type::uint64, {offsets.back()})};
}

CLESPAN_DECL void sort_lists(const operation& op, key_lists& lists) {
  if (lists.longest < 2) return;
  const list_program program = untyped_list_program(op);
  array_ref spare = op.temporary(pixel_type::uint64, lists.keys.extents);
  const auto pass = [&](std::string_view kernel, std::size_t length) {
    program.run(kernel, spare.size(),
                {reads(lists.offsets), lists.row_count(), reads(lists.keys), writes(spare),
                 static_cast<cl_uint>(length)});
    std::swap(lists.keys, spare);
  };
  constexpr std::size_t stretch = 32;
  pass("sort_stretches", stretch);
  for (std::size_t length = stretch; length < lists.longest; length *= 2) {
    pass("merge_stretches", length);
  }
}

CLESPAN_DECL key_lists joined(const operation& op, const key_lists& first,
                              const key_lists& second) {
  const std::size_t total = first.keys.size() + second.keys.size();
  require_room_for_keys(op, total);
  key_lists both{first.rows, first.longest + second.longest,
                 stored(op, formula(pixel_type::uint32, "a + b", {first.offsets, second.offsets})),
                 op.temporary(pixel_type::uint64, {total})};
  untyped_list_program(op).run("join_lists", total,
                               {reads(first.offsets), reads(first.keys), reads(second.keys),
                                reads(both.offsets), both.row_count(), writes(both.keys)});
  return both;
}

CLESPAN_DECL array_ref list_maker::lengths(const operation& op, std::size_t rows) const {
  array_ref counts = op.zeros(pixel_type::uint32, rows);
  pass(counts, {});
  return counts;
}

CLESPAN_DECL key_lists list_maker::in_any_order(const operation& op, std::size_t rows) const {
  const array_ref counts = lengths(op, rows);
  key_lists lists = lists_of_lengths(op, counts);
  if (lists.longest > 0) pass(counts, lists);
  return lists;
}

CLESPAN_DECL key_lists list_maker::sorted(const operation& op, std::size_t rows) const {
  key_lists lists = in_any_order(op, rows);
  sort_lists(op, lists);
  return lists;
}

CLESPAN_DECL void list_maker::pass(const array_ref& counts, const key_lists& lists) const {
  std::vector<argument> all = arguments;
  all.insert(all.end(), {writes(counts), reads(lists.offsets), writes(lists.keys)});
  program.run(kernel, items, std::move(all), steps);
}

}  // namespace clespan::detail
