#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include <clespan/launch/operation.hpp>

namespace clespan::detail {

/// Runs a kernel whose last argument is its first block, `per_launch` blocks at a time, so that no
/// launch outlasts a watchdog.
void run_in_parts(const operation& op, compiled_program& program, std::string_view kernel,
                  std::size_t blocks, std::size_t per_launch, std::vector<argument> arguments);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/launch/impl/parts.ipp>
#endif
