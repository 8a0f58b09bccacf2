#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/array/borrow.hpp>
#include <clespan/array/storage.hpp>
#include <clespan/runtime/device_list.hpp>

namespace clespan {

namespace detail {

CLESPAN_DECL void require_handle(const void* handle, std::string_view operation) {
  if (handle == nullptr) fail<argument_error>({operation, ": the handle is null"});
}

CLESPAN_DECL void require_member(cl_context context, cl_device_id id) {
  std::vector<void*> members(
      query<cl_uint>(clGetContextInfo, context, cl_context_info{CL_CONTEXT_NUM_DEVICES}));
  check(clGetContextInfo(context, CL_CONTEXT_DEVICES, members.size() * sizeof(cl_device_id),
                         static_cast<void*>(members.data()), nullptr),
        "borrow_device");
  if (std::find(members.begin(), members.end(), id) == members.end()) {
    fail<argument_error>({"borrow_device: the device is not one of the context's"});
  }
}

CLESPAN_DECL block_holder borrow_block(cl_mem handle, const stream& line,
                                       cl_mem_object_type expected, std::string_view operation,
                                       bool only_reads) {
  require_handle(handle, operation);
  const auto property = [handle]<class T>(T /*type*/, cl_mem_info key) {
    return query<T>(clGetMemObjectInfo, handle, key);
  };
  if (!device_of(line).has_context(property(cl_context{}, CL_MEM_CONTEXT))) {
    fail<argument_error>({operation,
                          ": the memory belongs to another context than the stream's; "
                          "pass a stream from borrow_stream() or borrow_device()"});
  }
  if (property(cl_mem_object_type{}, CL_MEM_TYPE) != expected) {
    fail<argument_error>({operation, ": the memory is not ",
                          expected == CL_MEM_OBJECT_BUFFER ? "a buffer" : "an image of this rank"});
  }
  const cl_mem_flags flags = property(cl_mem_flags{}, CL_MEM_FLAGS);
  if ((flags & CL_MEM_READ_ONLY) != 0 && !only_reads) {
    fail<argument_error>(
        {operation,
         ": the memory is read-only (CL_MEM_READ_ONLY); borrow it with a const pixel type"});
  }
  constexpr std::uintptr_t vector_bytes = 16;  // kernels load this many at once
  void* const on_host = property(static_cast<void*>(nullptr), CL_MEM_HOST_PTR);
  if (reinterpret_cast<std::uintptr_t>(on_host) % vector_bytes != 0) {
    fail<argument_error>({operation, ": the memory's host pointer is not aligned to 16 bytes"});
  }
  device_of(line).pool.release_spent();
  auto block = std::make_unique<memory_block>();
  block->bytes = property(std::size_t{}, CL_MEM_SIZE);
  block->borrowed = true;
  block->is_write_only = (flags & CL_MEM_WRITE_ONLY) != 0;
  // Whatever the caller queued on this stream comes before uses on any other.
  block->uses.order(queue_of(line), true);
  check(clRetainMemObject(handle), operation);
  block->handle = cl::Memory(handle, false);
  return block;
}

CLESPAN_DECL array_ref borrow_buffer(cl_mem buffer, pixel_type type, const dims& extents,
                                     const stream& line, bool only_reads) {
  const std::size_t bytes = dense_bytes(extents, facts(type).bytes);
  auto memory = make_storage(
      line, borrow_block(buffer, line, CL_MEM_OBJECT_BUFFER, "borrow_buffer", only_reads));
  if (bytes > memory->bytes()) {
    fail<shape_error>({"borrow_buffer: ", name_of(type), " pixels of shape ", extents, " need ",
                       bytes, " bytes, but the buffer has ", memory->bytes()});
  }
  return {std::move(memory), type, extents};
}

CLESPAN_DECL array_ref borrow_image(cl_mem image, pixel_type type, std::size_t rank,
                                    const stream& line, bool only_reads) {
  block_holder block =
      borrow_block(image, line, rank == 3 ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D,
                   "borrow_image", only_reads);
  const auto format = query<cl_image_format>(clGetImageInfo, image, cl_image_info{CL_IMAGE_FORMAT});
  if (format.image_channel_order != CL_R ||
      format.image_channel_data_type != image_channel_type(type)) {
    fail<argument_error>({"borrow_image: the image is not one channel (CL_R) of ", name_of(type)});
  }
  const auto extent = [image](cl_image_info key) {
    return query<std::size_t>(clGetImageInfo, image, key);
  };
  dims extents{extent(CL_IMAGE_HEIGHT), extent(CL_IMAGE_WIDTH)};
  if (rank == 3) extents.insert(extents.begin(), extent(CL_IMAGE_DEPTH));
  return {make_storage(line, std::move(block), extents), type, extents};
}

}  // namespace detail

CLESPAN_DECL device borrow_device(cl_context context, cl_device_id id) {
  detail::require_handle(context, "borrow_device");
  detail::require_member(context, id);
  const auto& listed = detail::listed_devices();
  detail::device_list& list = detail::known_devices();
  const std::lock_guard lock(list.mutex);
  for (const auto* states : {&listed, &std::as_const(list.borrowed)}) {
    for (detail::device_state* state : *states) {
      if (state->id == id && state->has_context(context)) {
        return detail::access::make<device>(state);
      }
    }
  }
  std::size_t index = 0;
  while (index < listed.size() && listed[index]->id != id) ++index;
  detail::check(clRetainContext(context), "borrow_device");
  list.borrowed.push_back(new detail::device_state(id, index, cl::Context(context)));
  return detail::access::make<device>(list.borrowed.back());
}

CLESPAN_DECL stream borrow_stream(cl_command_queue queue) {
  detail::require_handle(queue, "borrow_stream");
  const auto property = [queue]<class T>(T /*type*/, cl_command_queue_info key) {
    return detail::query<T>(clGetCommandQueueInfo, queue, key);
  };
  if ((property(cl_command_queue_properties{}, CL_QUEUE_PROPERTIES) &
       CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
    detail::fail<argument_error>({"borrow_stream: the queue is out of order, but streams are not"});
  }
  const device owner = borrow_device(property(cl_context{}, CL_QUEUE_CONTEXT),
                                     property(cl_device_id{}, CL_QUEUE_DEVICE));
  detail::check(clRetainCommandQueue(queue), "borrow_stream");
  return detail::access::make<stream>(
      detail::access::state(owner)->open_stream(cl::CommandQueue(queue)));
}

}  // namespace clespan
