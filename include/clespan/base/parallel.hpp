#pragma once

#include <cstddef>
#include <thread>

#include <clespan/base/config.hpp>
#include <clespan/base/function_ref.hpp>

namespace clespan::detail {

/// Starts `run(argument)`; the result is not joinable if the system has no thread to give. Every
/// thread starts here, so that users' builds instantiate std::thread's constructor once.
std::thread start_thread(void (*run)(void*), void* argument);

/// Runs `task(0)` to `task(count - 1)` on up to `threads` threads, this one among them.
void for_each_in_parallel(std::size_t count, std::size_t threads,
                          function_ref<void(std::size_t)> task);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/base/impl/parallel.ipp>
#endif
