#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <utility>

#include <clespan/array/allocate.hpp>
#include <clespan/array/reach.hpp>
#include <clespan/array/storage.hpp>

namespace clespan::detail {

CLESPAN_DECL std::array<std::size_t, 3> xyz_of(const dims& extents) noexcept {
  std::array<std::size_t, 3> xyz{1, 1, 1};
  for (std::size_t axis = 0; axis < extents.size() && axis < 3; ++axis) {
    xyz[axis] = extents[extents.size() - 1 - axis];
  }
  return xyz;
}

CLESPAN_DECL void require_image_fits(const device_state& owner, const dims& extents,
                                     std::string_view purpose) {
  const auto limit = [&](cl_device_info key) {
    return query<std::size_t>(clGetDeviceInfo, owner.id, key);
  };
  const dims largest =
      extents.size() == 3
          ? dims{limit(CL_DEVICE_IMAGE3D_MAX_DEPTH), limit(CL_DEVICE_IMAGE3D_MAX_HEIGHT),
                 limit(CL_DEVICE_IMAGE3D_MAX_WIDTH)}
          : dims{limit(CL_DEVICE_IMAGE2D_MAX_HEIGHT), limit(CL_DEVICE_IMAGE2D_MAX_WIDTH)};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (xyz_of(extents)[axis] > xyz_of(largest)[axis]) {
      fail<unsupported_error>({purpose, ": an image of shape ", extents, " exceeds the ", largest,
                               " that ", owner.info.name, " allows; use a buffer"});
    }
  }
}

/// An array of rank 1 becomes a 2D image of one row.
CLESPAN_DECL block_holder take_image(device_state& owner, pixel_type type, const dims& extents,
                                     std::size_t bytes, std::string_view purpose) {
  const cl_image_format format{CL_R, image_channel_type(type)};
  const auto refuse = [&] {
    fail<unsupported_error>(
        {purpose, ": ", owner.info.name, " has no ", name_of(type), " images; use a buffer"});
  };
  if (!owner.info.supports_images || format.image_channel_data_type == 0) refuse();
  require_image_fits(owner, extents, purpose);
  const auto [width, height, depth] = xyz_of(extents);
  cl_image_desc description{};
  description.image_type = extents.size() == 3 ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D;
  description.image_width = width;
  description.image_height = height;
  description.image_depth = depth;
  cl_context context = owner.context()();
  return owner.pool.take_new(bytes, purpose, [&](cl_mem_flags flags, cl_int* status) {
    cl_mem image = clCreateImage(context, flags, &format, &description, nullptr, status);
    if (*status == CL_IMAGE_FORMAT_NOT_SUPPORTED) refuse();
    return image;
  });
}

CLESPAN_DECL array_ref allocate(const stream& line, pixel_type type, const dims& extents,
                                std::string_view purpose, memory_type kind) {
  const std::size_t bytes = dense_bytes(extents, facts(type).bytes);
  device_state& owner = device_of(line);
  release_retired();
  owner.pool.release_spent();
  const bool is_image = kind == memory_type::image && bytes > 0;
  block_holder block;
  if (is_image) {
    block = take_image(owner, type, extents, bytes, purpose);
  } else if (bytes > 0) {
    block = owner.pool.take_buffer(owner.context()(), *queue_of(line), bytes, purpose);
  }
  array_ref array(make_storage(line, std::move(block), is_image ? extents : dims()), type, extents);
  if (reach_observer* observer = reach_observer::current()) observer->created(array);
  return array;
}

CLESPAN_DECL void resize(array_ref& array, const dims& extents, memory_type kind) {
  const std::size_t bytes = dense_bytes(extents, array.pixel_bytes());
  const bool fits = array.memory && (kind == memory_type::buffer ? bytes <= array.memory->bytes()
                                                                 : extents == array.extents);
  if (fits) {
    array.extents = extents;
    if (reach_observer* observer = reach_observer::current()) observer->created(array);
  } else {
    array = allocate(array.home(), array.type, extents, "resize", kind);
  }
}

}  // namespace clespan::detail
