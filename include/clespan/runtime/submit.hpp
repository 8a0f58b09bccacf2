#pragma once

#include <clespan/runtime/device_state.hpp>
#include <clespan/runtime/stream.hpp>

namespace clespan::detail {

/// Queues one command, which `enqueue` hands to the driver. Drivers allocate at first use, so if
/// memory runs out here the pool is trimmed and the command tried again.
void submit(const stream& line, const command& what,
            function_ref<cl_int(cl_command_queue, cl_event*)> enqueue,
            cl::Event* completion = nullptr);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/runtime/impl/submit.ipp>
#endif
