#pragma once

#include <string>

#include <clespan/base/config.hpp>

namespace clespan::detail {

/// The value of an environment variable, on Windows as UTF-8; empty if it is not set.
std::string environment(const char* name);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/base/impl/environment.ipp>
#endif
