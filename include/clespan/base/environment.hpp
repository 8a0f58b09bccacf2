#pragma once

#include <string_view>

#include <clespan/base/config.hpp>

namespace clespan::detail {

/// The value of an environment variable; empty if it is not set.
std::string_view environment(const char* name);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/base/impl/environment.ipp>
#endif
