#pragma once

#include <atomic>
#include <utility>

#include <clespan/runtime/retire.hpp>

namespace clespan::detail {

CLESPAN_DECL void retire(retirable* object) noexcept {
  object->next_retired = retired().load();
  while (!retired().compare_exchange_weak(object->next_retired, object)) {
  }
}

CLESPAN_DECL void release_retired() noexcept {
  while (retired().load(std::memory_order_relaxed) != nullptr) {
    for (retirable* object = retired().exchange(nullptr); object != nullptr;) {
      delete std::exchange(object, object->next_retired);
    }
  }
}

}  // namespace clespan::detail
