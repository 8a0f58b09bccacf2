#pragma once

#include <atomic>
#include <cstddef>
#include <new>

#include <clespan/base/config.hpp>

namespace clespan::detail {

/// The base of what shared<T> points to. It has no virtual destructor: to guess the target of a
/// call to that, GCC would compile the destructor of every class that derives from it.
class counted {
 public:
  counted() = default;
  counted(const counted&) = delete;
  counted(counted&&) = delete;
  counted& operator=(const counted&) = delete;
  counted& operator=(counted&&) = delete;

 protected:
  using disposer = void (*)(counted*) noexcept;

  /// `set_aside`, unless null, gets the object when its last owner goes, and must see to destroy().
  explicit counted(disposer set_aside) noexcept : dispose_(set_aside) {}
  ~counted() = default;

  void destroy() noexcept { destroy_(this); }

 private:
  friend class counted_owner;

  std::atomic<std::size_t> owners_{0};
  disposer dispose_ = nullptr;
  disposer destroy_ = nullptr;
};

/// All of shared<T> that does not depend on `T`.
class counted_owner {
 public:
  counted_owner() = default;
  CLESPAN_OUT_OF_LINE counted_owner(const counted_owner& other) noexcept : object_(other.object_) {
    if (object_ != nullptr) object_->owners_.fetch_add(1, std::memory_order_relaxed);
  }
  counted_owner(counted_owner&& other) noexcept : object_(other.object_) {
    other.object_ = nullptr;
  }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it copies first
  CLESPAN_OUT_OF_LINE counted_owner& operator=(const counted_owner& other) noexcept {
    *this = counted_owner(other);
    return *this;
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
      object_->dispose_(object_);
    }
  }

  explicit operator bool() const noexcept { return object_ != nullptr; }
  friend bool operator==(const counted_owner& a, const counted_owner& b) noexcept {
    return a.object_ == b.object_;
  }

 protected:
  CLESPAN_OUT_OF_LINE counted_owner(counted* object, counted::disposer destroy) noexcept
      : object_(object) {
    if (object == nullptr || object->owners_.fetch_add(1, std::memory_order_relaxed) > 0) return;
    object->destroy_ = destroy;
    if (object->dispose_ == nullptr) object->dispose_ = destroy;
  }

  template <class Exact>
  CLESPAN_HOST_CONTROL static void destroy(counted* object) noexcept {
    // Not `delete`, which warns of classes that have virtual functions but no virtual destructor.
    auto* const exact = static_cast<Exact*>(object);
    exact->Exact::~Exact();
    if constexpr (alignof(Exact) > __STDCPP_DEFAULT_NEW_ALIGNMENT__) {
      ::operator delete(exact, std::align_val_t{alignof(Exact)});
    } else {
      ::operator delete(exact);
    }
  }

  counted* object_ = nullptr;
};

/// A shared pointer that users' builds compile once, where they would compile std::shared_ptr for
/// each type and again at each copy.
template <class T>
class shared : public counted_owner {
 public:
  shared() = default;
  shared(std::nullptr_t) noexcept {}
  /// Takes over the result of `new`, whose type may derive from `T`, or joins an object's owners.
  template <class Exact>
  explicit shared(Exact* object) noexcept
      : counted_owner(static_cast<T*>(object), destroy<Exact>) {}

  [[nodiscard]] T* get() const noexcept { return static_cast<T*>(object_); }
  T* operator->() const noexcept { return static_cast<T*>(object_); }
  T& operator*() const noexcept { return *static_cast<T*>(object_); }
};

/// The deleter of a std::shared_ptr that stands for a shared<T>, where weak pointers are needed.
struct let_go {
  counted_owner held;

  void operator()(const void* /*object*/) noexcept { held = counted_owner(); }
};

}  // namespace clespan::detail
