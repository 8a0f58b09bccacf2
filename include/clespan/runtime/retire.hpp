#pragma once

#include <atomic>

#include <clespan/base/shared.hpp>

namespace clespan::detail {

/// The base of whatever owns driver handles on a user's behalf. Its last owner may be a static that
/// outlives the driver, so it is only retired then, and destroyed by the next call that does work.
struct retirable : counted {
  retirable* next_retired = nullptr;

 private:
  inline void dispose() noexcept override;
};

CLESPAN_SHARED inline std::atomic<retirable*>& retired_list() {
  static std::atomic<retirable*> head{nullptr};
  return head;
}

inline void retire(retirable* object) noexcept {
  std::atomic<retirable*>& head = retired_list();
  object->next_retired = head.load();
  while (!head.compare_exchange_weak(object->next_retired, object)) {
  }
}

inline void retirable::dispose() noexcept { retire(this); }

/// Destroys all that has been retired, and what that retires in turn.
CLESPAN_OUT_OF_LINE inline void release_retired() noexcept {
  std::atomic<retirable*>& head = retired_list();
  while (head.load(std::memory_order_relaxed) != nullptr) {
    for (retirable* object = head.exchange(nullptr); object != nullptr;) {
      const retirable* const doomed = object;
      object = doomed->next_retired;
      delete doomed;
    }
  }
}

}  // namespace clespan::detail
