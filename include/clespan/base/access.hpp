#pragma once

#include <utility>

namespace clespan::detail {

/// The library's way into its public classes, whose insides are no part of the interface.
struct access {
  template <class Handle>
  static auto& state(Handle& handle) noexcept {
    return handle.state_;
  }

  template <class Handle, class... Parts>
  static Handle make(Parts&&... parts) {
    return Handle(std::forward<Parts>(parts)...);
  }
};

}  // namespace clespan::detail
