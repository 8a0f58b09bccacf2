#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <thread>

#include <clespan/ops/measure/impl/record_reader.hpp>

namespace clespan::detail {

/// `count` records from `first` on, which fit one staging chunk. `ready` is called once they are
/// here.
CLESPAN_DECL void visit_records(const operation& op, const array_ref& records, std::size_t words,
                                std::size_t first, std::size_t count, record_visitor visit,
                                function_ref<void()> ready) {
  host_ref reader;
  reader.move = [&](std::size_t /*first*/, std::size_t /*count*/, void* chunk) {
    ready();
    for (std::size_t i = 0; i < count; ++i)
      visit(first + i, static_cast<const std::uint32_t*>(chunk) + (i * words));
  };
  transfer(op.line(), direction::to_host, reader,
           box_of(records, {first * words}, {count * words}, op.name()));
}

CLESPAN_DECL void for_each_record(const operation& op, const array_ref& records, std::size_t words,
                                  record_visitor visit) {
  const std::size_t count = records.size() / words;
  const std::size_t per_chunk = pinned_memory::chunk_bytes / 4 / words;
  for (std::size_t first = 0; first < count; first += per_chunk) {
    visit_records(op, records, words, first, (std::min)(per_chunk, count - first), visit, [] {});
  }
}

CLESPAN_DECL void for_records_in_parallel(const operation& op, const array_ref& records,
                                          std::size_t words, record_visitor visit,
                                          function_ref<void(std::size_t)> make_room,
                                          std::size_t cost) {
  const std::size_t count = records.size() / words;
  const std::size_t per_task = op.tuning().record_task_words / words / cost;
  const std::size_t tasks = divide_up(count, per_task);
  const std::size_t threads =
      std::clamp<std::size_t>((std::min)(tasks, op.tuning().record_threads), 1,
                              (std::max)(std::thread::hardware_concurrency(), 1U));
  op.line().flush();
  std::atomic<std::size_t> tasks_with_room = 0;
  for_each_in_parallel(tasks + 1, threads, [&](std::size_t turn) {
    if (turn == 0) {
      for (std::size_t task = 1; task <= tasks; ++task) {
        make_room((std::min)(task * per_task, count));
        tasks_with_room = task;
      }
      return;
    }
    const std::size_t first = (turn - 1) * per_task;
    visit_records(op, records, words, first, (std::min)(per_task, count - first), visit, [&] {
      while (tasks_with_room < turn) std::this_thread::yield();
    });
  });
}

}  // namespace clespan::detail
