#pragma once

#include <cstddef>
#include <memory>

#include <clespan/array/create.hpp>
#include <clespan/runtime/device_state.hpp>

namespace clespan::detail {

CLESPAN_DECL std::shared_ptr<void> allocate_pinned(device_state& owner, std::size_t bytes) {
  if (bytes > owner.info.max_buffer_bytes) {
    fail<out_of_memory>({"create_pinned: needs ", bytes, " bytes in one array, but ",
                         owner.info.name, " allows ", owner.info.max_buffer_bytes});
  }
  release_retired();
  return owner.pinned.allocate(owner.context()(), owner.id, bytes);
}

}  // namespace clespan::detail
