#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <clespan/array/storage.hpp>
#include <clespan/processing/pipeline_plan.hpp>

namespace clespan {

CLESPAN_DECL void pipeline_plan::add_program(const program& code) {
  std::vector<detail::pipeline_kernel> all = kernels_;
  for (const std::string& name : code.kernel_names()) {
    detail::add_named(all, "kernel", {name, code[name], {}});
  }
  kernels_ = std::move(all);
}

CLESPAN_DECL std::size_t pipeline_plan::size_bytes() const {
  std::size_t total = 0;
  for (const detail::pipeline_buffer& buffer : buffers_) {
    if (!buffer.lent) total = detail::saturating_sum(total, buffer.bytes());
  }
  return total;
}

CLESPAN_DECL device pipeline_plan::choose_device() const {
  const auto require_fit = [this](const detail::device_state& candidate) {
    detail::require_fit(candidate, buffers_, request_.spare_bytes);
  };
  for (const detail::pipeline_buffer& buffer : buffers_) {
    if (!buffer.array.memory) continue;
    detail::device_state& owner = buffer.array.memory->device();
    if (!detail::allows(request_, owner)) {
      detail::fail<device_error>({buffer.purpose(), " is on ", owner.info.name,
                                  ", which does not match ", detail::describe(request_)});
    }
    require_fit(owner);
    return detail::access::make<device>(&owner);
  }
  return detail::access::make<device>(&detail::choose_device(request_, require_fit));
}

CLESPAN_DECL void pipeline_plan::add(detail::pipeline_buffer buffer) {
  static_cast<void>(buffer.bytes());  // refuses a shape that overflows
  detail::add_named(buffers_, "buffer", std::move(buffer));
}

}  // namespace clespan
