#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

#include <clespan/expr/store.hpp>
#include <clespan/kernels/neighbors.hpp>

namespace clespan::detail {

/// The most keys, rows or items that the kernels count in 32 bits.
inline constexpr std::size_t most_list_entries = 4'294'000'000;
/// The rows of a dense matrix that one item takes.
inline constexpr std::size_t matrix_strip = 32;

/// About what an item costs that finds its row and does little else.
inline constexpr std::uint64_t few_list_steps = 64;

/// A list of 64-bit keys for each row, as in kernels/neighbors/lists.cl.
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
  list_program(const operation& op, std::initializer_list<const kernel_source*> files,
               macros definitions = {});

  /// Runs `kernel` on the indices below `count`, each of which takes about `steps`.
  void run(std::string_view kernel, std::size_t count, std::vector<argument> arguments,
           std::uint64_t steps = few_list_steps) const;

 private:
  const operation* op_;
  std::size_t span_;
  compiled_program* program_;
};

/// The kernels that depend on no pixel type.
list_program untyped_list_program(const operation& op);

/// Throws out_of_memory unless one array can hold the keys.
void require_room_for_keys(const operation& op, std::uint64_t count);

/// Lists of the lengths in `counts`, with their keys yet to be written. Waits for the device.
key_lists lists_of_lengths(const operation& op, const array_ref& counts);

/// Lists of one length from `first_row` on, with their keys yet to be written.
key_lists even_lists(const operation& op, std::size_t rows, std::size_t length,
                     std::size_t first_row);

void sort_lists(const operation& op, key_lists& lists);

/// Each row's keys of `first`, and then those of `second`. `longest` becomes an upper bound.
key_lists joined(const operation& op, const key_lists& first, const key_lists& second);

/// A kernel that ends with `counts, offsets, keys`: it counts each row's keys if `keys` is null,
/// and otherwise writes them in any order.
struct list_maker {
  list_program program;
  std::string_view kernel;
  std::size_t items = 0;
  std::vector<argument> arguments{};
  std::uint64_t steps = few_list_steps;

  /// The length of each list, as uint32.
  [[nodiscard]] array_ref lengths(const operation& op, std::size_t rows) const;

  [[nodiscard]] key_lists in_any_order(const operation& op, std::size_t rows) const;

  [[nodiscard]] key_lists sorted(const operation& op, std::size_t rows) const;

 private:
  void pass(const array_ref& counts, const key_lists& lists) const;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/neighbors/impl/lists.ipp>
#endif
