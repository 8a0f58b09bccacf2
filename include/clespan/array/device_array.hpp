#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>

#include <clespan/array/device_copy.hpp>

namespace clespan {

template <class T, std::size_t Rank>
class device_view;

/// A position in an array, slowest axis first: `{z, y, x}`.
template <std::size_t Rank>
using position = shape<Rank>;

namespace detail {

std::string describe(const array_ref& array);

// The members of device_array that do not depend on its types.
array_ref clone(const array_ref& array, memory_type kind);
void release(array_ref& array);
std::size_t capacity_of(const array_ref& array) noexcept;
void set_stream(array_ref& array, const stream& line);
cl_mem hand_out(const array_ref& array);

/// What arrays and views have in common. `T` is const for a view that only reads.
template <class T, std::size_t Rank>
class array_base {
  static_assert(pixel<std::remove_const_t<T>>,
                "clespan: pixels are 8- to 64-bit integers, float or double");
  static_assert(Rank >= 1, "clespan: an array has at least one axis");

 public:
  using element_type = T;
  using value_type = std::remove_const_t<T>;

  [[nodiscard]] static constexpr std::size_t rank() noexcept { return Rank; }
  /// Throws shape_error if there is no such axis.
  [[nodiscard]] std::size_t extent(std::size_t axis) const {
    require_axis(axis, Rank);
    return state_.extents[axis];
  }
  [[nodiscard]] clespan::shape<Rank> shape() const noexcept {
    clespan::shape<Rank> extents;
    for (std::size_t axis = 0; axis < Rank; ++axis) extents[axis] = state_.extents[axis];
    return extents;
  }
  /// The number of pixels.
  [[nodiscard]] std::size_t size() const noexcept { return state_.size(); }
  [[nodiscard]] std::size_t size_bytes() const noexcept { return state_.bytes(); }
  [[nodiscard]] bool empty() const noexcept { return size() == 0; }

  /// Where work that writes these pixels is queued.
  [[nodiscard]] clespan::stream stream() const { return state_.home(); }
  [[nodiscard]] clespan::device device() const { return stream().device(); }

  /// One line, such as "uint16 buffer of shape (8, 64, 64) on NVIDIA H100".
  [[nodiscard]] std::string description() const { return describe(state_); }

 protected:
  array_base() : state_{nullptr, pixel_type_of<value_type>, dims(Rank)} {}
  explicit array_base(array_ref state) : state_(std::move(state)) {}

  template <class Element>
  [[nodiscard]] device_view<Element, Rank> region_as(const position<Rank>& origin,
                                                     const clespan::shape<Rank>& extents) const {
    return access::make<device_view<Element, Rank>>(
        box_of(state_, dims_of(origin), dims_of(extents), "region"));
  }

  template <class Element>
  [[nodiscard]] auto slice_as(whole<std::int64_t> axis, whole<std::int64_t> index) const {
    return access::make<device_view<Element, Rank - 1>>(
        slice_of(state_, static_cast<std::size_t>(axis.value("slice")),
                 static_cast<std::size_t>(index.value("slice"))));
  }

  template <class Element, std::size_t NewRank>
  [[nodiscard]] auto reshaped_as(const clespan::shape<NewRank>& extents) const {
    return access::make<device_view<Element, NewRank>>(reshape_of(state_, dims_of(extents)));
  }

 private:
  friend struct access;

  array_ref state_;
};

/// The type-erased form of an array or view.
template <class T, std::size_t Rank>
const array_ref& ref_of(const array_base<T, Rank>& array) noexcept {
  return access::state(array);
}

/// Whether `T` is an expression.
template <class T>
inline constexpr bool is_lazy = false;

/// Evaluates an expression into a new buffer, at each call.
template <class Lazy>
  requires is_lazy<Lazy>
array_ref ref_of(const Lazy& lazy) {
  return materialize(access::state(lazy));
}

}  // namespace detail

/// Pixels of a device_array, or a box of them, which operations take as they take an array. A view
/// keeps the memory alive, and copies of it show the same pixels. `T` is const if it only reads.
template <class T, std::size_t Rank>
class device_view : public detail::array_base<T, Rank> {
  using base = detail::array_base<T, Rank>;

