#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <vector>

#include <clespan/launch/parts.hpp>

namespace clespan::detail {

CLESPAN_DECL void run_in_parts(const operation& op, compiled_program& program,
                               std::string_view kernel, std::size_t blocks, std::size_t per_launch,
                               std::vector<argument> arguments) {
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
