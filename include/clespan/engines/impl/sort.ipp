#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <clespan/engines/scan.hpp>
#include <clespan/engines/sort.hpp>
#include <clespan/kernels/reduce.hpp>

namespace clespan::detail {

inline constexpr std::size_t most_sorted = 4'294'000'000;

CLESPAN_DECL void require_sortable(const operation& op, std::size_t count) {
  if (count > most_sorted)
    fail<shape_error>({op.name(), ": it can list ", most_sorted, " pixels, but there are more"});
}

CLESPAN_DECL array_ref places_where(const operation& op, const term& chosen) {
  if (dense_bytes(chosen.extents(), 1) == 0) return op.temporary(pixel_type::int64, {0});
  const prefix_sums sums(op, chosen != 0);
  const std::size_t count = sums.total();
  require_sortable(op, count);
  array_ref places = op.temporary(pixel_type::int64, {count});
  if (count > 0) sums.write_places(places);
  return places;
}

CLESPAN_DECL term sign_bit_term(pixel_type type) {
  const pixel_facts& of = facts(type);
  return constant_term(integer_type(of.bytes, false),
                       of.is_signed ? std::uint64_t{1} << ((8 * of.bytes) - 1) : 0);
}

CLESPAN_DECL term sort_keys(const term& pixels) {
  const term sign = sign_bit_term(pixels.type());
  if (!is_real(pixels.type())) return formula(sign.type(), "a ^ b", {pixels, sign});
  // -0 is 0, and every NaN comes last.
  const term bits =
      formula(sign.type(), text({"as_", facts(sign.type()).opencl_name, "(a)"}), {pixels});
  return formula(sign.type(), "isnan(a) ? b | ~b : b > c ? ~b : b | c", {pixels, bits, sign});
}

CLESPAN_DECL term pixels_of_keys(const term& keys, pixel_type type) {
  return formula(
      type,
      is_real(type) ? text({"as_", facts(type).opencl_name, "(a >= b ? a ^ b : ~a)"}) : "a ^ b",
      {keys, sign_bit_term(type)});
}

CLESPAN_DECL compiled_program& sorting_program(const operation& op, pixel_type key,
                                               const array_ref* loads) {
  macros definitions;
  definitions.type("KEY", key).set("HAS_LOADS", loads != nullptr);
  definitions.type("LOAD", loads != nullptr ? integer_type(loads->pixel_bytes(), false) : key);
  definitions.set("DIGIT_BITS", op.tuning().sort_digit_bits)
      .set("SORT_SHARE", op.tuning().sort_share);
  return op.build({&kernels::scan_cl, &kernels::sort_cl}, definitions);
}

CLESPAN_DECL void sort_by_keys(const operation& op, array_ref& keys, array_ref* loads,
                               std::size_t bits) {
  require_sortable(op, keys.size());
  if (keys.size() == 0) return;
  compiled_program& program = sorting_program(op, keys.type, loads);
  const kernel_tuning& tuning = op.tuning();
  const auto count = static_cast<cl_uint>(keys.size());
  const auto blocks = static_cast<cl_uint>(divide_up(count, tuning.group * tuning.sort_share));
  const array_ref counts =
      op.temporary(pixel_type::uint32, {std::size_t{blocks} << tuning.sort_digit_bits});
  const array_ref offsets = op.temporary(pixel_type::uint32, {counts.size() + 1});
  for (std::size_t shift = 0; shift < bits; shift += tuning.sort_digit_bits) {
    array_ref moved_keys = op.temporary(keys.type, keys.extents);
    array_ref moved_loads = loads != nullptr ? op.temporary(loads->type, keys.extents) : moved_keys;
    op.run(program, "count_sort_digits", blocks,
           {reads(keys), count, static_cast<cl_int>(shift), blocks, writes(counts)});
    prefix_sums(op, counts).write_offsets(offsets);
    op.run(program, "move_by_digit", blocks,
           {reads(keys), reads(loads != nullptr ? *loads : keys), count, static_cast<cl_int>(shift),
            blocks, reads(offsets), writes(moved_keys), writes(moved_loads)});
    keys = std::move(moved_keys);
    if (loads != nullptr) *loads = std::move(moved_loads);
  }
}

CLESPAN_DECL object_lists grouped_by_rank(const operation& op, array_ref entries, array_ref ranks,
                                          std::size_t objects) {
  sort_by_keys(op, ranks, &entries,
               objects > 1 ? static_cast<std::size_t>(std::bit_width(objects)) : 0);
  const array_ref starts = op.zeros(pixel_type::uint32, objects + 1);
  op.run(sorting_program(op, ranks.type, &entries), "find_key_starts",
         divide_up(ranks.size(), op.tuning().group * op.tuning().sort_share),
         {reads(ranks), static_cast<cl_uint>(ranks.size()), writes(starts)});
  return {std::move(entries), starts};
}

CLESPAN_DECL std::vector<double> download_numbers(const operation& op, const term& values) {
  const bool is_whole = !is_real(values.type());
  const pixel_type type =
      is_whole && values.type() != pixel_type::uint64 ? pixel_type::int64 : values.type();
  const array_ref plain = stored(op, convert(values, type));
  const auto as_numbers = [](const auto& pixels) {
    return std::vector<double>(pixels.begin(), pixels.end());
  };
  if (type == pixel_type::float32) return as_numbers(download<float>(op.line(), plain));
  if (type == pixel_type::int64) return as_numbers(download<std::int64_t>(op.line(), plain));
  if (type == pixel_type::uint64) return as_numbers(download<std::uint64_t>(op.line(), plain));
  return download<double>(op.line(), plain);
}

}  // namespace clespan::detail