 public:
  device_view() = default;
  // Copying only, so that no view is ever left without its extents.
  device_view(const device_view&) = default;
  device_view& operator=(const device_view&) = default;
  ~device_view() = default;

  /// A view that writes converts to one that only reads.
  template <class Writable>
    requires(std::is_const_v<T> && std::same_as<Writable, std::remove_const_t<T>>)
  device_view(const device_view<Writable, Rank>& other) : base(detail::ref_of(other)) {}

  /// The box that starts at `origin`. Throws shape_error if it reaches outside.
  [[nodiscard]] device_view region(const position<Rank>& origin,
                                   const clespan::shape<Rank>& extents) const {
    return base::template region_as<T>(origin, extents);
  }
  /// The pixels at one index of one axis, without that axis.
  [[nodiscard]] auto slice(whole<std::int64_t> axis, whole<std::int64_t> index) const {
    return base::template slice_as<T>(axis, index);
  }
  /// The same pixels in another shape. Throws shape_error unless they are contiguous and as many.
  template <std::size_t NewRank>
  [[nodiscard]] auto reshape(const clespan::shape<NewRank>& extents) const {
    return base::template reshaped_as<T>(extents);
  }

 private:
  friend struct detail::access;

  explicit device_view(detail::array_ref state) : base(std::move(state)) {}
};

/// An owning, dense, row-major array in device memory. Move-only, and uninitialised when created.
template <class T, std::size_t Rank, memory_type M = memory_type::buffer>
class device_array : public detail::array_base<T, Rank> {
  static_assert(M == memory_type::buffer || Rank <= 3, "clespan: an image has 1 to 3 axes");
  static_assert(!std::is_const_v<T>, "clespan: only a device_view can have const pixels");
  using base = detail::array_base<T, Rank>;

 public:
  static constexpr memory_type memory = M;

  /// An empty array on no device yet.
  device_array() = default;
  /// Throws out_of_memory, or unsupported_error for an image that the device cannot make.
  explicit device_array(const clespan::shape<Rank>& extents, const placement& where = {})
      : base(detail::allocate(where.stream(), pixel_type_of<T>, detail::dims_of(extents), "create",
                              M)) {}

  device_array(const device_array&) = delete;
  device_array& operator=(const device_array&) = delete;
  /// Leaves `other` empty.
  device_array(device_array&& other) noexcept { swap(other); }
  device_array& operator=(device_array&& other) noexcept {
    device_array(std::move(other)).swap(*this);
    return *this;
  }
  ~device_array() = default;

  /// Computes an expression into this array, as evaluate() does: `f = f * 2`. If the shapes differ,
  /// the array moves to new memory, and its views keep the old.
  template <class Expression>
    requires detail::is_lazy<Expression>
  device_array& operator=(const Expression& value) {
    static_assert(Expression::rank() == Rank, "clespan: the arrays differ in rank");
    assign_to_array(detail::access::state(value), ref(), M);
    return *this;
  }

  void swap(device_array& other) noexcept { std::swap(ref(), other.ref()); }

  /// A copy in new memory, on the same stream.
  [[nodiscard]] device_array clone() const { return device_array(detail::clone(ref(), M)); }

  /// Changes the shape; the contents are unspecified afterwards. A buffer allocates only to grow,
  /// and its views then keep the old memory. If this throws, the array is unchanged.
  void resize(const clespan::shape<Rank>& extents) {
    detail::resize(ref(), detail::dims_of(extents), M);
  }

  /// Makes room for `pixels`, so that resizing up to that many allocates nothing. Keeps the
  /// contents.
  void reserve(std::size_t pixels)
    requires(M == memory_type::buffer)
  {
    detail::reserve(ref(), detail::dense_bytes(detail::dims{pixels}, sizeof(T)));
  }

  /// Gives up the memory now. The array is empty afterwards, and keeps its stream.
  void release() { detail::release(ref()); }

  [[nodiscard]] std::size_t capacity_bytes() const noexcept { return detail::capacity_of(ref()); }

  /// Queues later work on `line`, for this array and its views. Throws argument_error if the array
  /// holds memory on another device.
  void set_stream(const clespan::stream& line) { detail::set_stream(ref(), line); }

