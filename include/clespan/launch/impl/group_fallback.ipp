#pragma once

#include <cstdint>
#include <span>

#include <clespan/array/storage.hpp>
#include <clespan/launch/group_fallback.hpp>

namespace clespan::detail {

CLESPAN_DECL void with_group_fallback(std::span<const array_ref> inputs,
                                      function_ref<void()> attempt) {
  const auto writes_so_far = [&] {
    std::uint64_t count = 0;
    for (const array_ref& input : inputs) count += input.memory ? input.memory->writes() : 0;
    return count;
  };
  const std::uint64_t before = writes_so_far();
  while (true) {  // each failure at least halves the group
    try {
      attempt();
      return;
    } catch (const group_too_large&) {
      if (writes_so_far() != before) throw;
    }
  }
}

}  // namespace clespan::detail
