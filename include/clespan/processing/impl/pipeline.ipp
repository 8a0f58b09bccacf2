#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/array/storage.hpp>
#include <clespan/launch/user_kernel.hpp>
#include <clespan/processing/pipeline.hpp>

namespace clespan {

namespace detail {

/// A kernel in the CLIJ dialect is compiled for its arrays, and so has to wait for them.
CLESPAN_DECL void compile_for_pipeline(const pipeline_kernel& entry, device_state& owner) {
  user_kernel& code = *access::state(entry.code);
  std::size_t limit = owner.info.max_work_group_size;
  if (!code.is_dialect()) {
    const kernel_variant& built = code.variant(owner, {});
    if (built.required_group[0] == 0) limit = built.group_limit;
  }
  const std::size_t items = dense_bytes(entry.group, 1);
  if (items == 0 || items > limit) {
    fail<shape_error>({"pipeline: kernel '", entry.name, "' has work-groups of ", entry.group,
                       ", but can have 1 to ", limit, " work-items on ", owner.info.name});
  }
}

CLESPAN_DECL void require_unread(const kernel& code, std::span<const bool> is_write_only) {
  const std::vector<dialect_parameter>& parameters = access::state(code)->dialect().parameters;
  if (parameters.size() != is_write_only.size()) return;
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    if (is_write_only[index] && parameters[index].is_read) {
      fail<argument_error>({code.name(), ": argument ", index + 1, " (", parameters[index].name,
                            ") is read by the kernel, but is a write-only buffer"});
    }
  }
}

}  // namespace detail

CLESPAN_DECL pipeline::pipeline(const clespan::stream& line,
                                const detail::pipeline_buffers& buffers,
                                std::vector<detail::pipeline_kernel> kernels,
                                std::size_t spare_bytes)
    : stream_(line), profiler_(line), kernels_(std::move(kernels)), spare_bytes_(spare_bytes) {
  profiler_.stop();
  profiler_.clear();  // other threads may be using a stream that was given
  detail::device_state& owner = detail::device_of(line);
  for (const auto& buffer : buffers) detail::require_on(owner, buffer.array, buffer);
  detail::require_fit(owner, buffers, spare_bytes);
  for (const auto& entry : kernels_) detail::compile_for_pipeline(entry, owner);
  buffers_ = detail::allocate_all(line, buffers);
}

CLESPAN_DECL std::size_t pipeline::position_of(std::string_view name, pixel_type type,
                                               std::size_t rank, buffer_access access) const {
  const std::size_t position = detail::position_of(buffers_, "buffer", name);
  const detail::pipeline_buffer& buffer = buffers_[position];
  const std::size_t its_rank = buffer.array.extents.size();
  if (buffer.array.type != type || its_rank != rank || buffer.access != access) {
    detail::fail<argument_error>({buffer.purpose(), " is ",
                                  detail::describe(buffer.access, buffer.array.type, its_rank),
                                  ", but the key is for ", detail::describe(access, type, rank)});
  }
  return position;
}

CLESPAN_DECL void pipeline::replace(detail::pipeline_buffer& buffer, detail::array_ref array,
                                    bool lent) {
  detail::require_shape(buffer.purpose(), "the adopted array", array.extents, buffer.array.extents);
  detail::require_on(detail::device_of(stream_), array, buffer);
  if (!lent && array.memory) {
    array.memory->await_job();
    array.memory->set_home(stream_);
  }
  buffer.kind = array.is_image() ? memory_type::image : memory_type::buffer;
  buffer.array = std::move(array);
  buffer.lent = lent;
}

}  // namespace clespan
