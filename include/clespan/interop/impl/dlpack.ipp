#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include <clespan/array/borrow.hpp>
#include <clespan/array/reach.hpp>
#include <clespan/array/storage.hpp>
#include <clespan/interop/dlpack.hpp>
#include <clespan/runtime/retire.hpp>

namespace clespan::detail {

/// Another library's tensor, for as long as arrays show it. That library may recycle the buffer as
/// soon as its deleter runs, so the work that is queued on it has to end first.
class imported_storage : public storage, public retirable {
 public:
  imported_storage(const stream& line, block_holder block,
                   std::shared_ptr<const void> owner) noexcept
      : storage(line, std::move(block)), owner_(std::move(owner)) {}
  imported_storage(const imported_storage&) = delete;
  imported_storage(imported_storage&&) = delete;
  imported_storage& operator=(const imported_storage&) = delete;
  imported_storage& operator=(imported_storage&&) = delete;
  ~imported_storage() override;

 private:
  std::shared_ptr<const void> owner_;
};

inline void* lowest_host_pixel(const DLTensor& tensor, const tensor_layout& layout,
                               std::string_view operation) {
  if (!is_on_host(tensor)) {
    fail<unsupported_error>({operation, ": the tensor is not in host memory, but on device type ",
                             static_cast<int>(tensor.device.device_type)});
  }
  if (layout.span == 0) return nullptr;
  const std::size_t pixel_bytes = tensor.dtype.bits / 8U;
  std::byte* const first = static_cast<std::byte*>(tensor.data) + tensor.byte_offset;
  if (reinterpret_cast<std::uintptr_t>(first) % pixel_bytes != 0) {
    fail<argument_error>({operation, ": the tensor's data, at byte_offset ", tensor.byte_offset,
                          ", is not aligned to its pixels of ", pixel_bytes, " bytes"});
  }
  return first - (layout.before * pixel_bytes);
}

/// The default stream in the buffer's own context. Libraries number devices as they please, so
/// `device_id` says nothing.
inline stream stream_for_tensor(const DLTensor& tensor, std::string_view operation) {
  if (tensor.data == nullptr) return placement().stream();
  auto* const context = query<cl_context>(clGetMemObjectInfo, static_cast<cl_mem>(tensor.data),
                                          cl_mem_info{CL_MEM_CONTEXT});
  if (query<cl_uint>(clGetContextInfo, context, cl_context_info{CL_CONTEXT_NUM_DEVICES}) == 1) {
    auto* const id =
        query<cl_device_id>(clGetContextInfo, context, cl_context_info{CL_CONTEXT_DEVICES});
    return borrow_device(context, id).default_stream();
  }
  fail<argument_error>({operation,
                        ": the tensor's context has several devices; pass the one to use, from "
                        "borrow_device() or borrow_stream()"});
}

inline imported_storage::~imported_storage() {
  try {
    acquire(home(), use::write);
  } catch (const error&) {  // NOLINT(bugprone-empty-catch): the stream reports its own failures
  }
  clFinish(home().native_handle());
}

inline array_ref borrow_span(const DLTensor& tensor, pixel_type type, const tensor_layout& layout,
                             const std::optional<placement>& where,
                             std::shared_ptr<const void> owner, std::string_view operation) {
  if (tensor.device.device_type != kDLOpenCL) {
    fail<unsupported_error>({operation, ": the tensor is not in OpenCL memory, but on device type ",
                             static_cast<int>(tensor.device.device_type)});
  }
  const stream line = where ? where->stream() : stream_for_tensor(tensor, operation);
  if (layout.span == 0) return allocate(line, type, {0}, operation);
  release_retired();
  const std::size_t pixel_bytes = facts(type).bytes;
  if (tensor.byte_offset % pixel_bytes != 0) {
    fail<argument_error>({operation, ": byte_offset ", tensor.byte_offset,
                          " is not a whole number of ", name_of(type), " pixels"});
  }
  block_holder block =
      borrow_block(static_cast<cl_mem>(tensor.data), line, CL_MEM_OBJECT_BUFFER, "borrow_buffer");
  const std::size_t first = tensor.byte_offset / pixel_bytes;
  const std::size_t room = block->bytes / pixel_bytes;
  if (first < layout.before || first > room || layout.span > room - (first - layout.before)) {
    fail<shape_error>({operation, ": a tensor of shape ", layout.extents, " at byte_offset ",
                       tensor.byte_offset, " reaches outside its buffer of ", block->bytes,
                       " bytes"});
  }
  const auto memory = make_retirable<imported_storage>(line, std::move(block), std::move(owner));
  return {memory, type, {layout.span}, first - layout.before};
}

inline std::optional<array_ref> as_box(const array_ref& span, const tensor_layout& layout) {
  array_ref box{span.memory, span.type, layout.extents, span.offset, dims(layout.extents.size())};
  std::ptrdiff_t finer = 1;
  std::ptrdiff_t least = 1;
  for (std::size_t axis = box.extents.size(); layout.span > 0 && axis-- > 0;) {
    const std::ptrdiff_t stride = box.extents[axis] == 1 ? finer : layout.strides[axis];
    box.strides[axis] = static_cast<std::size_t>(stride);
    if (box.extents[axis] == 1) continue;
    if (stride < least || stride % finer != 0) return std::nullopt;
    finer = stride;
    least = stride * static_cast<std::ptrdiff_t>(box.extents[axis]);
  }
  if (layout.span == box.size()) box.strides.clear();
  return box;
}

inline DLTensor finish_for_export(const array_ref& array) {
  if (array.is_image()) {
    fail<unsupported_error>({"to_dlpack: a tensor cannot show an image; copy() it to a buffer"});
  }
  const stream line = array.home();
  DLTensor tensor{};
  tensor.device = {kDLOpenCL, static_cast<std::int32_t>(line.device().index())};
  tensor.dtype = tensor_type(array.type);
  if (array.size() == 0) return tensor;
  note_leaving("to_dlpack", array);
  tensor.data = array.memory->expose(line);
  tensor.byte_offset = array.offset * array.pixel_bytes();
  line.finish();
  return tensor;
}

}  // namespace clespan::detail
