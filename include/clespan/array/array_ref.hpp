#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include <clespan/base/pixel.hpp>
#include <clespan/base/shape.hpp>
#include <clespan/runtime/stream.hpp>

namespace clespan {

/// How an array is stored: as plain memory, or as a texture that kernels can sample.
enum class memory_type : std::uint8_t { buffer, image };

}  // namespace clespan

namespace clespan::detail {

class storage;

/// An array or view without its static types: what all the non-template code works on.
struct array_ref {
  std::shared_ptr<storage> memory;  // null only for a default-constructed or moved-from array
  pixel_type type = pixel_type::float32;
  dims extents;
  // A box within a larger array, in pixels of that array's row-major order. Dense if no strides.
  std::size_t offset = 0;
  dims strides;

  array_ref() = default;
  array_ref(std::shared_ptr<storage> in, pixel_type of, dims sizes, std::size_t first = 0,
            dims steps = {});
  // Out of line, or every call of an operation would compile them again.
  array_ref(const array_ref& other);
  array_ref(array_ref&& other) noexcept;
  array_ref& operator=(const array_ref& other);
  array_ref& operator=(array_ref&& other) noexcept;
  ~array_ref();

  [[nodiscard]] std::size_t size() const noexcept;
  [[nodiscard]] std::size_t pixel_bytes() const { return facts(type).bytes; }
  [[nodiscard]] std::size_t bytes() const { return size() * pixel_bytes(); }
  [[nodiscard]] bool is_image() const;
  /// Whether the pixels lie one after another in a buffer, from `offset` on.
  [[nodiscard]] bool is_contiguous() const noexcept;
  /// Whether a kernel can take the handle as a pointer to the pixels.
  [[nodiscard]] bool is_plain() const;
  [[nodiscard]] stream home() const;
};

/// The pixels between neighbours along each axis of a dense array.
dims dense_strides(const dims& extents);

dims strides_of(const array_ref& array);

/// The part of `whole` that starts at `origin`. Throws shape_error if it reaches outside.
array_ref box_of(const array_ref& whole, const dims& origin, const dims& extents,
                 std::string_view operation);

/// The part of `whole` at one index of one axis, without that axis.
array_ref slice_of(const array_ref& whole, std::size_t axis, std::size_t index);

array_ref reshape_of(const array_ref& whole, const dims& extents);

void require_shape(std::string_view operation, std::string_view name, const dims& extents,
                   const dims& expected);

/// Whether two arrays may share bytes. Borrowed handles can be parts of one another.
bool may_overlap(const array_ref& a, const array_ref& b);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/array/impl/array_ref.ipp>
#endif
