#pragma once

#include <cstddef>
#include <cstdint>

#include <clespan/launch/operation.hpp>

namespace clespan::detail {

/// Adds so many counters of `width` words each, the low word first.
inline void add_wide(std::uint32_t* totals, const std::uint32_t* parts, std::size_t counters,
                     std::size_t width) {
  std::uint64_t carry = 0;
  for (std::size_t word = 0; word < counters * width; ++word) {
    carry = (word % width == 0 ? 0 : carry >> 32U) + totals[word] + parts[word];
    totals[word] = static_cast<std::uint32_t>(carry);
  }
}

/// Takes the number and the start of a record.
using record_visitor = function_ref<void(std::size_t, const std::uint32_t*)>;

/// Visits each record of `words` words in turn. It reads straight from the staging memory: a copy
/// would cost as much as the kernel.
void for_each_record(const operation& op, const array_ref& records, std::size_t words,
                     record_visitor visit);

/// As above, on several threads if there are many. Meanwhile `make_room` is called with rising
/// counts, each before that many records are visited. `cost` is that of a word, beside one of plain
/// statistics.
void for_records_in_parallel(const operation& op, const array_ref& records, std::size_t words,
                             record_visitor visit, function_ref<void(std::size_t)> make_room,
                             std::size_t cost = 1);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/record_reader.ipp>
#endif
