#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace clespan::detail {

/// Asks for large pages behind memory that was just allocated. A large block comes fresh from the
/// system each time, and a fault for each small page costs more than filling it.
inline void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t page = std::size_t{2} << 20U;
  if (bytes < 2 * page) return;
  const std::size_t skipped = page - (reinterpret_cast<std::uintptr_t>(memory) % page);
  madvise(static_cast<char*>(memory) + skipped, (bytes - skipped) / page * page, MADV_HUGEPAGE);
#endif
}

}  // namespace clespan::detail
