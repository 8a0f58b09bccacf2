#pragma once

#include <memory>
#include <utility>

#include <clespan/runtime/submit.hpp>

namespace clespan::detail {

CLESPAN_DECL void submit(const stream& line, const command& what,
                         function_ref<cl_int(cl_command_queue, cl_event*)> enqueue,
                         cl::Event* completion) {
  const std::shared_ptr<queue_state>& queue = queue_of(line);
  device_state& owner = *queue->device;
  const bool observed = owner.observed();
  cl::Event event;
  cl_event* wanted = observed || completion != nullptr ? &event() : nullptr;
  cl_int status = enqueue(queue->handle(), wanted);
  if ((means_out_of_memory(status) || status == CL_OUT_OF_RESOURCES) &&
      owner.pool.report().cached_bytes > 0) {
    owner.pool.trim();
    clFinish(queue->handle());
    status = enqueue(queue->handle(), wanted);
  }
  check(status, what.name);
  cl_event handle = event();
  if (completion != nullptr) *completion = std::move(event);
  if (observed) owner.announce(*queue, what, handle);
}

}  // namespace clespan::detail
