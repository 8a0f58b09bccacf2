#pragma once

#include <clespan/runtime/cl_api.hpp>
#include <clespan/runtime/device_info.hpp>

namespace clespan::detail {

/// Throws device_error if the driver gets a small kernel's known answers wrong. A pass is
/// remembered in the kernel cache.
void require_sound_driver(cl_context context, cl_device_id device, const device_info& info);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/runtime/impl/driver_check.ipp>
#endif
