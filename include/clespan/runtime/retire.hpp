#pragma once

#include <atomic>

#include <clespan/base/shared.hpp>

namespace clespan::detail {

/// The base of whatever owns driver handles on a user's behalf. Its last owner may be a static that
/// outlives the driver, so it is only retired then, and destroyed by the next call that does work.
class retirable : public counted {
 public:
  retirable() noexcept : retirable(true) {}
  /// Without `retires` it is destroyed at once, and must then call no driver.
  explicit retirable(bool retires) noexcept : counted(retires ? retire : nullptr) {}

  /// Destroys all that has been retired, and what that retires in turn.
  CLESPAN_OUT_OF_LINE static void release_all() noexcept {
    while (retired().load(std::memory_order_relaxed) != nullptr) {
      for (retirable* object = retired().exchange(nullptr); object != nullptr;) {
        retirable* const doomed = object;
        object = doomed->next_retired_;
        doomed->destroy();
      }
    }
  }

 private:
  CLESPAN_SHARED static std::atomic<retirable*>& retired() {
    static std::atomic<retirable*> head{nullptr};
    return head;
  }

  static void retire(counted* unowned) noexcept {
    auto* const object = static_cast<retirable*>(unowned);
    object->next_retired_ = retired().load();
    while (!retired().compare_exchange_weak(object->next_retired_, object)) {
    }
  }

  retirable* next_retired_ = nullptr;
};

inline void release_retired() noexcept { retirable::release_all(); }

}  // namespace clespan::detail
