#pragma once

#include <atomic>
#include <cstddef>

#include <clespan/base/config.hpp>

namespace clespan::detail {

/// The base of what shared<T> points to.
class counted {
 public:
  counted() = default;
  counted(const counted&) = delete;
  counted(counted&&) = delete;
  counted& operator=(const counted&) = delete;
  counted& operator=(counted&&) = delete;
  virtual ~counted() = default;

 private:
  friend class counted_owner;

  /// Called when the last owner goes.
  virtual void dispose() noexcept { delete this; }

  std::atomic<std::size_t> owners_{0};
};

/// All of shared<T> that does not depend on `T`.
class counted_owner {
 public:
  counted_owner() = default;
  CLESPAN_OUT_OF_LINE explicit counted_owner(counted* object) noexcept : object_(object) {
    if (object != nullptr) object->owners_.fetch_add(1, std::memory_order_relaxed);
  }
  counted_owner(const counted_owner& other) noexcept : counted_owner(other.object_) {}
  counted_owner(counted_owner&& other) noexcept : object_(other.object_) {
    other.object_ = nullptr;
  }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it copies first
  CLESPAN_OUT_OF_LINE counted_owner& operator=(const counted_owner& other) noexcept {
    return *this = counted_owner(other);
  }
  /// `other` may be part of the object that this lets go of.
  CLESPAN_OUT_OF_LINE counted_owner& operator=(counted_owner&& other) noexcept {
    counted* const taken = other.object_;
    other.object_ = nullptr;
    counted_owner old;
    old.object_ = object_;
    object_ = taken;
    return *this;
  }
  CLESPAN_OUT_OF_LINE ~counted_owner() {
    if (object_ != nullptr && object_->owners_.fetch_sub(1, std::memory_order_acq_rel) == 1) {
      object_->dispose();
    }
  }

  explicit operator bool() const noexcept { return object_ != nullptr; }
  friend bool operator==(const counted_owner& a, const counted_owner& b) noexcept {
    return a.object_ == b.object_;
  }

 protected:
  counted* object_ = nullptr;
};

/// A shared pointer that users' builds compile once, where they would compile std::shared_ptr for
/// each type and again at each copy. The count is in the object, so a pointer makes another owner.
template <class T>
class shared : public counted_owner {
 public:
  shared() = default;
  shared(std::nullptr_t) noexcept {}
  explicit shared(T* object) noexcept : counted_owner(object) {}

  [[nodiscard]] T* get() const noexcept { return static_cast<T*>(object_); }
  T* operator->() const noexcept { return static_cast<T*>(object_); }
  T& operator*() const noexcept { return *static_cast<T*>(object_); }
};

}  // namespace clespan::detail
