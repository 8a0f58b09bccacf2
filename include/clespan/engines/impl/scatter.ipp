#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <clespan/engines/scatter.hpp>

namespace clespan::detail {

CLESPAN_DECL void place_numbers(const operation& op, const array_ref& offsets,
                                const array_ref& numbers, const array_ref& dst) {
  const std::size_t chunk = op.tuning().list_block;
  const auto fill = [&](const array_ref& out) {
    fill_with_zeros(op.line(), out);
    op.run(op.build({&kernels::place_numbers_cl}, macros().set("CHUNK", chunk)), "place_numbers",
           divide_up(offsets.size(), chunk),
           {reads(offsets), reads(numbers), std::uint64_t{offsets.size()}, writes(out)});
  };
  write_result(op, dst, pixel_type::uint32, rounding::toward_zero, fill, {&offsets, &numbers});
}

CLESPAN_DECL array_ref counting(const operation& op, std::size_t first, std::size_t count) {
  array_ref numbers = op.temporary(pixel_type::uint32, {count});
  store(op, formula(numbers.type, "a + b", {index_term(), std::uint64_t{first}}), numbers);
  return numbers;
}

CLESPAN_DECL void spread_by_id(call& call, const label_index& index, const array_ref& by_rank,
                               std::size_t first_id, const scalar& absent) {
  const operation& op = call.op;
  const std::size_t id_count = std::size_t{index.highest()} + 1;
  dims extents = by_rank.extents;
  extents[0] = id_count - first_id;
  if (index.highest() > (std::max)(index.labels().size(), std::size_t{1} << 24U)) {
    fail<argument_error>({op.name(), ": the ids of ", index.count(), " objects reach ",
                          index.highest(), ", so an entry for each id needs ",
                          dense_bytes(extents, facts(call.dst_type()).bytes),
                          " bytes; relabel_sequential() them first"});
  }
  const array_ref& dst = call.dst(extents);
  const array_ref ranks = op.temporary(pixel_type::uint32, {id_count});
  place_numbers(op, stored(op, convert(index.ids(), pixel_type::int64)),
                counting(op, 0, index.count() + 1), ranks);
  const bool has_columns = extents.size() == 2;
  const term id = formula(pixel_type::int64, "a + b",
                          {coordinate_term(extents.size() - 1), std::uint64_t{first_id}});
  const term value = formula(by_rank.type, "(a == 0 ? b : c[a] != 0) ? d[c[a] * e + f] : g",
                             {id, index.has_background(), table_term(ranks), table_term(by_rank),
                              std::uint64_t{has_columns ? extents[1] : 1},
                              has_columns ? coordinate_term(0) : 0, convert(absent, by_rank.type)});
  store(op, value, dst, rounding::toward_zero);
}

CLESPAN_DECL void flag_entries(const operation& op, const term& indices, const array_ref& flags) {
  const fused_input input(op, convert(indices, pixel_type::uint32), indices.extents());
  const std::size_t block = op.tuning().survey_block;
  op.run(input.build({&kernels::flag_entries_cl}, macros().set("FLAG_BLOCK", block)),
         "flag_entries", divide_up(input.size(), block),
         input.arguments({writes(flags), std::uint64_t{input.size()}}));
}

}  // namespace clespan::detail