  /// The buffer or image, ready for commands on `stream().native()`; null if there is no memory.
  /// It is yours to use for as long as the array holds it, after which the pool recycles it.
  [[nodiscard]] cl_mem native_handle() const { return detail::hand_out(ref()); }
  /// As native_handle(): a `cl::Buffer`, or a `cl::Image3D` or `cl::Image2D` (ranks 1 and 2).
  [[nodiscard]] auto native() const {
    using image = std::conditional_t<Rank == 3, cl::Image3D, cl::Image2D>;
    using wrapper = std::conditional_t<M == memory_type::buffer, cl::Buffer, image>;
    return wrapper(native_handle(), true);
  }

  /// All the pixels.
  [[nodiscard]] device_view<T, Rank> view() { return region({}, this->shape()); }
  [[nodiscard]] device_view<const T, Rank> view() const { return region({}, this->shape()); }

  /// The box that starts at `origin`. Throws shape_error if it reaches outside.
  [[nodiscard]] device_view<T, Rank> region(const position<Rank>& origin,
                                            const clespan::shape<Rank>& extents) {
    return base::template region_as<T>(origin, extents);
  }
  [[nodiscard]] device_view<const T, Rank> region(const position<Rank>& origin,
                                                  const clespan::shape<Rank>& extents) const {
    return base::template region_as<const T>(origin, extents);
  }

  /// The pixels at one index of one axis, without that axis: `slice(2, k)` is `[:, :, k]`.
  [[nodiscard]] auto slice(whole<std::int64_t> axis, whole<std::int64_t> index) {
    return base::template slice_as<T>(axis, index);
  }
  [[nodiscard]] auto slice(whole<std::int64_t> axis, whole<std::int64_t> index) const {
    return base::template slice_as<const T>(axis, index);
  }

  /// A view of the same pixels in another shape, with no copy. Throws shape_error if the count
  /// differs.
  template <std::size_t NewRank>
    requires(M == memory_type::buffer)
  [[nodiscard]] auto reshape(const clespan::shape<NewRank>& extents) {
    return base::template reshaped_as<T>(extents);
  }
  template <std::size_t NewRank>
    requires(M == memory_type::buffer)
  [[nodiscard]] auto reshape(const clespan::shape<NewRank>& extents) const {
    return base::template reshaped_as<const T>(extents);
  }

 private:
  friend struct detail::access;

  explicit device_array(detail::array_ref state) : base(std::move(state)) {}

  detail::array_ref& ref() noexcept { return detail::access::state(static_cast<base&>(*this)); }
  [[nodiscard]] const detail::array_ref& ref() const noexcept { return detail::ref_of(*this); }
};

namespace detail {

template <class Array>
inline constexpr bool can_write = false;
template <class T, std::size_t Rank, memory_type M>
inline constexpr bool can_write<device_array<T, Rank, M>> = true;
template <class T, std::size_t Rank>
inline constexpr bool can_write<device_view<T, Rank>> = !std::is_const_v<T>;
template <class T, std::size_t Rank>
inline constexpr bool can_write<const device_view<T, Rank>> = !std::is_const_v<T>;

template <class Array>
using pixel_of = typename std::remove_cvref_t<Array>::value_type;
/// The type of a real-valued result computed from these arrays.
template <class... Arrays>
using real_for = real_of<pixel_of<Arrays>...>;
template <class Array>
inline constexpr std::size_t rank_of = std::remove_cvref_t<Array>::rank();

template <class Src, class Dst>
constexpr void require_same_rank() {
  static_assert(rank_of<Src> == rank_of<Dst>, "clespan: the arrays differ in rank");
}

template <class Array>
constexpr void require_spatial() {
  static_assert(rank_of<Array> <= 3, "clespan: spatial operations take arrays of 1 to 3 axes");
}

}  // namespace detail

/// What an operation takes as an input: an array, a view or an expression.
template <class Array>
concept readable = requires(const Array& array) { detail::ref_of(array); };

/// What an operation takes as its output: an array that is not const, or a view that writes.
template <class Array>
concept writable = detail::can_write<std::remove_reference_t<Array>>;

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/array/impl/device_array.ipp>
#endif
