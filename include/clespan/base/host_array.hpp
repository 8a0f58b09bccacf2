#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <functional>
#include <memory>
#include <utility>

#include <clespan/base/access.hpp>
#include <clespan/base/error.hpp>
#include <clespan/base/huge_pages.hpp>
#include <clespan/base/mdspan.hpp>
#include <clespan/base/pixel.hpp>
#include <clespan/base/shape.hpp>

namespace clespan {
namespace detail {

using host_allocator = std::function<std::shared_ptr<void>(std::size_t bytes)>;

std::shared_ptr<void> allocate_host(std::size_t bytes);

}  // namespace detail

/// An owning, dense, row-major array in host memory. Move-only, and uninitialised when created.
template <pixel T, std::size_t Rank>
class host_array {
 public:
  using value_type = T;

  host_array() = default;
  explicit host_array(const clespan::shape<Rank>& extents) { resize(extents); }

  host_array(const host_array&) = delete;
  host_array& operator=(const host_array&) = delete;
  host_array(host_array&& other) noexcept { swap(other); }
  host_array& operator=(host_array&& other) noexcept {
    host_array(std::move(other)).swap(*this);
    return *this;
  }
  ~host_array() = default;

  /// A copy in the same kind of memory.
  [[nodiscard]] host_array clone() const {
    host_array twin(shape_, allocator_);
    std::copy(begin(), end(), twin.begin());
    return twin;
  }

  /// Changes the shape, allocating only to grow. The contents are unspecified afterwards.
  void resize(const clespan::shape<Rank>& extents) {
    const std::size_t bytes = detail::dense_bytes(extents.extents(), sizeof(T));
    if (bytes > capacity_bytes_) {
      memory_ = allocator_ ? allocator_(bytes) : detail::allocate_host(bytes);
      capacity_bytes_ = bytes;
    }
    shape_ = extents;
    size_ = bytes / sizeof(T);
  }

  [[nodiscard]] static constexpr std::size_t rank() noexcept { return Rank; }
  [[nodiscard]] const clespan::shape<Rank>& shape() const noexcept { return shape_; }
  /// Throws shape_error if there is no such axis.
  [[nodiscard]] std::size_t extent(std::size_t axis) const {
    detail::require_axis(axis, Rank);
    return shape_[axis];
  }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
  [[nodiscard]] std::size_t capacity_bytes() const noexcept { return capacity_bytes_; }

  [[nodiscard]] T* data() noexcept { return static_cast<T*>(memory_.get()); }
  [[nodiscard]] const T* data() const noexcept { return static_cast<const T*>(memory_.get()); }
  [[nodiscard]] T* begin() noexcept { return data(); }
  [[nodiscard]] const T* begin() const noexcept { return data(); }
  [[nodiscard]] T* end() noexcept { return data() + size_; }
  [[nodiscard]] const T* end() const noexcept { return data() + size_; }

  /// The pixels as an mdspan, valid until the array grows or is destroyed.
  [[nodiscard]] auto view() noexcept { return view_of(data()); }
  [[nodiscard]] auto view() const noexcept { return view_of(data()); }

  /// The pixel at (z, y, x). Not checked.
  template <std::integral... Indices>
    requires(sizeof...(Indices) == Rank)
  [[nodiscard]] T& operator()(Indices... indices) {
    return data()[view().mapping()(static_cast<std::size_t>(indices)...)];
  }
  template <std::integral... Indices>
    requires(sizeof...(Indices) == Rank)
  [[nodiscard]] const T& operator()(Indices... indices) const {
    return data()[view().mapping()(static_cast<std::size_t>(indices)...)];
  }

  /// The pixel at a position in row-major order. Not checked.
  [[nodiscard]] T& operator[](std::size_t position) { return data()[position]; }
  [[nodiscard]] const T& operator[](std::size_t position) const { return data()[position]; }

  void swap(host_array& other) noexcept {
    std::swap(allocator_, other.allocator_);
    std::swap(memory_, other.memory_);
    std::swap(shape_, other.shape_);
    std::swap(size_, other.size_);
    std::swap(capacity_bytes_, other.capacity_bytes_);
  }

 private:
  friend struct detail::access;

  host_array(const clespan::shape<Rank>& extents, detail::host_allocator allocator)
      : allocator_(std::move(allocator)) {
    resize(extents);
  }

  template <class Element>
  [[nodiscard]] auto view_of(Element* first) const noexcept {
    return mdspan<Element, dextents<std::size_t, Rank>>(first, shape_.extents());
  }

  detail::host_allocator allocator_;
  std::shared_ptr<void> memory_;
  clespan::shape<Rank> shape_;
  std::size_t size_ = 0;
  std::size_t capacity_bytes_ = 0;
};

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/base/impl/host_array.ipp>
#endif
