#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include <clespan/array/storage.hpp>
#include <clespan/processing/pipeline_buffer.hpp>
#include <clespan/runtime/submit.hpp>

namespace clespan::detail {

CLESPAN_DECL std::string describe(buffer_access access, pixel_type type, std::size_t rank) {
  constexpr std::array<std::string_view, 3> words{"read-write", "read-only", "write-only"};
  return text({words[static_cast<std::size_t>(access)], " ", name_of(type), " of rank ", rank});
}

CLESPAN_DECL void require_fit(const device_state& owner, const pipeline_buffers& buffers,
                              std::size_t spare_bytes) {
  const device_info& info = owner.info;
  std::size_t total = spare_bytes;
  for (const pipeline_buffer& buffer : buffers) {
    const std::size_t bytes = buffer.bytes();
    if (buffer.lent || bytes == 0) continue;
    const bool is_image = buffer.kind == memory_type::image;
    const pixel_type type = buffer.array.type;
    if (is_image ? !info.supports_images || image_channel_type(type) == 0
                 : type == pixel_type::float64 && !info.supports_double) {
      fail<unsupported_error>({buffer.purpose(), ": ", info.name, " has no ", name_of(type),
                               is_image ? " images" : " arithmetic"});
    }
    if (is_image) require_image_fits(owner, buffer.array.extents, buffer.purpose());
    if (bytes > info.max_buffer_bytes) {
      fail<out_of_memory>({buffer.purpose(), ": needs ", bytes, " bytes in one array, but ",
                           info.name, " allows ", info.max_buffer_bytes});
    }
    total = saturating_sum(total, is_image ? bytes : owner.pool.size_class(bytes));
  }
  const memory_report memory = owner.pool.report();
  if (saturating_sum(total, memory.used_bytes) > memory.budget_bytes) {
    fail<out_of_memory>({"pipeline: needs ", total, " bytes, but ", memory.used_bytes,
                         " of the budget of ", memory.budget_bytes, " on ", info.name,
                         " are in use"});
  }
}

CLESPAN_DECL void require_on(const device_state& owner, const array_ref& array,
                             const pipeline_buffer& buffer) {
  if (!array.memory || &array.memory->device() == &owner) return;
  const device_state& other = array.memory->device();
  fail<argument_error>({buffer.purpose(), ": the array is on device ", other.index, " (",
                        other.info.name, "), but the pipeline is on device ", owner.index, " (",
                        owner.info.name, ") or in another context; copy() it there"});
}

CLESPAN_DECL void clear_new_buffer(const stream& line, const array_ref& array,
                                   std::string_view purpose) {
  if (array.size() == 0) return;
  cl_mem handle = array.memory->acquire(line, use::write);
  const std::array<cl_uint, 4> zero{};
  const triple origin{};
  const triple region = xyz_of(array.extents);
  submit(line, {purpose, command_kind::copy, array.bytes()}, [&](auto queue, cl_event* event) {
    return array.is_image() ? clEnqueueFillImage(queue, handle, zero.data(), origin.data(),
                                                 region.data(), 0, nullptr, event)
                            : clEnqueueFillBuffer(queue, handle, zero.data(), array.pixel_bytes(),
                                                  0, array.bytes(), 0, nullptr, event);
  });
}

CLESPAN_DECL pipeline_buffers allocate_all(const stream& line, pipeline_buffers buffers) {
  for (pipeline_buffer& buffer : buffers) {
    if (buffer.lent) continue;
    const std::string purpose = buffer.purpose();
    array_ref& array = buffer.array;
    if (array.memory) {
      array = duplicate(line, array, purpose, buffer.kind);
    } else {
      array = allocate(line, array.type, array.extents, purpose, buffer.kind);
      clear_new_buffer(line, array, purpose);
    }
  }
  line.finish();
  return buffers;
}

}  // namespace clespan::detail
