#pragma once

/// \file
/// DLPack tensors in host or OpenCL memory, in both directions. Needs `<dlpack/dlpack.h>`, 0.6 or
/// later.

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <clespan/array/borrow.hpp>
#include <clespan/array/transfer.hpp>
#include <clespan/interop/dlpack_tensor.hpp>

namespace clespan {
namespace detail {

void* lowest_host_pixel(const DLTensor& tensor, const tensor_layout& layout,
                        std::string_view operation);

/// All of an OpenCL tensor's buffer from its lowest pixel to its highest, as one row.
array_ref borrow_span(const DLTensor& tensor, pixel_type type, const tensor_layout& layout,
                      const std::optional<placement>& where, std::shared_ptr<const void> owner,
                      std::string_view operation);

/// The tensor within its span, if its strides are those of a box of some dense array.
std::optional<array_ref> as_box(const array_ref& span, const tensor_layout& layout);

template <class Managed>
tensor_ref open_owned(const dlpack_ptr<Managed>& tensor, std::string_view operation) {
  if (!tensor) fail<argument_error>({operation, ": the tensor is null"});
  return open_tensor(*tensor, operation);
}

template <class Managed, class Element>
constexpr bool exports_read_only() {
  static_assert(versioned_tensor<Managed> || !std::is_const_v<Element>,
                "clespan: a DLManagedTensor cannot say that pixels are const; use "
                "to_dlpack<DLManagedTensorVersioned>");
  return std::is_const_v<Element>;
}

template <class Managed, class View>
dlpack_ptr<Managed> export_view(const View& view, std::shared_ptr<const void> owner) {
  static_assert(is_strided_memory<View>, "clespan: a tensor is plain memory with strides");
  using value = typename View::value_type;
  const dims extents = dims_of(shape_of(view));
  const dims dense = dense_strides(extents);
  std::vector<std::int64_t> strides(dense.begin(), dense.end());
  DLTensor tensor{};
  tensor.device.device_type = kDLCPU;
  tensor.dtype = tensor_type(pixel_type_of<value>);
  if (shape_of(view).size() > 0) {
    tensor.data =
        const_cast<value*>(view.data_handle()) + static_cast<std::ptrdiff_t>(offset_in(view, {}));
    for (std::size_t axis = 0; axis < View::rank(); ++axis) {
      if (extents[axis] > 1) strides[axis] = step_along(view, axis);
    }
  }
  return export_tensor<Managed>(tensor, extents, std::move(strides),
                                exports_read_only<Managed, typename View::element_type>(),
                                std::move(owner));
}

/// DLPack has no way to pass a queue or an event, so the pixels are made ready here.
DLTensor finish_for_export(const array_ref& array);

}  // namespace detail

/// The pixels of a host tensor as an mdspan, with no copy, whatever its strides and `byte_offset`.
/// It does not keep them alive. `tensor` is a `DLTensor` or either managed struct.
///
/// Throws argument_error if `T` is not the tensor's type, or is not const though the tensor is
/// read-only; shape_error if the rank differs; unsupported_error if it is not in host memory.
template <class T, std::size_t Rank, class Tensor>
  requires(std::same_as<Tensor, DLTensor> || managed_tensor<Tensor>)
[[nodiscard]] mdspan<T, dextents<std::size_t, Rank>, layout_signed_stride> dlpack_view(
    const Tensor& tensor) {
  constexpr std::string_view name = "dlpack_view";
  const detail::tensor_ref source = detail::open_tensor(tensor, name);
  if constexpr (!std::is_const_v<T>) detail::require_writable_tensor(source, name);
  const detail::tensor_layout layout(*source.tensor, pixel_type_of<std::remove_const_t<T>>, Rank,
                                     name);
  return layout.view<T, Rank>(
      static_cast<T*>(detail::lowest_host_pixel(*source.tensor, layout, name)));
}

/// A view of an OpenCL tensor that never copies, and owns the tensor. Its deleter runs after the
/// last view has gone and the work on it has ended: at the next allocation, or device::trim().
///
/// The producer's work must have ended, or be queued on `where`, which is otherwise the default
/// stream in the buffer's context. Throws as dlpack_view() does, and unsupported_error unless the
/// strides are those of a box or slice of a dense array.
template <class T, std::size_t Rank, class Managed>
[[nodiscard]] device_view<T, Rank> borrow_dlpack(dlpack_ptr<Managed> tensor,
                                                 const std::optional<placement>& where = {}) {
  constexpr std::string_view name = "borrow_dlpack";
  constexpr pixel_type type = pixel_type_of<std::remove_const_t<T>>;
  const detail::tensor_ref source = detail::open_owned(tensor, name);
  if constexpr (!std::is_const_v<T>) detail::require_writable_tensor(source, name);
  const detail::tensor_layout layout(*source.tensor, type, Rank, name);
  const auto box = detail::as_box(
      detail::borrow_span(*source.tensor, type, layout, where, std::move(tensor), name), layout);
  if (!box) {
    detail::fail<unsupported_error>({name,
                                     ": the tensor's strides are not those of a box of a dense "
                                     "array; from_dlpack() copies it"});
  }
  return detail::access::make<device_view<T, Rank>>(*box);
}

/// Any host or OpenCL tensor as an array. An OpenCL tensor that is dense, writable and at the start
/// of its buffer is shared, as by borrow_dlpack(); all others are copied.
template <pixel T, std::size_t Rank, class Managed>
[[nodiscard]] device_array<T, Rank> from_dlpack(dlpack_ptr<Managed> tensor,
                                                const std::optional<placement>& where = {}) {
  constexpr std::string_view name = "from_dlpack";
  const detail::tensor_ref source = detail::open_owned(tensor, name);
  const detail::tensor_layout layout(*source.tensor, pixel_type_of<T>, Rank, name);
  if (detail::is_on_host(*source.tensor)) {
    auto* const lowest = static_cast<T*>(detail::lowest_host_pixel(*source.tensor, layout, name));
    return push(layout.view<const T, Rank>(lowest), where.value_or(placement()));
  }
  const detail::array_ref span =
      detail::borrow_span(*source.tensor, pixel_type_of<T>, layout, where, std::move(tensor), name);
  if (const auto box = detail::as_box(span, layout)) {
    const bool shared = box->is_plain() && !source.read_only;
    return detail::access::make<device_array<T, Rank>>(
        shared ? *box : detail::duplicate(span.home(), *box, name, memory_type::buffer));
  }
  // The driver's copies cannot reverse, repeat or reorder axes, but staging can.
  const auto pixels = pull(detail::access::make<device_view<const T, 1>>(span));
  return push(layout.view<const T, Rank>(pixels.data()), span.home());
}

/// A host tensor that takes over the array's pixels, with no copy.
template <managed_tensor Managed = DLManagedTensor, pixel T, std::size_t Rank>
[[nodiscard]] dlpack_ptr<Managed> to_dlpack(host_array<T, Rank>&& array) {
  const auto owner = std::make_shared<host_array<T, Rank>>(std::move(array));
  return detail::export_view<Managed>(owner->view(), owner);
}

/// A host tensor over the pixels of a strided mdspan, with no copy. It does not keep them alive.
template <managed_tensor Managed = DLManagedTensor, detail::mdspan_like View>
[[nodiscard]] dlpack_ptr<Managed> to_dlpack(const View& view) {
  return detail::export_view<Managed>(view, nullptr);
}

/// An OpenCL tensor that shares the pixels of an array or view, and keeps them alive. It waits for
/// the work on them. The consumer's own work must end before it calls the deleter. Const pixels
/// make a read-only tensor. Throws unsupported_error for an image.
template <managed_tensor Managed = DLManagedTensor, class Array>
  requires readable<std::remove_cvref_t<Array>>
[[nodiscard]] dlpack_ptr<Managed> to_dlpack(Array&& array) {
  using value = detail::pixel_of<Array>;
  constexpr bool read_only =
      detail::exports_read_only<Managed, std::conditional_t<writable<Array>, value, const value>>();
  const detail::array_ref& ref = detail::ref_of(array);
  const detail::dims strides = detail::strides_of(ref);
  return detail::export_tensor<Managed>(detail::finish_for_export(ref), ref.extents,
                                        std::vector<std::int64_t>(strides.begin(), strides.end()),
                                        read_only, ref.memory);
}

}  // namespace clespan

#include <clespan/interop/impl/dlpack.ipp>
