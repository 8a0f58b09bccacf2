#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

#include <clespan/base/light_vector.hpp>
#include <clespan/launch/operation.hpp>

namespace clespan::detail {

/// Runs a kernel whose last argument is its first block, `per_launch` blocks at a time, so that no
/// launch outlasts a watchdog.
CLESPAN_HOST_CONTROL inline void run_in_parts(const operation& op, compiled_program& program,
                                              std::string_view kernel, std::size_t blocks,
                                              std::size_t per_launch,
                                              light_vector<argument> arguments) {
  if (blocks > 0xffffffffU) {
    fail<shape_error>({op.name(), ": the array is too large for its width"});
  }
  arguments.emplace_back(cl_ulong{0});
  for (std::size_t first = 0; first < blocks; first += per_launch) {
    if (first > 0) op.line().flush();  // or the driver may join the launches again
    arguments.back() = cl_ulong{first};
    op.run(program, kernel, (std::min)(per_launch, blocks - first), arguments);
  }
}

}  // namespace clespan::detail
