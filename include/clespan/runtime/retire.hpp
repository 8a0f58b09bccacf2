#pragma once

#include <atomic>
#include <memory>
#include <utility>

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

CLESPAN_SHARED inline std::atomic<retirable*>& retired() {
  static std::atomic<retirable*> head{nullptr};
  return head;
}

void retire(retirable* object) noexcept;

/// As std::make_shared, for an object that its last owner retires.
template <class T, class... Parts>
std::shared_ptr<T> make_retirable(Parts&&... parts) {
  return {new T(std::forward<Parts>(parts)...), retire};
}

/// Destroys all that has been retired, and what that retires in turn.
void release_retired() noexcept;

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/runtime/impl/retire.ipp>
#endif
