#pragma once

#include <cstddef>
#include <initializer_list>
#include <new>

#include <clespan/base/config.hpp>

namespace clespan::detail {

/// The part of std::vector that host code needs for short lists of its own types, at a tenth of the
/// compile time. If moving a `T` throws, the values are valid but unspecified.
template <class T>
class light_vector {
 public:
  using value_type = T;

  light_vector() = default;
  explicit light_vector(std::size_t count) : light_vector() { resize(count); }
  CLESPAN_HOST_CONTROL light_vector(std::size_t count, const T& value) : light_vector() {
    reserve(count);
    while (size_ < count) push_back(value);
  }
  CLESPAN_HOST_CONTROL light_vector(const T* first, const T* last) : light_vector() {
    reserve(static_cast<std::size_t>(last - first));
    for (; first != last; ++first, ++size_) new (static_cast<void*>(data_ + size_)) T(*first);
  }
  light_vector(std::initializer_list<T> values) : light_vector(values.begin(), values.end()) {}
  light_vector(const light_vector& other) : light_vector(other.data_, other.data_ + other.size_) {}
  light_vector(light_vector&& other) noexcept
      : data_(other.data_), size_(other.size_), capacity_(other.capacity_) {
    other.data_ = nullptr;
    other.size_ = other.capacity_ = 0;
  }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it copies first
  CLESPAN_HOST_CONTROL light_vector& operator=(const light_vector& other) {
    *this = light_vector(other);
    return *this;
  }
  /// `other` may be part of a value that this lets go of.
  CLESPAN_HOST_CONTROL light_vector& operator=(light_vector&& other) noexcept {
    if (this == &other) return *this;
    const light_vector old(static_cast<light_vector&&>(*this));
    new (this) light_vector(static_cast<light_vector&&>(other));
    return *this;
  }
  CLESPAN_HOST_CONTROL ~light_vector() {
    while (size_ > 0) data_[--size_].~T();
    ::operator delete(static_cast<void*>(data_));
  }

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
  [[nodiscard]] T* data() noexcept { return data_; }
  [[nodiscard]] const T* data() const noexcept { return data_; }
  [[nodiscard]] T* begin() noexcept { return data_; }
  [[nodiscard]] const T* begin() const noexcept { return data_; }
  [[nodiscard]] T* end() noexcept { return data_ + size_; }
  [[nodiscard]] const T* end() const noexcept { return data_ + size_; }
  T& operator[](std::size_t position) noexcept { return data_[position]; }
  const T& operator[](std::size_t position) const noexcept { return data_[position]; }
  [[nodiscard]] T& front() noexcept { return *data_; }
  [[nodiscard]] const T& front() const noexcept { return *data_; }
  [[nodiscard]] T& back() noexcept { return data_[size_ - 1]; }
  [[nodiscard]] const T& back() const noexcept { return data_[size_ - 1]; }

  [[nodiscard]] bool contains(const T& wanted) const {
    for (std::size_t position = 0; position < size_; ++position) {
      if (data_[position] == wanted) return true;
    }
    return false;
  }

  CLESPAN_HOST_CONTROL void reserve(std::size_t count) {
    static_assert(alignof(T) <= __STDCPP_DEFAULT_NEW_ALIGNMENT__);
    if (count <= capacity_) return;
    light_vector spare;  // frees the new values if a move throws, and else the old ones
    // NOLINTNEXTLINE(bugprone-sizeof-expression): `T` may be a pointer
    T* const larger = static_cast<T*>(::operator new(count * sizeof(T)));
    spare.data_ = larger;
    for (std::size_t& moved = spare.size_; moved < size_; ++moved) {
      new (static_cast<void*>(larger + moved)) T(static_cast<T&&>(data_[moved]));
    }
    spare.data_ = data_;
    data_ = larger;
    capacity_ = count;
  }

  CLESPAN_HOST_CONTROL void resize(std::size_t count) {
    reserve(count);
    for (; size_ < count; ++size_) new (static_cast<void*>(data_ + size_)) T();
    while (size_ > count) pop_back();
  }

  CLESPAN_HOST_CONTROL T& push_back(T value) {
    if (size_ == capacity_) reserve((2 * size_) + 4);
    new (static_cast<void*>(data_ + size_)) T(static_cast<T&&>(value));
    return data_[size_++];
  }

  template <class... Parts>
  T& emplace_back(Parts&&... parts) {
    return push_back(T(static_cast<Parts&&>(parts)...));
  }

  CLESPAN_HOST_CONTROL void append(std::initializer_list<T> values) {
    for (const T& value : values) push_back(value);
  }

  void pop_back() noexcept { data_[--size_].~T(); }

  void clear() noexcept {
    while (size_ > 0) data_[--size_].~T();
  }

  CLESPAN_HOST_CONTROL void insert_at(std::size_t position, T value) {
    push_back(static_cast<T&&>(value));
    T last(static_cast<T&&>(back()));
    for (std::size_t at = size_ - 1; at > position; --at)
      data_[at] = static_cast<T&&>(data_[at - 1]);
    data_[position] = static_cast<T&&>(last);
  }

  CLESPAN_HOST_CONTROL void erase_at(std::size_t position) noexcept {
    for (; position + 1 < size_; ++position)
      data_[position] = static_cast<T&&>(data_[position + 1]);
    data_[--size_].~T();
  }

 private:
  T* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace clespan::detail
