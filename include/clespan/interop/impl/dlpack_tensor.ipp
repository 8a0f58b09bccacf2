#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <clespan/interop/dlpack_tensor.hpp>

namespace clespan::detail {

#ifdef DLPACK_MAJOR_VERSION
inline tensor_ref open_tensor(const DLManagedTensorVersioned& managed, std::string_view operation) {
  // Under another major version, only the deleter is sure to be where this header has it.
  if (managed.version.major != DLPACK_MAJOR_VERSION) {
    fail<unsupported_error>({operation, ": the tensor is of DLPack ", managed.version.major, ".",
                             managed.version.minor, ", but this program was built for ",
                             DLPACK_MAJOR_VERSION, ".x"});
  }
  return {&managed.dl_tensor, (managed.flags & DLPACK_FLAG_BITMASK_READ_ONLY) != 0};
}

inline void stamp_tensor(DLManagedTensorVersioned& managed, bool read_only) {
  managed.version = {DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION};
  managed.flags = read_only ? DLPACK_FLAG_BITMASK_READ_ONLY : 0;
}
#endif

inline DLDataType tensor_type(pixel_type type) {
  const pixel_facts& known = facts(type);
  const DLDataTypeCode code = known.is_real ? kDLFloat : (known.is_signed ? kDLInt : kDLUInt);
  return {static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(8 * known.bytes), 1};
}

inline std::string tensor_type_name(DLDataType type) {
  constexpr std::array<std::string_view, 7> words{"int",    "uint",    "float", "handle",
                                                  "bfloat", "complex", "bool"};
  return (type.code < words.size() ? text({words[type.code], type.bits})
                                   : text({"of type code ", type.code})) +
         (type.lanes != 1 ? text({" with ", type.lanes, " lanes"}) : "");
}

inline bool is_on_host(const DLTensor& tensor) {
  const DLDeviceType type = tensor.device.device_type;
  return type == kDLCPU || type == kDLCUDAHost || type == kDLROCMHost;
}

inline void require_writable_tensor(const tensor_ref& source, std::string_view operation) {
  if (source.read_only) {
    fail<argument_error>({operation, ": the tensor is read-only; ask for const pixels"});
  }
}

inline tensor_layout::tensor_layout(const DLTensor& tensor, pixel_type type, std::size_t rank,
                                    std::string_view operation) {
  const std::string found = tensor_type_name(tensor.dtype);
  const bool is_mask = found == "bool8" && type == pixel_type::uint8;
  if (!is_mask && found != tensor_type_name(tensor_type(type))) {
    fail<argument_error>({operation, ": the tensor's pixels are ", found, ", but ", name_of(type),
                          " was asked for", found == "bool8" ? "; take a mask as uint8" : ""});
  }
  if (std::cmp_not_equal(tensor.ndim, rank)) {
    fail<shape_error>({operation, ": the tensor has rank ", tensor.ndim, ", not ", rank});
  }
  if (tensor.shape == nullptr) fail<argument_error>({operation, ": the tensor's shape is null"});
  for (std::size_t axis = 0; axis < rank; ++axis) {
    if (tensor.shape[axis] < 0) {
      fail<shape_error>(
          {operation, ": axis ", axis, " of the tensor has extent ", tensor.shape[axis]});
    }
    extents.push_back(static_cast<std::size_t>(tensor.shape[axis]));
  }
  strides.resize(rank);
  if (dense_bytes(extents, facts(type).bytes) == 0) return;
  if (tensor.data == nullptr) fail<argument_error>({operation, ": the tensor's data is null"});
  measure(tensor, facts(type).bytes, operation);
}

inline void tensor_layout::measure(const DLTensor& tensor, std::size_t pixel_bytes,
                                   std::string_view operation) {
  const std::size_t most = static_cast<std::size_t>(PTRDIFF_MAX) / pixel_bytes;
  std::int64_t dense = 1;
  span = 1;
  for (std::size_t axis = extents.size(); axis-- > 0;) {
    const std::int64_t stride = tensor.strides != nullptr ? tensor.strides[axis] : dense;
    dense *= tensor.shape[axis];
    if (extents[axis] == 1) continue;
    const auto wrapped = static_cast<std::size_t>(stride);
    const std::size_t step = stride < 0 ? 0 - wrapped : wrapped;
    if (step > (most - span) / (extents[axis] - 1)) {
      fail<shape_error>({operation, ": stride ", stride, " on axis ", axis,
                         " of a tensor of shape ", extents, " overflows"});
    }
    strides[axis] = stride;
    span += step * (extents[axis] - 1);
    if (stride < 0) before += step * (extents[axis] - 1);
  }
}

}  // namespace clespan::detail
