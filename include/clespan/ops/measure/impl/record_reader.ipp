#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <thread>

#include <clespan/ops/measure/impl/record_reader.hpp>

namespace clespan::detail {

CLESPAN_DECL void for_each_record(const operation& op, const array_ref& records, std::size_t words,
                                  function_ref<void(std::size_t, const std::uint32_t*)> visit,
                                  record_order order) {
  constexpr std::size_t per_task = 256;
  constexpr std::size_t worth_a_thread = 1024;
  const std::size_t most_threads =
      order == record_order::in_turn ? 1 : std::clamp(std::thread::hardware_concurrency(), 1U, 8U);
  std::size_t done = 0;
  host_ref reader;
  reader.move = [&](std::size_t /*first*/, std::size_t chunk_words, void* chunk) {
    const std::size_t count = chunk_words / words;
    const std::size_t threads = std::clamp(count / worth_a_thread, std::size_t{1}, most_threads);
    for_each_in_parallel(divide_up(count, per_task), threads, [&](std::size_t task) {
      const std::size_t end = (std::min)(count, (task + 1) * per_task);
      for (std::size_t i = task * per_task; i < end; ++i) {
        visit(done + i, static_cast<const std::uint32_t*>(chunk) + (i * words));
      }
    });
    done += count;
  };
  const std::size_t per_chunk = pinned_memory::chunk_bytes / 4 / words * words;
  for (std::size_t first = 0; first < records.size(); first += per_chunk) {
    transfer(op.line(), direction::to_host, reader,
             box_of(records, {first}, {(std::min)(per_chunk, records.size() - first)}, op.name()));
  }
}

}  // namespace clespan::detail
