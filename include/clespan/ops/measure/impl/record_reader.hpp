#pragma once

#include <cstddef>
#include <cstdint>

#include <clespan/launch/operation.hpp>

namespace clespan::detail {

enum class record_order : std::uint8_t { in_turn, concurrent };

/// Calls `visit` with the number and the start of each record of `words` words. It reads straight
/// from the staging memory: a copy would cost as much as the kernel.
void for_each_record(const operation& op, const array_ref& records, std::size_t words,
                     function_ref<void(std::size_t, const std::uint32_t*)> visit,
                     record_order order = record_order::in_turn);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/record_reader.ipp>
#endif
