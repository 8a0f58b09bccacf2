#pragma once

#include <span>
#include <string_view>

#include <clespan/launch/launch.hpp>

namespace clespan::detail {

/// Throws `error` unless the arguments suit the parameters of one of the library's kernels: their
/// number, their kinds, the sizes of values, and writes() for whatever the kernel can write. The
/// driver itself would take an int for a float, and streams would not wait for an unmarked output.
void check_library_arguments(device_state& owner, compiled_program& program,
                             std::string_view kernel, std::span<const argument> arguments);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/launch/impl/library_check.ipp>
#endif
