#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include <dlpack/dlpack.h>

#include <clespan/base/pixel.hpp>
#include <clespan/base/shape.hpp>
#include <clespan/interop/signed_strides.hpp>

namespace clespan {

/// `DLManagedTensor`, or from DLPack 1.0 on also `DLManagedTensorVersioned`.
template <class Managed>
concept managed_tensor = requires(Managed& managed) {
  { managed.dl_tensor } -> std::same_as<DLTensor&>;
  managed.deleter(&managed);
};

/// Calls a tensor's own deleter, if it has one.
struct dlpack_deleter {
  template <managed_tensor Managed>
  void operator()(Managed* managed) const noexcept {
    if (managed->deleter != nullptr) managed->deleter(managed);
  }
};

/// Owns a DLPack tensor. `release()` hands it to another library.
template <managed_tensor Managed = DLManagedTensor>
using dlpack_ptr = std::unique_ptr<Managed, dlpack_deleter>;

namespace detail {

template <class Managed>
concept versioned_tensor = requires(Managed& managed) { managed.version.major; };

/// A tensor of any of the three structs.
struct tensor_ref {
  const DLTensor* tensor = nullptr;
  bool read_only = false;
};

inline tensor_ref open_tensor(const DLTensor& tensor, std::string_view /*operation*/) {
  return {&tensor};
}

inline tensor_ref open_tensor(const DLManagedTensor& managed, std::string_view /*operation*/) {
  return {&managed.dl_tensor};
}

inline void stamp_tensor(DLManagedTensor& /*managed*/, bool /*read_only*/) {}

#ifdef DLPACK_MAJOR_VERSION
tensor_ref open_tensor(const DLManagedTensorVersioned& managed, std::string_view operation);

void stamp_tensor(DLManagedTensorVersioned& managed, bool read_only);
#endif

DLDataType tensor_type(pixel_type type);

bool is_on_host(const DLTensor& tensor);

void require_writable_tensor(const tensor_ref& source, std::string_view operation);

/// A tensor's geometry in pixels, checked so that no arithmetic on it overflows.
struct tensor_layout {
  tensor_layout(const DLTensor& tensor, pixel_type type, std::size_t rank,
                std::string_view operation);

  /// A view of the pixels, of which `lowest` has the lowest address.
  template <class T, std::size_t Rank>
  [[nodiscard]] auto view(T* lowest) const {
    std::array<std::size_t, Rank> sizes{};
    std::array<std::ptrdiff_t, Rank> steps{};
    for (std::size_t axis = 0; axis < Rank; ++axis) {
      sizes[axis] = extents[axis];
      steps[axis] = strides[axis];
    }
    using extents_type = dextents<std::size_t, Rank>;
    return mdspan<T, extents_type, layout_signed_stride>(
        lowest, layout_signed_stride::mapping<extents_type>(extents_type(sizes), steps,
                                                            static_cast<std::ptrdiff_t>(before)));
  }

  dims extents;
  std::vector<std::ptrdiff_t> strides;  // 0 where an axis has one index
  std::size_t before = 0;               // from the lowest pixel to the one at index 0
  std::size_t span = 0;                 // from the lowest pixel to past the highest; 0 if none

 private:
  void measure(const DLTensor& tensor, std::size_t pixel_bytes, std::string_view operation);
};

/// A tensor of ours, with the shape and strides that it points to and the owner of its pixels.
template <class Managed>
struct exported_tensor {
  Managed managed{};
  std::vector<std::int64_t> shape;
  std::vector<std::int64_t> strides;
  std::shared_ptr<const void> owner;
};

/// `tensor` comes without its rank, shape and strides.
template <class Managed>
dlpack_ptr<Managed> export_tensor(DLTensor tensor, const dims& extents,
                                  std::vector<std::int64_t> strides, bool read_only,
                                  std::shared_ptr<const void> owner) {
  auto made = std::make_unique<exported_tensor<Managed>>();
  for (const std::size_t extent : extents) made->shape.push_back(static_cast<std::int64_t>(extent));
  made->strides = std::move(strides);
  made->owner = std::move(owner);
  tensor.ndim = static_cast<std::int32_t>(extents.size());
  tensor.shape = made->shape.data();
  tensor.strides = made->strides.data();
  made->managed.dl_tensor = tensor;
  stamp_tensor(made->managed, read_only);
  made->managed.manager_ctx = made.get();
  made->managed.deleter = [](Managed* self) {
    delete static_cast<exported_tensor<Managed>*>(self->manager_ctx);
  };
  return dlpack_ptr<Managed>(&made.release()->managed);
}

}  // namespace detail
}  // namespace clespan

#include <clespan/interop/impl/dlpack_tensor.ipp>
