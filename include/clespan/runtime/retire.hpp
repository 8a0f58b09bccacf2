#pragma once

#include <atomic>
#include <memory>

#include <clespan/base/config.hpp>

namespace clespan::detail {

/// The base of whatever owns driver handles on a user's behalf. Its last owner may be a static that
/// outlives the driver, so it is only retired then, and destroyed by the next call that does work.
struct retirable {
  retirable() = default;
  retirable(const retirable&) = delete;
  retirable(retirable&&) = delete;
  retirable& operator=(const retirable&) = delete;
  retirable& operator=(retirable&&) = delete;
  virtual ~retirable() = default;

  retirable* next_retired = nullptr;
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

template <class T>
std::shared_ptr<T> make_retirable() {
  return {new T(), retire};
}

/// Destroys all that has been retired, and what that retires in turn.
inline void release_retired() noexcept {
  std::atomic<retirable*>& head = retired_list();
  while (head.load(std::memory_order_relaxed) != nullptr) {
    for (retirable* object = head.exchange(nullptr); object != nullptr;) {
      const std::unique_ptr<retirable> doomed(object);
      object = doomed->next_retired;
    }
  }
}

}  // namespace clespan::detail
