#pragma once

// A compiler may give a kernel a lower limit on its work-group than the device has. Operations plan
// their launches by the size of a group, so one that meets such a kernel starts over.

#include <span>

#include <clespan/array/array_ref.hpp>
#include <clespan/base/function_ref.hpp>
#include <clespan/runtime/cl_api.hpp>

namespace clespan::detail {

/// A kernel was not launched, and operations that start from now on take smaller groups.
class CLESPAN_SHARED group_too_large : public device_error {
 public:
  using device_error::device_error;
};

/// Calls `attempt` again after a group_too_large, unless it has changed one of `inputs` by then.
void with_group_fallback(std::span<const array_ref> inputs, function_ref<void()> attempt);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/launch/impl/group_fallback.ipp>
#endif
