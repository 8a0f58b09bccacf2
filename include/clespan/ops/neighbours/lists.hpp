#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/base/light_vector.hpp>
#include <clespan/kernels/neighbours.hpp>
#include <clespan/ops/label/scan.hpp>

namespace clespan::detail {

/// The most keys, rows or items that the kernels count in 32 bits.
inline constexpr std::size_t most_list_entries = 4'294'000'000;
/// The rows of a dense matrix that one item takes.
inline constexpr std::size_t matrix_strip = 32;

/// A list of 64-bit keys for each row, as in kernels/neighbours/lists.cl.
struct key_lists {
  std::size_t rows = 0;
  std::size_t longest = 0;
  array_ref offsets{};
  array_ref keys{};

  [[nodiscard]] cl_uint row_count() const { return static_cast<cl_uint>(rows); }
};

/// A program whose kernels begin with RANGE.
class list_program {
 public:
  CLESPAN_HOST_CONTROL list_program(const operation& op,
                                    std::initializer_list<const kernel_source*> files,
                                    macros definitions = {})
      : op_(&op),
        span_(op.tuning().for_cpu ? 256 : op.tuning().group),
        program_(
            &op.build(files, definitions.set("SPAN", span_).set("MATRIX_STRIP", matrix_strip))) {}

  /// Runs `kernel` on the indices below `count`, at most `per_launch` of them at a time.
  CLESPAN_HOST_CONTROL void run(std::string_view kernel, std::size_t count,
                                light_vector<argument> arguments,
                                std::size_t per_launch = std::size_t{1} << 26U) const {
    if (count > most_list_entries) fail<shape_error>({op_->name(), ": the array is too large"});
    arguments.insert_at(0, 0U);
    arguments.insert_at(0, 0U);
    for (std::size_t begin = 0; begin < count; begin += per_launch) {
      if (begin > 0) op_->line().flush();  // or the driver may join the launches again
      const std::size_t end = (std::min)(count, begin + per_launch);
      arguments[0] = static_cast<cl_uint>(begin);
      arguments[1] = static_cast<cl_uint>(end);
      op_->run(*program_, kernel, divide_up(end - begin, span_), arguments);
    }
  }

 private:
  const operation* op_;
  std::size_t span_;
  compiled_program* program_;
};

/// The kernels that depend on no pixel type.
CLESPAN_HOST_CONTROL inline list_program untyped_list_program(const operation& op) {
  return {op,
          {&kernels::lists_cl, &kernels::sort_lists_cl, &kernels::contact_table_cl,
           &kernels::neighbour_lists_cl}};
}

/// Throws out_of_memory unless one array can hold the keys.
CLESPAN_HOST_CONTROL inline void require_room_for_keys(const operation& op, std::uint64_t count) {
  const std::uint64_t most = (std::min)(most_list_entries, op.device().info.max_buffer_bytes / 8);
  if (count > most) {
    fail<out_of_memory>({op.name(), ": the neighbours number at least ", count,
                         " and need 8 bytes each, but ", op.device().info.name, " has room for ",
                         most, " in one array"});
  }
}

/// Lists of the lengths in `counts`, with their keys yet to be written. Waits for the device.
CLESPAN_HOST_CONTROL inline key_lists lists_of_lengths(const operation& op,
                                                       const array_ref& counts) {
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

/// Lists of one length from `first_row` on, with their keys yet to be written.
CLESPAN_HOST_CONTROL inline key_lists even_lists(const operation& op, std::size_t rows,
                                                 std::size_t length, std::size_t first_row) {
  require_room_for_keys(op, std::uint64_t{rows - first_row} * length);
  std::vector<cl_uint> offsets(rows + 1);
  for (std::size_t row = first_row; row <= rows; ++row) {
    offsets[row] = static_cast<cl_uint>((row - first_row) * length);
  }
  return {rows, length, upload(op.line(), offsets, op.name()),
          op.temporary(pixel_type::uint64, {offsets.back()})};
}

CLESPAN_HOST_CONTROL inline void sort_lists(const operation& op, key_lists& lists) {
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

/// A kernel that ends with `counts, offsets, keys`: it counts each row's keys if `keys` is null,
/// and otherwise writes them in any order.
struct list_maker {
  list_program program;
  std::string_view kernel;
  std::size_t items = 0;
  light_vector<argument> arguments{};
  std::size_t per_launch = std::size_t{1} << 26U;

  /// The length of each list, as uint32.
  [[nodiscard]] CLESPAN_HOST_CONTROL array_ref lengths(const operation& op,
                                                       std::size_t rows) const {
    array_ref counts = op.zeros(pixel_type::uint32, rows);
    pass(counts, {});
    return counts;
  }

  [[nodiscard]] CLESPAN_HOST_CONTROL key_lists in_any_order(const operation& op,
                                                            std::size_t rows) const {
    const array_ref counts = lengths(op, rows);
    key_lists lists = lists_of_lengths(op, counts);
    if (lists.longest > 0) pass(counts, lists);
    return lists;
  }

  [[nodiscard]] CLESPAN_HOST_CONTROL key_lists sorted(const operation& op, std::size_t rows) const {
    key_lists lists = in_any_order(op, rows);
    sort_lists(op, lists);
    return lists;
  }

 private:
  CLESPAN_HOST_CONTROL void pass(const array_ref& counts, const key_lists& lists) const {
    light_vector<argument> all = arguments;
    all.append({writes(counts), reads(lists.offsets), writes(lists.keys)});
    program.run(kernel, items, std::move(all), per_launch);
  }
};

}  // namespace clespan::detail
