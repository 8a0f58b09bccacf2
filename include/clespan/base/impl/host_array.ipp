#pragma once

#include <cstddef>
#include <memory>
#include <new>

#include <clespan/base/host_array.hpp>

namespace clespan::detail {

CLESPAN_DECL std::shared_ptr<void> allocate_host(std::size_t bytes) {
  void* memory = ::operator new(bytes, std::nothrow);
  if (memory == nullptr) fail<out_of_memory>({"the host has no room for ", bytes, " bytes"});
  prefer_huge_pages(memory, bytes);
  return {memory, [](void* allocated) { ::operator delete(allocated); }};
}

}  // namespace clespan::detail
