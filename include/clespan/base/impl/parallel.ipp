#pragma once

#include <atomic>
#include <cstddef>
#include <exception>
#include <thread>
#include <vector>

#include <clespan/base/parallel.hpp>

namespace clespan::detail {

CLESPAN_DECL std::thread start_thread(void (*run)(void*), void* argument) {
  try {
    return std::thread([run, argument] { run(argument); });
  } catch (const std::exception&) {  // no memory for it, too
    return {};
  }
}

CLESPAN_DECL void for_each_in_parallel(std::size_t count, std::size_t threads,
                                       function_ref<void(std::size_t)> task) {
  std::atomic<std::size_t> next{0};
  std::atomic<bool> failed{false};
  std::exception_ptr failure;
  auto work = [&] {
    try {
      for (std::size_t index = next++; index < count && !failed; index = next++) task(index);
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };
  const auto run = [](void* erased) { (*static_cast<decltype(work)*>(erased))(); };
  std::vector<std::thread> helpers;
  helpers.reserve(threads - 1);
  while (helpers.size() + 1 < threads) {
    // Otherwise the threads that did start do all the work.
    if (!helpers.emplace_back(start_thread(run, &work)).joinable()) break;
  }
  work();
  for (std::thread& helper : helpers) {
    if (helper.joinable()) helper.join();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace clespan::detail
